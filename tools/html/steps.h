/* Gathers the steps of a user's program, with the tiles that each one used. */
#ifndef TC_HTML_STEPS_H
#define TC_HTML_STEPS_H

#include "engine/support/json.h"
#include "engine/trace/record.h"

/* Adds the key "program" to an open object, unless the case is no program. */
void tc_html_steps(tc_json *json, const tc_record *record);
/* Whether a picture has the step: it has the first few, and those that the first findings name. */
bool tc_html_shows_step(const tc_record *record, size_t step, size_t n_first);
/* The step in which a finding lies, or -1. */
int64_t tc_html_step_of(const tc_finding *finding);

#endif
