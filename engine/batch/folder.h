/* Names, locks and links run folders. */
#ifndef TC_BATCH_FOLDER_H
#define TC_BATCH_FOLDER_H

#include "engine/support/arena.h"
#include "engine/support/error.h"

#define TC_LINK_LATEST "latest"
#define TC_LINK_TRY "try"                  /* the label of one-off tests */
#define TC_LINK_PREVIOUS ".previous"       /* follows a label */
#define TC_STAND_IN_PREFIX ".not-started-" /* and a link's name; see false_start.h */
#define TC_INTENT_NAME ".starting"         /* in a run's folder; see intent.h */
#define TC_LOCK_NAME "lock"                /* in a run's folder */
#define TC_REVISIONS_DIR ".git-runs"       /* in `traces`: the runs that git:REV stands for */
/* UTC, so that names sort by age whatever the clocks did that night. */
#define TC_FOLDER_TIME_FORMAT "%Y-%m-%dT%H%M%S"

typedef enum {
    TC_FOLDER_FREE, /* missing or empty, or left by a run that died before its manifest */
    TC_FOLDER_RUN,
    TC_FOLDER_OTHER,
} tc_folder_use;

bool tc_folder_inspect(const char *folder, tc_folder_use *use, tc_error *err);
/* Makes a folder in `traces` that is named after the time. NULL on error. */
const char *tc_folder_make_timed(const char *traces, tc_arena *arena, tc_error *err);
/* Makes the folder if need be, and keeps other runs out until the descriptor is closed. A folder
 * that holds anything but a run is refused. -1 on error. */
int tc_folder_lock(const char *folder, tc_folder_use *use, tc_error *err);
/* Removes a locked run's cases, keeping its lock and manifest. */
bool tc_folder_empty(const char *folder, tc_error *err);

bool tc_label_check(const char *traces, const char *label, tc_error *err);
/* Points traces/NAME at the folder, and removes a stand-in that it leaves. */
bool tc_folder_link(const char *traces, const char *name, const char *folder, tc_error *err);
/* The same, after moving traces/LABEL to traces/LABEL.previous. */
bool tc_folder_label(const char *traces, const char *label, const char *folder, tc_error *err);

/* Of the finished, time-named runs with this label (NULL: with none), removes all but the newest
 * `n_kept`. The run `own` always stays, and so does one that any command is using. */
bool tc_folder_prune(const char *traces, const char *label, uint64_t n_kept, const char *own,
                     tc_error *err);
/* Likewise, but it removes those that started longer ago than this, finished or not, and the runs
 * of revisions that have not been used for as long. */
bool tc_folder_prune_by_age(const char *traces, const char *label, double seconds, const char *own,
                            tc_error *err);

#endif
