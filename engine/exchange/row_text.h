/* Reads a row that is written as instructions, as hex words or as lines of a listing, in any mix.
 * docs/exchange.md has the rules. Start with a zeroed reader, give it every line, and finish. */
#ifndef TC_EXCHANGE_ROW_TEXT_H
#define TC_EXCHANGE_ROW_TEXT_H

#include "engine/exchange/instruction.h"
#include "engine/support/arena.h"
#include "engine/support/error.h"

/* What a listing prints besides instructions, and the reader must therefore know. */
#define TC_LISTING_SECOND_WORD "(its second word)"
#define TC_LISTING_PATCH_INDEX "(patch index)"
#define TC_LISTING_PROBLEM "this row cannot run:"

#define TC_ROW_TOO_LONG "a lookup's row has at most 9, so give a longer one under 'rows'"

typedef struct {
    tc_arena *arena;
    /* Gives an operand's value, or says why it has none. NULL: operands are plain numbers. */
    const char *(*evaluate)(const char *text, int64_t *value);
    const char *advice; /* for an instruction that lacks operands; or NULL */

    uint32_t *words;
    uint32_t n_words;
    bool has_text;       /* something was written otherwise than as a bare word */
    bool has_ended;      /* a return, or the pair that opts out, has been read */
    tc_loc open_comment; /* line 0: there is none */
} tc_row_reader;

/* Reads the lines from `text` to `end`, where a line break or a NUL stands. The first line starts
 * at `at`, and the others in the column `next_col`. With a `next_col` of 0 the lines are not
 * the file's own, and an error in a later one is placed at `at`. */
bool tc_row_read_lines(tc_row_reader *reader, const char *text, const char *end, tc_loc at,
                       unsigned next_col, tc_error *err);
bool tc_row_add_word(tc_row_reader *reader, uint32_t word, tc_loc at, tc_error *err);
bool tc_row_finish(const tc_row_reader *reader, tc_error *err);

/* Whether the line names an instruction before any comment. */
bool tc_row_line_has_instruction(const char *text, const char *end);
/* Whether the line starts with an instruction or a hex word, or is empty but for comments. */
bool tc_row_line_fits(const char *text, const char *end);

/* A lookup's row. One that has an instruction is filled up with zeros, and any other must have all
 * its words. False if the length is wrong. */
bool tc_row_to_plan(const tc_row_reader *reader, tc_plan_row *row);

#endif
