/* Runs a whole batch from its options: loads and vets the specs, selects cases, opens or resumes
 * the run folder, records how the run was made, and has a pool run the cases.
 *
 * A process may run any number of batches, one at a time, and keep their results side by side. It
 * must have one thread, because the pool forks. To have signals stop a batch cleanly, call
 * tc_interrupt_catch first; one signal then stops all later batches too. */
#ifndef TC_BATCH_BATCH_H
#define TC_BATCH_BATCH_H

#include "engine/batch/goldens.h"
#include "engine/batch/listener.h"
#include "engine/batch/options.h"

/* A zeroed result is empty. */
typedef struct {
    tc_specs *specs;             /* NULL if they could not be loaded */
    tc_selection selection;      /* after tc_batch_run, only its counts are left */
    const char *folder;          /* NULL until the batch has the right to one */
    bool has_run;                /* the folder holds this run, finished or not */
    uint64_t n_judged, n_failed; /* by this call */
    const char *golden_remarks;  /* lines on missing files and orphaned entries, or NULL */
    tc_goldens goldens;          /* of a regen: the files as they were when it started */
    tc_error first_error;        /* unless the status is TC_BATCH_DONE */

    bool is_locked; /* other runs are kept out of the folder until the result is freed */
    int lock;
    tc_arena arena;
} tc_batch_result;

/* Each of these goes further than the one before. Free the result whatever the status is. */
tc_batch_status tc_batch_load(const tc_batch_options *options, const tc_batch_listener *listener,
                              tc_batch_result *result);
tc_batch_status tc_batch_select(const tc_batch_options *options, const tc_batch_listener *listener,
                                tc_batch_result *result);
tc_batch_status tc_batch_run(const tc_batch_options *options, const tc_batch_listener *listener,
                             tc_batch_result *result);
void tc_batch_result_free(tc_batch_result *result);

/* Removes the old runs that the options do not keep. It is a step of its own, so that a caller can
 * first compare the run in `folder` with one of them. */
bool tc_batch_prune(const tc_batch_options *options, const char *folder, tc_error *err);

#endif
