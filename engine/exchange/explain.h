/* Disassembles a plan file, or a file that is one row, with the cycle of every event. */
#ifndef TC_EXCHANGE_EXPLAIN_H
#define TC_EXCHANGE_EXPLAIN_H

#include "engine/exchange/plan_file.h"

/* A damaged line, or a file without rows, is an error, and nothing is printed. A row that cannot
 * run is not: the listing says why it cannot. */
bool tc_explain_plan(const tc_plan_file *plan, FILE *out, tc_error *err);

#endif
