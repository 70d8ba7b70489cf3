/* Tries a label's line as words first, as a semicolon starts a comment only there. */
#include "engine/exchange/plan_row.h"

#include "engine/exchange/instruction_text.h"
#include "engine/exchange/plan_text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool read_word(const tc_plan_file *plan, const tc_plan_line *line, const char **at,
                      uint32_t *word, tc_error *err)
{
    const char *const start = *at;
    const size_t n_digits = tc_plan_take(at, "0x") ? strspn(*at, TC_PLAN_HEX_DIGITS) : 0;
    const char *const digits_end = *at + n_digits;
    while (!tc_plan_ends_word(*at, line->end))
        ++*at;
    const int shown = (int)TC_MIN(*at - start, 40);
    if (!n_digits || *at != digits_end)
        return tc_fail(err, tc_plan_file_place(plan, line, start),
                       "line %u holds '%.*s', which is not a word; write each of the nine as 0x "
                       "and hex digits, and start a comment with #",
                       line->number, shown, start);
    if (n_digits > TC_PLAN_WORD_DIGITS)
        return tc_fail(err, tc_plan_file_place(plan, line, start),
                       "the word '%.*s' on line %u is too long: it has %zu hex digits, and a "
                       "32-bit word has at most 8",
                       shown, start, line->number, n_digits);
    *word = (uint32_t)strtoul(start, NULL, 16);
    return true;
}

static bool read_words(const tc_plan_file *plan, const tc_plan_line *line, tc_row_reader *reader,
                       tc_error *err)
{
    for (const char *at = line->words;;) {
        /* After the last word, a comment of any kind runs to the end of the line. */
        if (reader->n_words != TC_ROW_WORDS)
            tc_plan_skip_gaps(&at, line->end);
        tc_plan_skip_blanks(&at);
        const tc_loc place = tc_plan_file_place(plan, line, at);
        uint32_t word;
        if (at == line->end || tc_plan_starts_comment(at))
            return true;
        if (tc_plan_is_punctuation(*at))
            at++;
        else if (!read_word(plan, line, &at, &word, err) ||
                 !tc_row_add_word(reader, word, place, err))
            return false;
    }
}

/* A name that is no hex number is taken for an instruction, so that a misspelt one gets a hint. */
static bool holds_text(const tc_plan_line *line)
{
    const char *at = line->words;
    tc_plan_skip_gaps(&at, line->end);
    return tc_row_line_has_instruction(at, line->end) ||
           (isalpha((unsigned char)*at) &&
            strspn(at, TC_PLAN_HEX_DIGITS) < tc_row_token_length(at, line->end));
}

/* A title may follow a row that is complete, or that is only words. */
static bool read_lines_below(const tc_plan_file *plan, const tc_plan_line *line,
                             tc_row_reader *reader, tc_error *err)
{
    const char *const limit = line->next ? line->next->start : plan->end;
    tc_loc place = {plan->path, line->number, 1};
    for (const char *at = tc_plan_next_line(line->end), *end; at < limit;
         at = tc_plan_next_line(end)) {
        end = at + strcspn(at, "\r\n");
        place.line++;
        const bool may_end = reader->has_ended || (reader->n_words && !reader->has_text);
        if (may_end && !reader->open_comment.line && !tc_row_line_fits(at, end))
            break;
        if (!tc_row_read_lines(reader, at, end, place, 1, err))
            return false;
    }
    return reader->has_ended || !reader->has_text || tc_row_finish(reader, err);
}

/* `n_beside` is how many bare words stand beside the label. */
static bool read_row(const tc_plan_file *plan, const tc_plan_line *line, tc_row_reader *reader,
                     uint32_t *n_beside, tc_error *err)
{
    const tc_loc start = tc_plan_file_place(plan, line, line->words);
    if (!line->has_colon)
        return tc_fail(err, start,
                       "the %s's row on line %u lacks its colon; write one before the words, or "
                       "start the line with # if it is no row",
                       tc_party_names[line->party], line->number);
    const bool are_words = read_words(plan, line, reader, err);
    *n_beside = reader->n_words;
    if (are_words && *n_beside == TC_ROW_WORDS)
        return true;
    if (holds_text(line)) {
        *reader = (tc_row_reader){.arena = reader->arena};
        return tc_row_read_lines(reader, line->words, line->end, start, 1, err) &&
               read_lines_below(plan, line, reader, err);
    }
    const char *comment = tc_plan_find_open_comment(line->words, line->end, true);
    if (comment)
        reader->open_comment = tc_plan_file_place(plan, line, comment);
    return are_words && read_lines_below(plan, line, reader, err);
}

static bool fail_length(const tc_plan_file *plan, const tc_plan_line *line, uint32_t n_words,
                        bool has_text, tc_error *err)
{
    return tc_fail(err, tc_plan_file_place(plan, line, line->start),
                   "the %s's row on line %u has %" PRIu32 " word%s; %s",
                   tc_party_names[line->party], line->number, n_words, tc_plural(n_words),
                   has_text ? TC_ROW_TOO_LONG
                            : "a row has exactly 9, on one line, padded with 0x00000000");
}

bool tc_plan_file_words(const tc_plan_file *plan, const tc_plan_line *line, tc_plan_row *row,
                        tc_error *err)
{
    tc_arena arena = {0};
    tc_row_reader reader = {.arena = &arena};
    uint32_t n_beside = 0;
    bool ok = read_row(plan, line, &reader, &n_beside, err);
    if (ok && (!tc_row_to_plan(&reader, row) || (!reader.has_text && n_beside != TC_ROW_WORDS)))
        ok = fail_length(plan, line, reader.has_text ? reader.n_words : n_beside, reader.has_text,
                         err);
    tc_arena_free(&arena);
    return ok;
}

bool tc_plan_row_read(const tc_plan_file *plan, const tc_plan_line *line, tc_row_reader *reader,
                      tc_error *err)
{
    if (!read_row(plan, line, reader, &(uint32_t){0}, err))
        return false;
    const uint32_t n_words = reader->n_words;
    const bool is_padded = !reader->has_text && reader->has_ended && !reader->words[n_words - 1];
    return (n_words && (!is_padded || n_words == TC_ROW_WORDS)) ||
           fail_length(plan, line, n_words, false, err);
}

bool tc_plan_row_read_bare(const tc_plan_file *plan, tc_row_reader *reader, tc_error *err)
{
    static const char no_rows[] = "the file has no rows: no line starts with 'sender N:', "
                                  "'receiver N:', 'row0:' or 'row1:'";
    tc_error why;
    if (tc_row_read_lines(reader, plan->start, plan->end, (tc_loc){plan->path, 1, 1}, 1, &why) &&
        tc_row_finish(reader, &why))
        return reader->n_words || tc_fail(err, TC_IN_FILE(plan->path), "%s", no_rows);
    if (!reader->n_words && !why.is_system)
        return tc_fail(err, ((tc_loc){plan->path, why.line, why.col}),
                       "%s, and it cannot be read as one row, as %.700s", no_rows, why.msg);
    *err = why;
    return false;
}
