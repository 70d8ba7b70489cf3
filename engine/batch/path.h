/* Makes paths relative, so that a workspace and its runs can move together. */
#ifndef TC_BATCH_PATH_H
#define TC_BATCH_PATH_H

#include "engine/support/arena.h"

/* `path` as seen from the existing folder `from`. Links on the way to it are resolved, so that
 * every spelling gives one answer; a path that cannot be followed is returned as it is. Failure
 * shows in the arena. */
const char *tc_path_relative(const char *path, const char *from, tc_arena *arena);
/* How a run records a path: an absolute one becomes relative to the working folder. */
const char *tc_path_recorded(const char *path, tc_arena *arena);
/* Whether both exist and are one file or folder. */
bool tc_path_is_same(const char *a, const char *b);

#endif
