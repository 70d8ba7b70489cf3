/* Makes a finished run's results the golden lines of its suites. */
#ifndef TC_REGEN_ACCEPT_H
#define TC_REGEN_ACCEPT_H

#include "engine/batch/goldens.h"
#include "engine/support/pattern.h"
#include "engine/trace/run.h"

#define TC_NOTHING_ACCEPTED "No golden file was written\n"

typedef struct {
    tc_run *run;
    const tc_specs *specs;
    tc_codelets codelets;
    const char *golden_dir;
    const tc_goldens *at_start; /* zeroed for a stored run */
    const tc_pattern *patterns; /* -k */
    size_t n_patterns;
    bool is_dry_run;
    const char *baseline; /* a run to look for old values in first, or NULL */
    const char *program;  /* tilecheck's name in commands */
    bool *has_changed;    /* is set if any line does, or would; may be NULL */
} tc_acceptance;

/* Appends lines that say what was added, changed and removed, even if a later file fails, and
 * then what changed in values. A run whose files have changed since it started is refused. */
bool tc_accept(const tc_acceptance *acceptance, tc_text *report, tc_error *err);

#endif
