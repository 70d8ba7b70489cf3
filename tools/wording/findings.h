/* Puts a case's findings into words. */
#ifndef TC_WORDING_FINDINGS_H
#define TC_WORDING_FINDINGS_H

#include "engine/support/phrase.h"
#include "engine/trace/run.h"

/* "mismatch, worker-race", from a set of TC_KIND_BIT. */
void tc_kinds_text(tc_text *out, uint32_t kinds);
/* " [7 in all]", or nothing. */
tc_phrase tc_phrase_repeats(const tc_finding *finding);
/* A line for each of a case's findings and notes, and then the commands that follow it up. Every
 * line starts with `indent`. */
void tc_findings_text(tc_text *out, const char *indent, const char *program, const tc_run *run,
                      const tc_record *record);

#endif
