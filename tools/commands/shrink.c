/* `tilecheck shrink` prints the smallest spec that it finds with a stored case's failure. */
#include "engine/batch/interrupt.h"
#include "engine/batch/provenance.h"
#include "tools/run/console.h"
#include "tools/run/request.h"
#include "tools/search/saved_suite.h"
#include "tools/show/pick.h"

#include <inttypes.h>
#include <unistd.h>

enum { DEFAULT_SECONDS = 60 };

static const tc_option options[] = {
    {"--for", "TIME", "settle for the smallest case so far after this long (default: 1m)", false},
    {"--timeout", "SECONDS", "the limit for each try (default: the run's)", false},
    TC_OPTION_SAVE,
    {0},
};

typedef struct {
    tc_record record;
    const tc_finding *wanted;
    tc_batch_options options; /* they select the case */
    double seconds;
    const char *save_folder;
} shrink_job;

static bool read_failure(const tc_args *args, shrink_job *job, tc_error *err)
{
    const char *folder = args->operands[0];
    tc_manifest manifest;
    tc_run *run = tc_run_open(folder, err);
    const bool ok = run && tc_pick_case(run, args->n_operands > 1 ? args->operands[1] : NULL,
                                        args->arena, &job->record, err);
    tc_run_close(run);
    if (!ok || !tc_manifest_read(&manifest, folder, args->arena, err) ||
        !tc_provenance_recall(&manifest, args->arena, &job->options, err))
        return false;
    job->options.specs.is_covering = false;
    job->options.filter = (tc_filter){&job->record.id, 1, .has_nightly = true};
    job->wanted = tc_leading_finding(job->record.findings, job->record.n_findings);
    if (job->record.status != TC_FAIL)
        return tc_fail(err, TC_IN_FILE(folder),
                       "%s did not fail in this run, so there is nothing to shrink",
                       job->record.id);
    return job->wanted ||
           tc_fail(err, TC_IN_FILE(folder),
                   "only the golden file failed %s, and no smaller case has a golden line; "
                   "`tilecheck regen --dry-run` says which values changed",
                   job->record.id);
}

static bool check_specs_are_here(const tc_spec_options *specs, tc_error *err)
{
    for (size_t i = 0; i < specs->n_paths; i++)
        if (access(specs->paths[i], F_OK) != 0)
            return tc_fail(err, TC_IN_FILE(specs->paths[i]),
                           "the run read its specs from here, but there is no such file or folder; "
                           "call shrink from the folder where the run was made");
    return true;
}

static bool parse(const tc_args *args, shrink_job *job, tc_error *err)
{
    const char *save = tc_args_value(args, "--save");
    *job = (shrink_job){.options = tc_batch_defaults(args->codelets), .seconds = DEFAULT_SECONDS};
    return tc_duration_read("--for", tc_args_value(args, "--for"), &job->seconds, err) &&
           read_failure(args, job, err) && check_specs_are_here(&job->options.specs, err) &&
           tc_batch_set_timeout(&job->options, tc_args_value(args, "--timeout"), err) &&
           (!save || (job->save_folder = tc_saved_suite_prepare(save, args->arena, err)));
}

static bool print_and_save(const tc_args *args, const shrink_job *job, const tc_shrunk *shrunk,
                           tc_error *err)
{
    tc_arena *arena = args->arena;
    const char *origin = tc_arena_printf(arena, "It was shrunk from %s in %" PRIu64 " tries.",
                                         job->record.id, shrunk->n_tries);
    if (!origin)
        return tc_fail_memory(err);
    const tc_find_text printed = tc_find_text_of(shrunk, origin, NULL, arena);
    const tc_find_text saved = tc_find_text_of(shrunk, origin, job->save_folder, arena);
    if (arena->failed)
        return tc_fail_memory(err);
    return tc_finds_print(&printed, 1, err) &&
           (!job->save_folder ||
            tc_saved_suite_append(tc_args_value(args, "--save"), &saved, 1, err));
}

static bool shrink_case(const tc_args *args, const shrink_job *job, const tc_specs *specs,
                        tc_error *err)
{
    const tc_batch_options *run = &job->options;
    uint64_t ordinal;
    if (!tc_specs_find(specs, job->record.id, args->arena, &ordinal))
        return tc_fail(err, TC_NOWHERE, "the specs no longer have the case %s", job->record.id);
    const tc_variant start =
        tc_variant_of_case(specs, ordinal, run->nonce, run->is_strict, args->arena);
    if (args->arena->failed)
        return tc_fail_memory(err);
    if (tc_node_get(tc_node_get(start.test.node, tc_test_keys[TC_TEST_EXPECT].name),
                    tc_expect_keys[TC_EXPECT_FINDING].name))
        return tc_fail(err, start.test.origin->base.at,
                       "this test expects a finding, and a smaller case could lack that for any "
                       "reason; remove 'finding' from 'expect' to shrink a fault that it has");
    tc_trier trier = {specs, .timeout_seconds = run->timeout_seconds};
    tc_shrunk shrunk;
    const bool ok = tc_shrink(&trier, &start, job->wanted, tc_deadline_after(job->seconds),
                              args->arena, &shrunk, err);
    tc_trier_end(&trier);
    if (shrunk.variant.test.node)
        return print_and_save(args, job, &shrunk, err) && ok;
    return ok && tc_fail(err, TC_IN_FILE(args->operands[0]),
                         "%s no longer has this run's %s at the same line%s; run it again, and "
                         "shrink the new run",
                         job->record.id, tc_kinds[job->wanted->kind].name,
                         run->results ? ", as its results came from elsewhere"
                                      : ", perhaps because its files have changed");
}

static int shrink(const tc_args *args)
{
    tc_error err;
    shrink_job job;
    if (!parse(args, &job, &err))
        return tc_command_fail(&err);
    tc_interrupt_catch();
    tc_batch_result batch;
    int status = tc_console_batch(tc_batch_select, &job.options, &batch);
    if (status == TC_EXIT_OK && !shrink_case(args, &job, batch.specs, &err))
        status = tc_command_fail(&err);
    tc_batch_result_free(&batch);
    return status;
}

const tc_command tc_command_shrink = {
    .name = "shrink",
    .operands = "RUN [CASE]",
    .summary = "print the smallest spec that it finds with a case's failure",
    .details = "It cuts sizes, axis values and data while the case keeps its first finding at the "
               "same source line. Call it from the folder where the run was made.\n"
               "  tilecheck shrink traces/latest n=4301 > small.yaml",
    .min_operands = 1,
    .max_operands = 2,
    .options = {options},
    .run = shrink,
};
