/* A regen of part of a suite must keep the old lines that the rest may turn out to be renamed from.
 */
#ifndef TC_REGEN_HEIRS_H
#define TC_REGEN_HEIRS_H

#include "engine/spec/specs.h"
#include "engine/support/pattern.h"
#include "engine/trace/run.h"

/* The cases that a run selected, which further patterns may narrow. */
typedef struct {
    const tc_specs *specs;
    const tc_run *run;
    const tc_pattern *patterns;
    size_t n_patterns;
} tc_accepted_cases;

/* Whether -k leaves out a case of the suite that takes a golden line, and has none at `path`. */
bool tc_heirs_are_left_out(const tc_accepted_cases *accepted, const tc_suite *suite,
                           const char *path, bool *answer, tc_error *err);

#endif
