/* Assembles the exchange rows that a spec gives as text: a block of lines, or a list whose items
 * are lines and whole numbers. */
#ifndef TC_SPEC_ROW_WORDS_H
#define TC_SPEC_ROW_WORDS_H

#include "engine/codelet/codelet.h"
#include "engine/exchange/row_text.h"

/* Starts the reader, and reads a whole row. `key` names the row in errors. */
bool tc_row_words_read(const char *key, const tc_node *node, tc_arena *arena, tc_row_reader *reader,
                       tc_error *err);
/* Replaces the text under each TC_PARAM_ROW key with its words, as 0x and eight digits. So the
 * harness sees only words, and comments and layout stay out of the golden line. */
bool tc_row_words_assemble(const tc_codelet *codelet, tc_value *values, tc_arena *arena,
                           tc_error *err);

#endif
