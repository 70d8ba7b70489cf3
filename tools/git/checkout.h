/* Makes a temporary copy of the workspace as it was at a commit. It only reads the repository. */
#ifndef TC_GIT_CHECKOUT_H
#define TC_GIT_CHECKOUT_H

#include "engine/batch/options.h"

/* The commit that a branch, tag or other revision stands for. NULL on error. */
const char *tc_git_find_commit(const char *revision, tc_arena *arena, tc_error *err);

/* Tracked files are the commit's. Every other file, in the repository or around it, is a link to
 * the user's own. The copy of a path is at that path under `root`. Remove `root`, unless it is
 * NULL, whatever this returns. */
bool tc_git_check_out(const char *commit, tc_checkout *checkout, tc_arena *arena, tc_error *err);

#endif
