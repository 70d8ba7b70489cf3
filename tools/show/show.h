/* Prints one case's record for people to read. */
#ifndef TC_SHOW_SHOW_H
#define TC_SHOW_SHOW_H

#include "engine/support/error.h"
#include "engine/trace/record.h"

#include <stdio.h>

/* Parameters, tensors with their places, and each step's accesses and events. Long lists are cut
 * unless `is_full`. */
void tc_show_trace(FILE *out, const tc_record *record, bool is_full);

/* A line an element: its last value, what it started as, and what was expected if that differs.
 * Then the guard bytes that changed. */
void tc_show_tensor(FILE *out, const tc_record_tensor *tensor);
void tc_show_buffers(FILE *out, const tc_record *record); /* every tensor */

void tc_show_cycles(FILE *out, const tc_record *record); /* by step */
/* An indented line, or nothing if the case has no such total. */
void tc_show_tile_total(FILE *out, const tc_record *record);
void tc_show_memory(FILE *out, const tc_record *record); /* by tile */

/* The cycles of each source line of each assembly kernel. False: out of memory. */
bool tc_show_lines(FILE *out, const tc_record *record, tc_error *err);
/* Each context's instructions, as far as they are kept, and then what was left out. */
void tc_show_instructions(FILE *out, const tc_record *record);

#endif
