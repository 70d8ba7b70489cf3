/* Brings one golden file up to date, in a single pass and under its lock. */
#ifndef TC_GOLDEN_UPDATE_H
#define TC_GOLDEN_UPDATE_H

#include "engine/golden/lookup.h"

/* How a line changes: added, removed, or a set of the hashes that moved. */
enum {
    TC_LINE_INPUTS = 1,
    TC_LINE_RESULTS = 2,
    TC_LINE_GUARDS = 4,
    TC_LINE_ADDED = 8,
    TC_LINE_REMOVED = 9,
    TC_LINE_CHANGE_COUNT
};

typedef struct {
    const char *id; /* NULL after the last */
    tc_case_hashes hashes;
} tc_golden_entry;

typedef struct {
    /* The lines to accept, sorted by id. */
    bool (*next)(void *context, tc_golden_entry *entry, tc_error *err);
    /* Asked of each other line in the file: whether the specs still have its case. */
    bool (*is_wanted)(void *context, const char *id, bool *is_wanted, tc_error *err);
    /* Told of each change, in order of id. */
    bool (*changed)(void *context, const char *id, unsigned change, tc_error *err);
    void *context;
    bool is_dry_run;
    /* The file as it was when the run started, or NULL. Lines that are newer must not change. */
    tc_golden_lookup *at_start;
    /* If set, it is told the hashes of each old line, before `is_wanted` and `changed`. */
    void (*meeting)(void *context, const tc_case_hashes *old);
} tc_golden_update;

/* The set of hashes that differ. */
unsigned tc_golden_compare(const tc_case_hashes *old, const tc_case_hashes *new);

/* As tc_lock_take, with the patience that another regen deserves. */
int tc_golden_lock(const char *lock_path, tc_error *err);

/* The file is wholly old or wholly new at every moment, and is not touched if no line changes. Its
 * folder must exist, unless this is a dry run. */
bool tc_golden_apply(const char *path, const tc_golden_update *update, tc_error *err);

#endif
