/* `git:REV` stands for a run of the workspace as it was at that revision. */
#ifndef TC_RUN_REVISION_H
#define TC_RUN_REVISION_H

#include "engine/batch/options.h"
#include "tools/cli/command.h"

typedef struct {
    const char *name;   /* as it was typed */
    const char *commit; /* NULL if the name is that of a folder */
    bool takes_golden;  /* its own golden files judge it, if the other run's judge that */
} tc_revision;

/* `name` may be NULL. */
bool tc_revision_find(tc_revision *revision, const char *name, tc_arena *arena, tc_error *err);
/* For a name that can only be a revision, with or without "git:". */
bool tc_revision_of(tc_revision *revision, const char *name, tc_arena *arena, tc_error *err);

/* Runs the cases that `like` selects, unless an earlier command has. It prints errors and progress,
 * and returns an exit status that does not depend on verdicts. *folder is NULL if the revision has
 * none of the specs. */
int tc_revision_run(const tc_args *args, tc_revision revision, const tc_batch_options *like,
                    const char **folder);
/* The same, with the selection of a stored run. */
int tc_revision_run_like(const tc_args *args, tc_revision revision, const char *other,
                         const char **folder);

#endif
