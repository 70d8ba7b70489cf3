/* A batch or a merge prints nothing of its own: it tells a listener what happens, and returns a
 * status. Only what compilers and kernels say goes straight to standard error. */
#ifndef TC_BATCH_LISTENER_H
#define TC_BATCH_LISTENER_H

#include "engine/batch/selection.h"

/* A later one outranks an earlier one. */
typedef enum {
    TC_BATCH_DONE,       /* whatever the verdicts are */
    TC_BATCH_REFUSED,    /* an option, a spec or a stored file is wrong */
    TC_BATCH_UNFINISHED, /* a disk, a signal, an early stop or a missing shard */
} tc_batch_status;

typedef struct {
    const char *folder;
    bool is_new; /* it holds no run yet */
    uint64_t n_selected, n_stored;
    /* If this is a new shard that was not told its nonce, and has cases that use it; else NULL. */
    const char *shared_nonce;
} tc_batch_start;

/* Any function may be NULL. All are called in the caller's process, and what they are passed lives
 * only until they return. */
typedef struct {
    void *context;
    /* Each error. Whatever does not end as TC_BATCH_DONE has at least one. */
    void (*error)(void *context, const tc_error *error);
    void (*loaded)(void *context, const tc_specs *specs);
    void (*selected)(void *context, const tc_selection *selection);
    /* The run folder is locked, and cases are about to run. */
    void (*starting)(void *context, const tc_batch_start *start);
    /* Called many times a second while cases run. Cases that were stored before are not counted. */
    void (*progress)(void *context, uint64_t n_judged, uint64_t n_failed, double seconds);
    /* A folder that a merge was to read holds no run. */
    void (*shard_is_absent)(void *context, const char *folder);
} tc_batch_listener;

/* Passes an error on, and raises the status to match it. */
static inline void tc_listener_fail(const tc_batch_listener *listener, const tc_error *error,
                                    tc_batch_status *status)
{
    if (listener->error)
        listener->error(listener->context, error);
    if (*status != TC_BATCH_UNFINISHED)
        *status = error->is_system ? TC_BATCH_UNFINISHED : TC_BATCH_REFUSED;
}

#endif
