/* Counts the changes of one golden file by test, and puts them into words. */
#ifndef TC_REGEN_LINE_COUNTS_H
#define TC_REGEN_LINE_COUNTS_H

#include "engine/support/map.h"
#include "tools/regen/line_change.h"

/* A zeroed one is empty. */
typedef struct {
    tc_arena arena;
    tc_map by_key;
    size_t n_rows;
    struct tc_count_row **rows;
} tc_line_counts;

/* The lines may come in any order. */
bool tc_line_counts_add(tc_line_counts *counts, const tc_line_change *line, tc_error *err);
/* Appends a line for the file and one for each kind of change in each test, if there was any. */
void tc_line_counts_report(tc_line_counts *counts, const char *path, tc_text *report);
void tc_line_counts_free(tc_line_counts *counts); /* leaves it empty */

/* "inputs, results", from a set of TC_LINE_ bits. */
const char *tc_line_name_hashes(unsigned change);

#endif
