/* This listener turns a batch's events into errors, warnings and a progress bar. */
#include "tools/run/console.h"

#include "engine/batch/nonce.h"
#include "engine/support/escape.h"
#include "tools/cli/command.h"
#include "tools/run/progress.h"

#include <inttypes.h>
#include <string.h>

static const int exit_statuses[] = {
    [TC_BATCH_DONE] = TC_EXIT_OK,
    [TC_BATCH_REFUSED] = TC_EXIT_USAGE,
    [TC_BATCH_UNFINISHED] = TC_EXIT_UNFINISHED,
};

typedef struct {
    const tc_batch_options *options;
    tc_progress progress;
} console;

static void print_error(void *context, const tc_error *error)
{
    console *c = context;
    tc_progress_end(&c->progress);
    tc_command_fail(error);
}

static void warn_of_repeated_keys(const tc_spec_options *specs)
{
    for (size_t i = 0; i < specs->n_sets; i++) {
        const char *set = specs->sets[i], *last = set;
        for (size_t j = i + 1; j < specs->n_sets; j++)
            if (strncmp(specs->sets[j], set, strcspn(set, "=") + 1) == 0)
                last = specs->sets[j];
        if (strcmp(last, set) != 0)
            tc_print(stderr, "tilecheck: warning: --set %s does nothing, because %s replaces it\n",
                     set, last);
    }
}

static void warn_of_idle_settings(void *context, const tc_specs *specs)
{
    warn_of_repeated_keys(&((const console *)context)->options->specs);
    const char *first;
    const size_t n_emptied = tc_specs_count_emptied(specs, &first);
    if (n_emptied)
        tc_print(stderr,
                 "tilecheck: warning: --set leaves no case in %zu test%s, such as %s; on an axis, "
                 "it only selects among the axis's values\n",
                 n_emptied, tc_plural(n_emptied), first);
}

static void warn_of_gaps(void *context, const tc_selection *selection)
{
    const console *c = context;
    const char *failed_in = c->options->filter.failed_in;
    if (selection->idle_pattern)
        tc_print(stderr, "tilecheck: warning: no case matches -k '%s'\n", selection->idle_pattern);
    if (selection->failed_in_is_unfinished)
        tc_print(stderr,
                 "tilecheck: warning: %s is unfinished, so more cases may fail than it shows\n",
                 failed_in);
    if (selection->n_failures_gone)
        tc_print(stderr, "tilecheck: warning: these specs lack %" PRIu64 " of the failures of %s\n",
                 selection->n_failures_gone, failed_in);
}

static void print_start(void *context, const tc_batch_start *start)
{
    console *c = context;
    if (c->options->checkout)
        tc_print(stderr, "tilecheck: %s the run of commit %.12s\n",
                 start->is_new                         ? "making"
                 : start->n_stored < start->n_selected ? "going on with"
                                                       : "reusing",
                 c->options->checkout->commit);
    else if (!start->is_new)
        tc_print(stderr, "tilecheck: resuming %s, which holds %" PRIu64 " of %" PRIu64 " cases\n",
                 start->folder, start->n_stored, start->n_selected);
    else if (c->options->resumes)
        tc_print(stderr, "tilecheck: %s holds no run yet; starting it\n", start->folder);
    if (start->shared_nonce)
        tc_print(
            stderr,
            "tilecheck: shards that do not share the folder %s with this one need " TC_NONCE_OPTION
            " %s\n",
            c->options->traces_dir, start->shared_nonce);
    if (c->options->ordered_after)
        tc_print(stderr,
                 "tilecheck: the failures of %s run first, and then what it did not reach\n",
                 c->options->ordered_after);
    tc_progress_start(&c->progress, stderr, start->n_stored, start->n_selected);
}

static void print_progress(void *context, uint64_t n_judged, uint64_t n_failed, double seconds)
{
    console *c = context;
    tc_progress_update(&c->progress, n_judged, n_failed, seconds);
}

static void warn_of_absent_shard(void *context, const char *folder)
{
    (void)context;
    tc_print(stderr, "%s: warning: there is no run here\n", folder);
}

int tc_console_batch(tc_batch_call *call, const tc_batch_options *options, tc_batch_result *result)
{
    console c = {.options = options};
    const tc_batch_listener listener = {
        .context = &c,
        .error = print_error,
        .loaded = warn_of_idle_settings,
        .selected = warn_of_gaps,
        .starting = print_start,
        .progress = print_progress,
    };
    const tc_batch_status status = call(options, &listener, result);
    tc_progress_end(&c.progress);
    return exit_statuses[status];
}

int tc_console_merge(const tc_merge_options *options, bool *is_written)
{
    console c = {0};
    const tc_batch_listener listener = {
        .context = &c, .error = print_error, .shard_is_absent = warn_of_absent_shard};
    const tc_batch_status status = tc_merge(options, &listener, is_written);
    if (*is_written && status != TC_BATCH_DONE)
        fputs("tilecheck: finish those shards and merge again, or run their cases with "
              "--resume on the merged run if this build of tilecheck began them\n",
              stderr);
    return exit_statuses[status];
}
