/* Refuses a stored run that is partial, or whose specs or sources have changed since it was
 * made. */
#include "tools/regen/stored.h"

#include "engine/batch/path.h"
#include "engine/batch/provenance.h"
#include "engine/compile/loader.h"
#include "engine/spec/limits.h"
#include "engine/support/escape.h"
#include "engine/support/file.h"
#include "tools/run/console.h"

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

static bool check_file(const char *hash_and_path, const char *folder, tc_error *err)
{
    tc_hash then;
    tc_text text = {0};
    if (strlen(hash_and_path) <= TC_HASH_DIGITS || !tc_hash_parse(hash_and_path, &then))
        return tc_fail(err, TC_IN_FILE(folder), "the run's manifest is damaged");
    const char *path = hash_and_path + TC_HASH_DIGITS + 1;
    const bool is_read = tc_file_read(path, TC_NPY_BYTES_MAX, &text, err);
    const bool is_same =
        is_read && tc_hash_equal(then, tc_hash_bytes(tc_text_string(&text), text.length));
    tc_text_free(&text);
    if (is_same || (!is_read && err->is_system))
        return is_same;
    return tc_fail(err, TC_IN_FILE(folder),
                   "cannot accept this run: %s %s since; run `tilecheck regen` without --from",
                   path, is_read ? "has changed" : "has gone");
}

static bool check_files(const tc_run *run, tc_error *err)
{
    const tc_manifest *manifest = tc_run_manifest(run);
    for (const tc_manifest_line *it = manifest->lines; it < manifest->lines + manifest->n_lines;
         it++)
        if (strcmp(it->key, TC_MANIFEST_KEY_FILE) == 0 &&
            !check_file(it->value, tc_run_folder(run), err))
            return false;
    return true;
}

static bool check_suites(const tc_run *run, const tc_specs *specs, tc_error *err)
{
    const tc_manifest *manifest = tc_run_manifest(run);
    size_t n_suites;
    const tc_suite *suites = tc_specs_suites(specs, &n_suites);
    for (size_t i = 0; i < n_suites; i++) {
        bool was_run = false;
        for (const tc_manifest_line *it = manifest->lines;
             !was_run && it < manifest->lines + manifest->n_lines; it++) {
            const char *space =
                strcmp(it->key, TC_MANIFEST_KEY_SUITE) == 0 ? strchr(it->value, ' ') : NULL;
            was_run = space && tc_path_is_same(space + 1, suites[i].path);
        }
        if (!was_run)
            return tc_fail(err, TC_IN_FILE(tc_run_folder(run)),
                           "cannot accept this run: its specs have changed, as it did not have %s; "
                           "name the specs to accept",
                           suites[i].path);
    }
    return true;
}

static int adopt(const tc_args *args, const tc_run *run, tc_execution *execution)
{
    tc_error err;
    tc_batch_options *options = &execution->options;
    if (!tc_request_parse(options, args, TC_PURPOSE_REGEN, &err) || !check_kind_of_run(run, &err) ||
        !check_idle_options(args, run, &err) || !check_files(run, &err))
        return tc_command_fail(&err);
    options->n_kept = 0; /* no run is added, so none is pruned */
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
    return status != TC_EXIT_OK || check_suites(run, execution->batch.specs, &err)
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
