/* Makes a record of a case that ran assembly, from a short listing and the order in which it ran.
 */
#ifndef TC_TESTS_TRACE_ASSEMBLY_SAMPLE_H
#define TC_TESTS_TRACE_ASSEMBLY_SAMPLE_H

#include "tests/unit/trace/sample.h"

enum { SAMPLE_LINES_MAX = 32, SAMPLE_ISSUED_MAX = 64, SAMPLE_CODE_ADDRESS = 0x4c000 };

/* It points into itself. */
typedef struct {
    sample base;
    tc_record_profile profile;
    tc_profile_line lines[SAMPLE_LINES_MAX];
    tc_record_vertex vertex;
    tc_history histories[2];
    tc_issued issued[SAMPLE_ISSUED_MAX];
    tc_register_write writes[SAMPLE_ISSUED_MAX];
} assembly_sample;

/* Worker 1 runs kernel "k", whose instructions are lines 1 and on of k.S. `path`
 * has a letter for each turn: a for the first instruction, b for the second. Each turn takes six
 * cycles, and writes the instruction's number to $m0. */
void assembly_sample_make(assembly_sample *s, const char *const *instructions, const char *path);

#endif
