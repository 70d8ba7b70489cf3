/* Looks an instruction's name up in the table of forms, and reads the operands that it lists. */
#include "engine/exchange/instruction_text.h"

#include "engine/exchange/plan_text.h"
#include "engine/support/phrase.h"
#include "engine/support/suggest.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { OPERAND_CHARS_MAX = 200, SHOWN_CHARS = 60 };

/* The directive is read as a form with one operand, which is the whole word. */
static const tc_row_form word_form = {.name = TC_ROW_WORD_DIRECTIVE,
                                      .operands = {{TC_ROW_COUNT, .field = {0, 32}}}};

typedef struct {
    const char *at, *end;
} piece;

tc_loc tc_row_place(const tc_row_statement *s, const char *at)
{
    tc_loc place = s->place;
    for (const char *c = s->line; s->has_columns && c < at; c++)
        place.col += (*c & 0xc0) != 0x80;
    return place;
}

size_t tc_row_token_length(const char *at, const char *end)
{
    const char *c = at;
    while (c < end && (isalnum((unsigned char)*c) || *c == '_' || *c == '.' || *c == '$'))
        c++;
    return (size_t)(c - at);
}

static bool starts_with(piece text, const char *name)
{
    return name && tc_row_token_length(text.at, text.end) == strlen(name) &&
           strncasecmp(text.at, name, strlen(name)) == 0;
}

static const tc_row_form *find_form(piece text)
{
    for (size_t i = 0; i < TC_ROW_FORM_COUNT; i++)
        if (starts_with(text, tc_row_forms[i].name))
            return &tc_row_forms[i];
    return starts_with(text, word_form.name) ? &word_form : NULL;
}

bool tc_row_is_mnemonic(const char *at, const char *end)
{
    return find_form((piece){at, end}) != NULL;
}

static piece trim(const char *at, const char *end)
{
    tc_plan_skip_blanks(&at);
    piece text = {TC_MIN(at, end), TC_MIN(at, end)};
    while (at < end) {
        text.end = ++at;
        tc_plan_skip_blanks(&at);
    }
    return text;
}

static int shown(piece text)
{
    return (int)TC_MIN(text.end - text.at, SHOWN_CHARS);
}

static bool has_twin(const tc_row_form *form)
{
    return form != &word_form && form + 1 < tc_row_forms + TC_ROW_FORM_COUNT &&
           form[1].op == form->op;
}

/* "'delaypic n, pointer P'", with every form of that name. */
static tc_phrase synopsis(const tc_row_form *form)
{
    tc_phrase text = {""};
    tc_phrase_add(&text, "'%s %s", form->name, form->fixed ? form->fixed : "");
    for (size_t i = 0; i < tc_row_form_operands(form); i++) {
        const tc_row_role_info *role = &tc_row_roles[form->operands[i].role];
        tc_phrase_add(&text, "%s%s%s%s", i ? ", " : "", role->labels[0] ? role->labels[0] : "",
                      role->labels[0] ? " " : "", role->placeholder);
    }
    tc_phrase_add(&text, "'%s%s", has_twin(form) ? " or " : "",
                  has_twin(form) ? synopsis(form + 1).text : "");
    return text;
}

static bool fail_name(const tc_row_statement *s)
{
    const size_t length = tc_row_token_length(s->at, s->end);
    char typed[SHOWN_CHARS + 1];
    snprintf(typed, sizeof typed, "%.*s",
             shown(length ? (piece){s->at, s->at + length} : trim(s->at, s->end)), s->at);
    tc_suggest suggest;
    tc_suggest_start(&suggest, typed);
    tc_phrase names = {""};
    for (const tc_row_form *form = tc_row_forms; form < tc_row_forms + TC_ROW_FORM_COUNT; form++) {
        if (has_twin(form))
            continue;
        tc_suggest_offer(&suggest, form->name);
        tc_phrase_add(&names, "%s, ", form->name);
    }
    if (tc_suggest_is_close(&suggest))
        return tc_fail(s->err, tc_row_place(s, s->at), "'%s' is not an exchange instruction; %s",
                       typed, tc_suggest_hint(&suggest));
    return tc_fail(s->err, tc_row_place(s, s->at),
                   "'%s' is not an exchange instruction; write %sor a word as 0x and hex digits, "
                   "and start a comment with #",
                   typed, names.text);
}

static const char *evaluate_plain(const char *text, int64_t *value)
{
    const char *digits = text + (*text == '-' || *text == '+');
    char *end;
    *value = strtoll(text, &end, strncasecmp(digits, "0x", 2) == 0 ? 16 : 10);
    return end == text || *end ? "it is not a number" : NULL;
}

static bool holds_second_instruction(piece text)
{
    for (; text.at < text.end; text.at += TC_MAX(tc_row_token_length(text.at, text.end), 1))
        if (find_form(text))
            return true;
    return false;
}

static bool read_number(const tc_row_statement *s, const tc_row_form *form,
                        const tc_row_operand *operand, piece text, tc_row_value *value)
{
    char copy[OPERAND_CHARS_MAX + 1] = "";
    const bool fits = text.end - text.at <= OPERAND_CHARS_MAX;
    memcpy(copy, text.at, fits ? (size_t)(text.end - text.at) : 0);
    const int64_t min = tc_row_operand_min(operand), max = tc_row_operand_max(operand);
    const char *problem = (s->evaluate ? s->evaluate : evaluate_plain)(copy, &value->number);
    if (!problem && value->number >= min && value->number <= max)
        return true;
    const tc_row_role_info *role = &tc_row_roles[operand->role];
    const bool is_address = operand->role == TC_ROW_ADDRESS || operand->role == TC_ROW_POINTER;
    tc_phrase more = {""};
    if (max >= 0x1fff)
        tc_phrase_add(&more, " (0x%" PRIx64 ")", (uint64_t)max);
    if (!problem && is_address && !value->mode && value->number > max && value->number / 4 <= max)
        tc_phrase_add(&more, ", which counts words and not bytes");
    return tc_fail(s->err, tc_row_place(s, text.at),
                   "the %s of %s cannot be '%.*s'; give a whole number from %" PRId64 " to %" PRId64
                   "%s",
                   value->mode ? role->labels[1] : role->name, form->name, shown(text), text.at,
                   min, max, more.text);
}

/* Moves past the operand's label. False if it should have one and has none. */
static bool take_label(const tc_row_operand *operand, piece *text, tc_row_value *value)
{
    const char *const *labels = tc_row_roles[operand->role].labels;
    value->mode = starts_with(*text, labels[1]);
    if (!value->mode && !starts_with(*text, labels[0]))
        return !labels[0];
    *text = trim(text->at + strlen(labels[value->mode]), text->end);
    return true;
}

/* Returns how many operands there are, of which it keeps those that fit. */
static size_t split(piece all, piece *operands)
{
    size_t count = 0;
    for (const char *at = all.at; all.at < all.end && at <= all.end; count++) {
        const char *comma = memchr(at, ',', (size_t)(all.end - at));
        if (count < TC_ROW_OPERANDS_MAX)
            operands[count] = trim(at, comma ? comma : all.end);
        at = (comma ? comma : all.end) + 1;
    }
    return count;
}

static bool read_operands(const tc_row_statement *s, const tc_row_form *named, piece all,
                          uint64_t *bits)
{
    piece operands[TC_ROW_OPERANDS_MAX];
    for (size_t i = 0; i < TC_ROW_OPERANDS_MAX; i++)
        operands[i] = (piece){all.end, all.end};
    const size_t n_given = split(all, operands), n_wanted = tc_row_form_operands(named);
    if (n_given != n_wanted)
        return tc_fail(s->err, tc_row_place(s, s->at),
                       "%s takes %zu operand%s, not %zu; write %s%s", named->name, n_wanted,
                       tc_plural(n_wanted), n_given, synopsis(named).text,
                       s->advice && n_given == 1 ? s->advice : "");
    piece second = operands[1];
    const tc_row_form *form =
        named + (has_twin(named) && !take_label(&named->operands[1], &second, &(tc_row_value){0}));
    *bits = form->opcode;
    for (size_t i = 0; i < n_wanted; i++) {
        tc_row_value value;
        if (!take_label(&form->operands[i], &operands[i], &value))
            return tc_fail(s->err, tc_row_place(s, operands[i].at),
                           "operand %zu of %s cannot be '%.*s'; write %s", i + 1, form->name,
                           shown(operands[i]), operands[i].at, synopsis(named).text);
        if (!read_number(s, form, &form->operands[i], operands[i], &value))
            return false;
        *bits |= tc_row_operand_put(&form->operands[i], value);
    }
    return true;
}

static bool read_bits(const tc_row_statement *s, const tc_row_form *form, uint64_t *bits)
{
    const piece all = trim(s->at + strlen(form->name), s->end);
    if (holds_second_instruction(all))
        return tc_fail(s->err, tc_row_place(s, s->at),
                       "another instruction follows this %s on its line; give each its own line, "
                       "under 'words: |' in YAML, or put a semicolon between them",
                       form->name);
    if (!form->fixed)
        return read_operands(s, form, all, bits);
    *bits = form->opcode;
    return (starts_with(all, form->fixed) && all.at + strlen(form->fixed) == all.end) ||
           tc_fail(s->err, tc_row_place(s, all.at), "the operand of %s cannot be '%.*s'; write %s",
                   form->name, shown(all), all.at, synopsis(form).text);
}

uint32_t tc_instruction_parse(const tc_row_statement *s, uint32_t words[2])
{
    const tc_row_form *form = find_form((piece){s->at, s->end});
    uint64_t bits = 0;
    if (!form) {
        fail_name(s);
        return 0;
    }
    if (!read_bits(s, form, &bits))
        return 0;
    words[0] = (uint32_t)bits;
    words[1] = (uint32_t)(bits >> 32);
    return tc_row_op_words(form->op);
}
