/* Collects errors that do not end the reading, so that a user sees them all at once. It also
 * carries the caller's wish to stop. */
#ifndef TC_SPEC_REPORTER_H
#define TC_SPEC_REPORTER_H

#include "engine/support/error.h"

typedef struct {
    void (*report)(const tc_error *error, void *context);
    void *context;
    size_t n_errors;
    bool (*should_stop)(void *context); /* may be NULL */
    bool is_stopped;
} tc_reporter;

static inline void tc_reporter_keep_first(const tc_error *error, void *first)
{
    if (!((tc_error *)first)->msg[0])
        *(tc_error *)first = *error;
}

/* For a caller that wants only the first error, in `err`. */
static inline tc_reporter tc_reporter_into(tc_error *err)
{
    err->msg[0] = '\0';
    return (tc_reporter){.report = tc_reporter_keep_first, .context = err};
}

/* What is found after a stop comes of the unfinished work, so it is not passed on. */
static inline void tc_reporter_add(tc_reporter *reporter, const tc_error *error)
{
    reporter->n_errors++;
    if (!reporter->is_stopped)
        reporter->report(error, reporter->context);
}

/* Every long loop asks this. Each yes counts as an error, so that the work it cuts short fails. */
static inline bool tc_reporter_must_stop(tc_reporter *reporter)
{
    if (!reporter->is_stopped && reporter->should_stop)
        reporter->is_stopped = reporter->should_stop(reporter->context);
    reporter->n_errors += reporter->is_stopped;
    return reporter->is_stopped;
}

#endif
