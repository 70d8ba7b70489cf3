/* A golden line holds only hashes, but any stored run with a case of those hashes has its values.
 * This looks for such runs. */
#ifndef TC_REGEN_OLD_VALUES_H
#define TC_REGEN_OLD_VALUES_H

#include "engine/trace/run.h"
#include "tools/regen/line_change.h"

typedef struct {
    uint64_t old_hash; /* of the old line's three */
    uint64_t position, old_position;
    uint32_t source; /* which of the runs has the old values, from 1; 0: none */
    uint32_t change;
} tc_moved_line;

/* A zeroed one is empty. */
typedef struct {
    tc_text storage;
    size_t n_sources;
    const char **sources; /* their folders */
    tc_arena arena;
} tc_old_values;

bool tc_old_values_want(tc_old_values *values, const tc_line_change *line, tc_error *err);
/* Looks in `baseline`, which may be NULL, and then in the runs under traces/ and beside `own`. A
 * run that cannot be read is passed over. The lines are then in order of source and position. */
bool tc_old_values_find(tc_old_values *values, const tc_run *own, const char *baseline,
                        tc_error *err);
const tc_moved_line *tc_old_values_lines(const tc_old_values *values, size_t *n_lines);
void tc_old_values_free(tc_old_values *values);

#endif
