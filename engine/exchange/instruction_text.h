/* Parses the text of one exchange instruction, as tc_instruction_spell writes it. */
#ifndef TC_EXCHANGE_INSTRUCTION_TEXT_H
#define TC_EXCHANGE_INSTRUCTION_TEXT_H

#include "engine/exchange/instruction.h"
#include "engine/support/error.h"

/* One statement of a line, from `at` to `end`, without comments. */
typedef struct {
    const char *at, *end;
    const char *line; /* the text that stands at `place` */
    tc_loc place;
    bool has_columns; /* false: the text is not laid out as in the file */
    const char *(*evaluate)(const char *text, int64_t *value); /* NULL: plain numbers only */
    const char *advice; /* added to the error for too few operands; or NULL */
    tc_error *err;
} tc_row_statement;

tc_loc tc_row_place(const tc_row_statement *s, const char *at);
/* The length of the name or number at `at`. */
size_t tc_row_token_length(const char *at, const char *end);
/* Whether the token at `at` is the name of an instruction, or the directive for a word. */
bool tc_row_is_mnemonic(const char *at, const char *end);

/* Returns how many words it wrote, which is 0 after an error. */
uint32_t tc_instruction_parse(const tc_row_statement *s, uint32_t words[2]);

#endif
