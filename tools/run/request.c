/* Holds the tables of flags that commands share, and maps each flag to its field of the options. */
#include "tools/run/request.h"

#include "engine/batch/board.h"
#include "engine/batch/false_start.h"
#include "engine/batch/folder.h"
#include "engine/batch/intent.h"
#include "engine/batch/path.h"
#include "engine/batch/provenance.h"
#include "engine/support/escape.h"
#include "tools/external/buffers.h"
#include "tools/external/folder.h"
#include "tools/report/reports.h"
#include "tools/run/command_line.h"

#include <sys/stat.h>

enum { TRIES_KEPT = 10 };

const tc_option tc_selection_options[] = {
    TC_OPTION_PATTERN,
    TC_OPTION_NIGHTLY,
    TC_OPTION_SET,
    {"--shard", "I/N", "only the Ith of N shards, from 1, split by a hash of the id", false},
    TC_OPTION_FAILED_IN,
    {0},
};

const tc_option tc_execution_options[] = {
    TC_OPTION_JOBS,
    {"--out", "RUN", "the run folder (default: traces/TIME, linked as traces/latest)", false},
    TC_OPTION_GOLDEN,
    TC_OPTION_NO_GOLDEN,
    TC_OPTION_STRICT,
    {"--resume", NULL, "go on with the run of --out or --label, keeping the cases that it holds",
     false},
    TC_OPTION_TIMEOUT,
    TC_OPTION_TRACE_LEVEL,
    {"--stop-after", "TIME", "end early after this long, or at this time of day: 45m, 7h30m, 06:30",
     false},
    {"--max-failures", "N", "end early after N failures", false},
    {"--label", "NAME", "link the run as traces/NAME, and the one before as traces/NAME.previous",
     false},
    {"--keep", "N|AGE",
     "of this label's time-named runs, keep the newest N, or those of the last 30d", false},
    TC_OPTION_RUN_NONCE,
    {0},
};

static bool parse_selection(tc_batch_options *options, const tc_args *args, tc_error *err)
{
    tc_spec_options *specs = &options->specs;
    specs->sets = tc_args_values(args, "--set", &specs->n_sets);
    if (options->purpose == TC_PURPOSE_TRY) {
        specs->try_words = args->operands;
        specs->n_try_words = args->n_operands;
    } else if (args->n_operands) {
        specs->paths = args->operands;
        specs->n_paths = args->n_operands;
    }
    tc_filter *filter = &options->filter;
    filter->patterns = tc_args_values(args, "-k", &filter->n_patterns);
    const char *failed_in = tc_args_value(args, "--failed-in");
    filter->failed_in = tc_started_run_path(failed_in, args->arena);
    if (failed_in && tc_false_start_earlier_run(failed_in, args->arena))
        tc_print(stderr,
                 "tilecheck: warning: %s failed to start, so these are the failures of %s\n",
                 failed_in, filter->failed_in);
    filter->has_nightly = tc_args_has(args, "--nightly");
    return tc_batch_set_shard(options, tc_args_value(args, "--shard"), err);
}

static bool names_a_selection(const tc_args *args)
{
    for (const tc_option *option = tc_selection_options; option->name; option++)
        if (tc_args_has(args, option->name))
            return true;
    return args->n_operands > 0;
}

/* Makes the options what the run's were. The command line is applied on top. */
static bool adopt_run(tc_batch_options *options, tc_arena *arena, tc_error *err)
{
    tc_manifest manifest;
    const char *source = tc_intent_find(options->out, arena);
    if (!source)
        return true;
    if (!tc_manifest_read(&manifest, source, arena, err))
        return false;
    if (tc_manifest_get(&manifest, TC_MANIFEST_KEY_TRY))
        return tc_fail(err, TC_IN_FILE(options->out), "a run of `try` cannot be resumed");
    return tc_provenance_recall(&manifest, arena, options, err);
}

void tc_request_use_try_folder(tc_batch_options *options)
{
    options->out = NULL;
    options->label = TC_LINK_TRY;
    options->n_kept = TRIES_KEPT;
}

static bool parse_folders(tc_batch_options *options, const tc_args *args, tc_error *err)
{
    const char *golden_dir = tc_args_value(args, "--golden");
    if (golden_dir)
        options->golden_dir = golden_dir;
    options->ignores_golden |= tc_args_has(args, "--no-golden");
    options->label = tc_args_value(args, "--label");
    if (options->label && strcmp(options->label, TC_LINK_TRY) == 0)
        return tc_fail(err, TC_NOWHERE,
                       "--label '" TC_LINK_TRY "' is kept for `try`; choose another");
    if (options->purpose == TC_PURPOSE_TRY && !options->out)
        tc_request_use_try_folder(options);
    return (!options->label || tc_label_check(options->traces_dir, options->label, err)) &&
           tc_batch_set_keep(options, tc_args_value(args, "--keep"), err);
}

static bool parse_results(tc_batch_options *options, const tc_args *args, tc_error *err)
{
    struct stat info;
    if (tc_args_has(args, "--results"))
        options->results = tc_args_value(args, "--results");
    if (!options->results)
        return true;
    if (stat(options->results, &info) != 0)
        return tc_fail_errno(err, options->results, "read");
    if (!S_ISDIR(info.st_mode))
        return tc_fail(err, TC_IN_FILE(options->results),
                       "--results takes the folder of an export");
    const tc_results_source source = {options->results};
    options->hash_results = tc_export_folder_hash_case;
    options->judge.execute = tc_buffers_take_results;
    options->judge.context = tc_arena_copy(args->arena, &source, sizeof source);
    return true;
}

static bool parse_limits(tc_batch_options *options, const tc_args *args, tc_error *err)
{
    options->is_strict |= tc_args_has(args, "--strict");
    options->specs.is_covering |= tc_args_has(args, TC_COVERAGE_OPTION);
    if (options->specs.is_covering && options->results)
        return tc_fail(err, TC_NOWHERE,
                       "--results runs no kernel, so there is nothing for " TC_COVERAGE_OPTION
                       " to count; leave one of them out");
    options->judge.keeps_whole_tensors |= tc_args_has(args, "--print-buffers");
    return tc_args_integer(args, "-j", 1, TC_SEATS_MAX, &options->n_runners, err) &&
           tc_args_integer(args, "--max-failures", 1, UINT32_MAX, &options->max_failures, err) &&
           tc_batch_set_timeout(options, tc_args_value(args, "--timeout"), err) &&
           tc_batch_set_stop_after(options, tc_args_value(args, "--stop-after"), err) &&
           tc_batch_set_trace_level(options, tc_args_value(args, "--trace-level"), err);
}

/* A folder in the link's place would stop every later run, so the run is named as usual. But regen
 * cannot tell whether a dry run was killed before it had made the link. */
static bool avoid_missing_latest(tc_batch_options *options, tc_arena *arena, tc_error *err)
{
    struct stat info;
    const char *out = options->out;
    if (!out || lstat(out, &info) == 0)
        return true;
    out = tc_path_recorded(out, arena);
    if (strcmp(out + (strncmp(out, "./", 2) == 0 ? 2 : 0), TC_TRACES_DIR "/" TC_LINK_LATEST) != 0)
        return true;
    if (options->resumes && options->purpose == TC_PURPOSE_REGEN)
        return tc_fail(err, TC_IN_FILE(out),
                       "there is no run to resume; start one without --out and --resume");
    options->out = NULL;
    options->resumes = false;
    return true;
}

bool tc_request_parse(tc_batch_options *options, const tc_args *args, tc_purpose purpose,
                      tc_error *err)
{
    *options = tc_batch_defaults(args->codelets);
    options->purpose = purpose;
    options->command = tc_recorded_command(args);
    options->out = tc_run_path(tc_args_value(args, "--out"), args->arena);
    options->resumes = tc_args_has(args, "--resume");
    /* A label that leads to a run has become --out by now. See avoid_missing_latest for regen. */
    if (!options->out && tc_args_has(args, "--label") && purpose == TC_PURPOSE_RUN)
        options->resumes = false;
    if (options->resumes && !options->out)
        return tc_fail(err, TC_NOWHERE,
                       "--resume needs the run to go on with, as in --out " TC_TRACES_DIR
                       "/" TC_LINK_LATEST ", or a --label that a run has");
    if (!avoid_missing_latest(options, args->arena, err))
        return false;
    const char *earlier =
        options->out ? tc_false_start_earlier_run(options->out, args->arena) : NULL;
    if (earlier)
        return tc_fail(
            err, TC_IN_FILE(tc_args_value(args, "--out")),
            "this run failed to start, so start it again without --out; the run before it is %s",
            earlier);
    bool adopts = options->resumes && !names_a_selection(args);
    bool ok = parse_selection(options, args, err) &&
              (!adopts || adopt_run(options, args->arena, err)) &&
              parse_folders(options, args, err) && parse_results(options, args, err) &&
              parse_limits(options, args, err) &&
              tc_nonce_give(options, tc_args_value(args, TC_NONCE_OPTION), err);
    return args->arena->failed ? tc_fail_memory(err) : ok;
}
