/* Compares two runs in bounded memory. Cases are matched by id and then, to follow a renaming, by
 * the hash of their inputs. A record is inflated only if the indexes say that it differs. */
#ifndef TC_DIFF_DIFF_H
#define TC_DIFF_DIFF_H

#include "engine/diff/request.h"

extern const char *const tc_diff_status_names[TC_DIFF_STATUS_COUNT];

/* Visits each selected case once: identical ones by id, then the others in the order of their
 * specs. Having no case in common is an error, found before any visit. */
bool tc_diff_runs(tc_run *a, tc_run *b, const tc_diff_request *request, tc_error *err);

#endif
