/* Finds the new cases that are old ones under other ids, by the hash of their inputs. One old case
 * may become several, as when a test gains an axis. */
#ifndef TC_REGEN_RENAMES_H
#define TC_REGEN_RENAMES_H

#include "engine/support/sorter.h"
#include "tools/regen/line_change.h"

/* A zeroed one is empty. */
typedef struct {
    tc_sorter *sorter;
} tc_renames;

/* Takes one suite's added and removed lines, in order of id. */
bool tc_renames_add(tc_renames *renames, const tc_line_change *line, tc_error *err);
/* Visits each new line, as renamed or added, and each old one that no new line matches. */
bool tc_renames_settle(tc_renames *renames, tc_line_visit visit, void *context, tc_error *err);
void tc_renames_free(tc_renames *renames); /* leaves it empty */

#endif
