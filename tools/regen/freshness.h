/* Results may become golden only while the files that gave them are as they were. Otherwise they
 * could undo the work of a later regen. */
#ifndef TC_REGEN_FRESHNESS_H
#define TC_REGEN_FRESHNESS_H

#include "engine/spec/specs.h"
#include "engine/trace/run.h"

/* Each file that the run read. */
bool tc_freshness_check_run(const tc_run *run, tc_error *err);
/* Each file that was loaded with the specs, by the name that they give it. */
bool tc_freshness_check_specs(const tc_run *run, const tc_specs *specs, tc_error *err);

#endif
