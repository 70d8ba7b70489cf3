/* Cuts a row's lines into statements. A statement is either hex words, or one instruction with
 * whatever a listing prints around it:
 *
 *     [index] [word] instruction [remark]
 */
#include "engine/exchange/row_text.h"

#include "engine/exchange/instruction_text.h"
#include "engine/exchange/plan_text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool tc_row_add_word(tc_row_reader *reader, uint32_t word, tc_loc at, tc_error *err)
{
    if (reader->n_words == TC_ROW_WORDS_MAX)
        return tc_fail(err, at,
                       "the row has more than %d words, which is all that a tile's code memory "
                       "holds; split the exchange",
                       TC_ROW_WORDS_MAX);
    uint32_t *words = tc_arena_grow(reader->arena, reader->words, reader->n_words, sizeof word);
    if (!words)
        return tc_fail_memory(err);
    words[reader->n_words++] = word;
    reader->words = words;
    reader->has_ended |= tc_instruction_decode(word, 0).op == TC_OP_RETURN ||
                         (reader->n_words == 2 && tc_row_opts_out(words, 2));
    return true;
}

static bool starts_hex(const char *at)
{
    return strncasecmp(at, "0x", 2) == 0;
}

static bool starts_comment(const char *at)
{
    return *at != ';' && tc_plan_starts_comment(at);
}

/* The remarks of a listing all start in one of these ways. */
static bool starts_remark(const char *at)
{
    if (tc_plan_take(&at, "cycle ") || tc_plan_take(&at, "cycles "))
        return isdigit((unsigned char)*at);
    return tc_plan_take(&at, "the barrier ") || tc_plan_take(&at, "the row ") ||
           tc_plan_take(&at, "the sender's ") || tc_plan_take(&at, "(not an instruction)");
}

static const char *after_token(const char *at, const char *end)
{
    at += tc_row_token_length(at, end);
    tc_plan_skip_blanks(&at);
    return TC_MIN(at, end);
}

static bool read_word(const tc_row_statement *s, const char *at, uint32_t *word)
{
    const size_t length = TC_MAX(tc_row_token_length(at, s->end), 1);
    const size_t n_digits = starts_hex(at) ? strspn(at + 2, TC_PLAN_HEX_DIGITS) : 0;
    const bool is_hex = n_digits && n_digits <= TC_PLAN_WORD_DIGITS && length == n_digits + 2;
    /* A longer number without 0x is more likely hex than decimal. */
    if (!is_hex && (length > 1 || !isdigit((unsigned char)*at)))
        return tc_fail(s->err, tc_row_place(s, at),
                       "'%.*s' is not a word; write 0x and 1 to 8 hex digits, and put a semicolon "
                       "before an instruction on the same line",
                       (int)TC_MIN(length, 40), at);
    *word = (uint32_t)strtoul(at, NULL, 16);
    return true;
}

/* A place costs a walk along the line, so it is worked out only for a word that does not fit. */
static bool add(tc_row_reader *reader, const tc_row_statement *s, const char *at, uint32_t word)
{
    const bool is_full = reader->n_words == TC_ROW_WORDS_MAX;
    return tc_row_add_word(reader, word, is_full ? tc_row_place(s, at) : s->place, s->err);
}

static bool read_words(tc_row_reader *reader, const tc_row_statement *s)
{
    for (const char *at = s->at; at < s->end; tc_plan_skip_blanks(&at)) {
        uint32_t word;
        if (tc_plan_is_punctuation(*at))
            at++;
        else if (read_word(s, at, &word) && add(reader, s, at, word))
            at = after_token(at, s->end);
        else
            return false;
    }
    return true;
}

/* If a listed word and its text differ, one of them has been edited, and either could be meant. */
static bool check_listed(const tc_row_statement *s, const char *listed, uint32_t meant)
{
    uint32_t word;
    return read_word(s, listed, &word) &&
           (word == meant ||
            tc_fail(s->err, tc_row_place(s, listed),
                    "the listed word is 0x%08" PRIx32 ", but its instruction gives 0x%08" PRIx32
                    "; remove the one that is out of date",
                    word, meant));
}

static bool read_second_word(const tc_row_reader *reader, const tc_row_statement *s,
                             const char *listed)
{
    const uint32_t n_words = reader->n_words;
    if (n_words < 2 || tc_instruction_decode(reader->words[n_words - 2], 0).op != TC_OP_SENDPICP)
        return tc_fail(s->err, tc_row_place(s, s->at),
                       "no sendpicp stands before this second word; write one, or keep only the "
                       "word");
    return check_listed(s, listed, reader->words[n_words - 1]);
}

static bool read_instruction(tc_row_reader *reader, const tc_row_statement *s, const char *listed)
{
    const char *at = s->at;
    uint32_t words[2];
    reader->has_text = true;
    if (listed && tc_plan_take(&at, TC_LISTING_SECOND_WORD))
        return read_second_word(reader, s, listed);
    if (listed && tc_plan_take(&at, TC_LISTING_PATCH_INDEX))
        return read_word(s, listed, words) && add(reader, s, listed, words[0]);
    const uint32_t n_words = tc_instruction_parse(s, words);
    if (!n_words || (listed && !check_listed(s, listed, words[0])))
        return false;
    return add(reader, s, s->at, words[0]) && (n_words == 1 || add(reader, s, s->at, words[1]));
}

static bool starts_text(const char *at, const char *end)
{
    return at < end && (isalpha((unsigned char)*at) || *at == '.' ||
                        (*at == '(' && isalpha((unsigned char)at[1])));
}

static bool read_statement(tc_row_reader *reader, tc_row_statement s)
{
    const char *at = s.at, *listed = NULL;
    const size_t n_digits = strspn(at, "0123456789");
    if (n_digits && n_digits == tc_row_token_length(at, s.end))
        at = after_token(at, s.end);
    if (at < s.end && starts_hex(at)) {
        listed = at;
        at = after_token(at, s.end);
    }
    if (!starts_text(at, s.end) &&
        (s.at == s.end || isdigit((unsigned char)*s.at) || tc_plan_is_punctuation(*s.at)))
        return read_words(reader, &s);
    s.at = at;
    return read_instruction(reader, &s, listed);
}

/* Moves past blanks and block comments, which may come from an earlier line or go on to the next.
 */
static const char *skip_gaps(tc_row_reader *reader, const tc_row_statement *s, const char *at,
                             const char *end)
{
    for (const char *opening = NULL;;) {
        if (opening || reader->open_comment.line) {
            const char *close = memmem(at, (size_t)(end - at), "*/", 2);
            if (!close && opening)
                reader->open_comment = tc_row_place(s, opening);
            if (!close)
                return end;
            reader->open_comment.line = 0;
            at = close + 2;
        }
        tc_plan_skip_blanks(&at);
        opening = at;
        if (!tc_plan_take(&at, "/*"))
            return TC_MIN(at, end);
    }
}

static bool ends_statement(const char *start, const char *at)
{
    return *at == ';' || starts_comment(at) ||
           (at > start && !isalnum((unsigned char)at[-1]) && starts_remark(at));
}

static bool read_line(tc_row_reader *reader, tc_row_statement s, const char *end)
{
    for (const char *at = s.line;;) {
        s.at = s.end = at = skip_gaps(reader, &s, at, end);
        if (at == end || starts_comment(at) || tc_plan_take(&at, TC_LISTING_PROBLEM))
            return true;
        while (s.end < end && !ends_statement(s.at, s.end))
            s.end++;
        if (!read_statement(reader, s))
            return false;
        if (s.end == end || starts_remark(s.end))
            return true;
        at = s.end + (*s.end == ';');
    }
}

bool tc_row_read_lines(tc_row_reader *reader, const char *text, const char *end, tc_loc at,
                       unsigned next_col, tc_error *err)
{
    tc_row_statement s = {.place = at,
                          .has_columns = true,
                          .evaluate = reader->evaluate,
                          .advice = reader->advice,
                          .err = err};
    for (s.line = text;;) {
        const char *line_end = s.line + strcspn(s.line, "\r\n");
        if (!read_line(reader, s, line_end))
            return false;
        if (line_end >= end)
            return true;
        s.line = tc_plan_next_line(line_end);
        s.has_columns = next_col != 0;
        if (next_col)
            s.place = (tc_loc){at.file, s.place.line + 1, next_col};
    }
}

bool tc_row_finish(const tc_row_reader *reader, tc_error *err)
{
    return !reader->open_comment.line ||
           tc_fail(err, reader->open_comment, "this comment has no end in its row; end it with */");
}

bool tc_row_line_has_instruction(const char *text, const char *end)
{
    for (tc_plan_skip_gaps(&text, end); text < end && !starts_comment(text);
         tc_plan_skip_gaps(&text, end)) {
        if (tc_row_is_mnemonic(text, end))
            return true;
        text += TC_MAX(tc_row_token_length(text, end), 1);
    }
    return false;
}

bool tc_row_line_fits(const char *text, const char *end)
{
    tc_plan_skip_gaps(&text, end);
    if (text >= end || starts_comment(text))
        return true;
    if (isdigit((unsigned char)*text) && !starts_hex(text))
        text = after_token(text, end);
    return starts_hex(text) || tc_row_is_mnemonic(text, end);
}

bool tc_row_to_plan(const tc_row_reader *reader, tc_plan_row *row)
{
    *row = (tc_plan_row){{0}};
    for (size_t i = 0; i < TC_MIN(reader->n_words, TC_ROW_WORDS); i++)
        row->words[i] = reader->words[i];
    return reader->n_words == TC_ROW_WORDS || (reader->has_text && reader->n_words < TC_ROW_WORDS);
}
