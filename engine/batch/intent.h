/* Checking specs and compiling can take long, and a run has no manifest until that is done. So a
 * run with a named folder first leaves its options there. If it is then stopped or killed, resuming
 * starts the same run, and not one of the default specs or one that is no longer dry. */
#ifndef TC_BATCH_INTENT_H
#define TC_BATCH_INTENT_H

#include "engine/batch/options.h"

typedef struct {
    const char *path; /* NULL if none was recorded */
    bool is_first;    /* no earlier attempt had left one */
    bool has_made_folder;
} tc_run_intent;

/* Does nothing unless the options name a folder that is free. */
bool tc_intent_record(tc_run_intent *intent, const tc_batch_options *options, tc_arena *arena,
                      tc_error *err);
/* For when the run has its manifest. */
void tc_intent_remove(const tc_run_intent *intent);
/* For a run that was refused: leaves things as the command found them. */
void tc_intent_withdraw(const tc_run_intent *intent, const tc_batch_options *options);

/* The folder whose manifest gives the options of the run in `folder`, which is that folder itself
 * if the run has started. NULL if there is none. */
const char *tc_intent_find(const char *folder, tc_arena *arena);

#endif
