/* Prints a run in a screen or two. The last line is "N passed, N failed[, N skipped]". */
#ifndef TC_REPORT_SUMMARY_H
#define TC_REPORT_SUMMARY_H

#include "tools/report/tally.h"

/* `program` is tilecheck's name in commands. `remarks` are whole lines to print near the end, or
 * NULL. */
bool tc_summary_print(FILE *out, const tc_tally *tally, const char *program, const char *remarks,
                      tc_error *err);
/* A line that says so if the run is unfinished; otherwise nothing. */
void tc_summary_print_unfinished(FILE *out, const tc_run *run);

#endif
