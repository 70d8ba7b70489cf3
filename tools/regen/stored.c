/* Refuses a stored run that is partial, or whose specs or sources have changed since it was
 * made. */
#include "tools/regen/stored.h"

#include "engine/batch/provenance.h"
#include "engine/support/escape.h"
#include "engine/support/file.h"
#include "tools/regen/freshness.h"
#include "tools/run/console.h"

#include <sys/stat.h>

static bool check_kind_of_run(const tc_run *run, tc_error *err)
{
    static const struct {
        const char *key, *why;
    } refusals[] = {
        {TC_MANIFEST_KEY_SET, "it used --set, so its results are not those of the specs"},
        {TC_MANIFEST_KEY_TRY, "a `try` has no spec or golden file"},
        {TC_MANIFEST_KEY_SHARD, "it is one shard; merge the shards first"},
    };
    const tc_loc at = TC_IN_FILE(tc_run_folder(run));
    for (size_t i = 0; i < TC_COUNT(refusals); i++)
        if (tc_manifest_get(tc_run_manifest(run), refusals[i].key))
            return tc_fail(err, at, "cannot accept this run: %s", refusals[i].why);
    return tc_run_is_finished(run) ||
           tc_fail(err, at, "cannot accept this run: it is unfinished; finish it with --resume");
}

/* Nothing runs, so these options could only seem to have judged or recorded something. */
static bool check_idle_options(const tc_args *args, const tc_run *run, tc_error *err)
{
    const tc_manifest *manifest = tc_run_manifest(run);
    if (tc_args_has(args, "--strict") && !tc_manifest_get(manifest, TC_MANIFEST_KEY_STRICT))
        return tc_fail(err, TC_IN_FILE(tc_run_folder(run)),
                       "cannot accept this run under --strict, as it was made without it; run "
                       "`tilecheck regen --strict` without --from");
    if (tc_args_has(args, "--nightly") && !tc_manifest_get(manifest, TC_MANIFEST_KEY_NIGHTLY))
        fputs("tilecheck: warning: --nightly adds no case, as the run was made without it\n",
              stderr);
    for (const tc_option *option = tc_execution_options; option->name; option++)
        if (tc_args_has(args, option->name) && strcmp(option->name, "--golden") != 0 &&
            strcmp(option->name, "--strict") != 0)
            tc_print(stderr, "tilecheck: warning: %s does nothing with --from\n", option->name);
    return true;
}

static bool check_suites(const tc_run *run, const tc_specs *specs, tc_arena *arena, tc_error *err)
{
    const tc_manifest *manifest = tc_run_manifest(run);
    tc_file_set were_run = {0};
    struct stat info;
    for (const tc_manifest_line *it = manifest->lines; it < manifest->lines + manifest->n_lines;
         it++) {
        const char *space =
            strcmp(it->key, TC_MANIFEST_KEY_SUITE) == 0 ? strchr(it->value, ' ') : NULL;
        if (space && stat(space + 1, &info) == 0)
            tc_file_set_add(&were_run, &info, arena);
    }
    if (arena->failed)
        return tc_fail_memory(err);
    size_t n_suites;
    const tc_suite *suites = tc_specs_suites(specs, &n_suites);
    for (size_t i = 0; i < n_suites; i++)
        if (stat(suites[i].path, &info) != 0 || !tc_file_set_has(&were_run, &info))
            return tc_fail(err, TC_IN_FILE(tc_run_folder(run)),
                           "cannot accept this run: its specs have changed, as it did not have %s; "
                           "name the specs to accept",
                           suites[i].path);
    return true;
}

static int adopt(const tc_args *args, const tc_run *run, tc_execution *execution)
{
    tc_error err;
    tc_batch_options *options = &execution->options;
    if (!tc_request_parse(options, args, TC_PURPOSE_REGEN, &err) || !check_kind_of_run(run, &err) ||
        !check_idle_options(args, run, &err) || !tc_freshness_check_run(run, &err))
        return tc_command_fail(&err);
    options->n_kept = 0; /* no run is added, so none is pruned */
    options->kept_seconds = 0;
    const tc_manifest *manifest = tc_run_manifest(run);
    const char *its_golden = tc_manifest_get(manifest, TC_MANIFEST_KEY_GOLDEN);
    if (its_golden && !tc_args_has(args, "--golden"))
        options->golden_dir = tc_arena_string(args->arena, its_golden, strlen(its_golden));
    if (args->n_operands == 0)
        tc_provenance_recall_specs(manifest, args->arena, &options->specs);
    if (args->arena->failed) {
        tc_fail_memory(&err);
        return tc_command_fail(&err);
    }
    const int status = tc_console_batch(tc_batch_load, options, &execution->batch);
    return status != TC_EXIT_OK || check_suites(run, execution->batch.specs, args->arena, &err)
               ? status
               : tc_command_fail(&err);
}

int tc_execute_from_stored(const tc_args *args, const char *folder, tc_execution *execution)
{
    tc_error err;
    tc_run *run = tc_execution_prepare(args, execution, &err) ? tc_run_open(folder, &err) : NULL;
    const int status = run ? adopt(args, run, execution) : tc_command_fail(&err);
    tc_run_close(run);
    if (status == TC_EXIT_OK) {
        execution->folder = folder;
        execution->accepted_kinds = TC_GOLDEN_KINDS;
    }
    return status;
}
