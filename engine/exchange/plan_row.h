/* Reads the row that follows a label in a plan file: nine words on the label's line, or
 * instructions, which may go on over the lines below. */
#ifndef TC_EXCHANGE_PLAN_ROW_H
#define TC_EXCHANGE_PLAN_ROW_H

#include "engine/exchange/plan_file.h"
#include "engine/exchange/row_text.h"

/* A row of any length. One that is padded with zeros, but not to nine words, is an error, since it
 * is a lookup's row that has lost or gained a word. */
bool tc_plan_row_read(const tc_plan_file *plan, const tc_plan_line *line, tc_row_reader *reader,
                      tc_error *err);
/* A file without labels, as one row. */
bool tc_plan_row_read_bare(const tc_plan_file *plan, tc_row_reader *reader, tc_error *err);

#endif
