#include "tools/run/request.h"

#include "engine/batch/board.h"
#include "engine/batch/folder.h"
#include "engine/batch/interrupt.h"
#include "engine/batch/path.h"
#include "engine/support/escape.h"
#include "tools/run/facts.h"

#include <inttypes.h>
#include <sched.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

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
    {"--resume", NULL, "go on with the run in --out, keeping the cases that it holds", false},
    TC_OPTION_TIMEOUT,
    TC_OPTION_TRACE_LEVEL,
    {"--stop-after", "DURATION", "end early after this long: 90s, 45m, 7h30m", false},
    {"--max-failures", "N", "end early after N failures", false},
    {"--label", "NAME", "link the run as traces/NAME, and the one before as traces/NAME.previous",
     false},
    {"--keep", "N", "remove all but the newest N finished, time-named runs of this label", false},
    {0},
};

bool tc_duration_parse(const char *text, double *seconds)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"d", 86400}, {"h", 3600}, {"m", 60}, {"s", 1}, {"ms", 0.001}};
    *seconds = 0;
    size_t unit = 0;
    for (const char *at = text; *at; unit++) {
        char *end;
        double number = strtod(at, &end);
        if (end == at || end != at + strspn(at, "0123456789."))
            return false;
        if (!*end) {
            *seconds = number;
            return at == text && number > 0;
        }
        size_t length = strcspn(end, "0123456789.");
        while (unit < TC_COUNT(units) && (strlen(units[unit].name) != length ||
                                          strncasecmp(end, units[unit].name, length) != 0))
            unit++;
        if (unit == TC_COUNT(units))
            return false;
        *seconds += number * units[unit].seconds;
        at = end + length;
    }
    return *seconds > 0;
}

static bool parse_duration(const char *name, const char *text, double *seconds, tc_error *err)
{
    return !text || tc_duration_parse(text, seconds) ||
           tc_fail(err, TC_NOWHERE,
                   "%s takes a time above zero, such as 30, 0.5s, 45m or 7h30m, not '%s'", name,
                   text);
}

static bool parse_shard(const char *text, tc_shard *shard, tc_error *err)
{
    return !text || tc_shard_parse(text, shard) ||
           tc_fail(err, TC_NOWHERE, "--shard takes I/N, with 1 <= I <= N <= %d, not '%s'",
                   TC_SHARDS_MAX, text);
}

static bool parse_trace_level(const char *text, bool *is_full, tc_error *err)
{
    if (!text)
        return true;
    *is_full = strcasecmp(text, TC_TRACE_LEVEL_FULL) == 0;
    return *is_full || strcasecmp(text, TC_TRACE_LEVEL_NORMAL) == 0 ||
           tc_fail(err, TC_NOWHERE,
                   "--trace-level takes " TC_TRACE_LEVEL_NORMAL " or " TC_TRACE_LEVEL_FULL
                   ", not '%s'",
                   text);
}

static uint64_t count_allowed_cores(void)
{
    cpu_set_t cores;
    long n_cores = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores)
                                                                   : sysconf(_SC_NPROCESSORS_ONLN);
    return (uint64_t)TC_MIN(TC_MAX(n_cores, 1), TC_SEATS_MAX);
}

static void print_error(const tc_error *error, void *status)
{
    /* After a signal, the error is only that a compiler got it too. */
    if (tc_interrupted() || tc_command_fail(error) == TC_EXIT_UNFINISHED)
        *(int *)status = TC_EXIT_UNFINISHED;
}

const char *tc_run_path(const char *path, tc_arena *arena)
{
    struct stat info;
    if (!path)
        return NULL;
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    const char *name = tc_arena_string(arena, path, length);
    if (!name)
        return path;
    bool is_link = lstat(name, &info) == 0 && S_ISLNK(info.st_mode);
    return is_link ? tc_path_relative(name, ".", arena) : name;
}

static bool parse_selection(tc_request *request, const tc_args *args, tc_error *err)
{
    static const char *const default_paths[] = {TC_SPEC_DIR};
    tc_spec_options *specs = &request->specs;
    specs->codelets = args->codelets;
    specs->sets = tc_args_values(args, "--set", &specs->n_sets);
    if (request->purpose == TC_PURPOSE_TRY) {
        specs->try_words = args->operands;
        specs->n_try_words = args->n_operands;
    } else {
        specs->paths = args->n_operands ? args->operands : default_paths;
        specs->n_paths = TC_MAX(args->n_operands, 1);
    }
    tc_filter *filter = &request->filter;
    filter->patterns = tc_args_values(args, "-k", &filter->n_patterns);
    filter->failed_in = tc_run_path(tc_args_value(args, "--failed-in"), args->arena);
    filter->has_nightly = tc_args_has(args, "--nightly");
    return parse_shard(tc_args_value(args, "--shard"), &filter->shard, err);
}

static bool names_a_selection(const tc_args *args)
{
    for (const tc_option *option = tc_selection_options; option->name; option++)
        if (tc_args_has(args, option->name))
            return true;
    return args->n_operands > 0;
}

/* Makes the request what the run's was. Options that are given are applied on top. */
static bool adopt_run(tc_request *request, tc_arena *arena, tc_error *err)
{
    tc_folder_use use;
    tc_manifest manifest;
    if (!tc_folder_inspect(request->out, &use, err))
        return false;
    if (use != TC_FOLDER_RUN)
        return true;
    if (!tc_manifest_read(&manifest, request->out, arena, err))
        return false;
    if (tc_manifest_get(&manifest, TC_MANIFEST_KEY_TRY))
        return tc_fail(err, TC_IN_FILE(request->out), "a run of `try` cannot be resumed");

    tc_spec_options *specs = &request->specs;
    tc_filter *filter = &request->filter;
    specs->paths = tc_facts_values(&manifest, TC_MANIFEST_KEY_SPEC, arena, &specs->n_paths);
    specs->sets = tc_facts_values(&manifest, TC_MANIFEST_KEY_SET, arena, &specs->n_sets);
    filter->patterns =
        tc_facts_values(&manifest, TC_MANIFEST_KEY_PATTERN, arena, &filter->n_patterns);
    filter->failed_in = tc_manifest_get(&manifest, TC_MANIFEST_KEY_FAILED_IN);
    filter->has_nightly = tc_manifest_get(&manifest, TC_MANIFEST_KEY_NIGHTLY) != NULL;

    const char *golden_dir = tc_manifest_get(&manifest, TC_MANIFEST_KEY_GOLDEN);
    const char *golden_off = tc_manifest_get(&manifest, TC_MANIFEST_KEY_GOLDEN_OFF);
    request->results = tc_manifest_get(&manifest, TC_MANIFEST_KEY_EXTERNAL);
    if (golden_dir)
        request->golden_dir = golden_dir;
    if (golden_off && strcmp(golden_off, TC_NO_GOLDEN_REASON) == 0)
        request->golden_off = golden_off;
    return parse_shard(tc_manifest_get(&manifest, TC_MANIFEST_KEY_SHARD), &filter->shard, err) &&
           parse_duration("--timeout", tc_manifest_get(&manifest, TC_MANIFEST_KEY_TIMEOUT),
                          &request->timeout_seconds, err) &&
           parse_trace_level(tc_manifest_get(&manifest, TC_MANIFEST_KEY_TRACE_LEVEL),
                             &request->keeps_whole_tensors, err);
}

static bool parse_folders(tc_request *request, const tc_args *args, tc_error *err)
{
    const char *golden_dir = tc_args_value(args, "--golden");
    if (golden_dir)
        request->golden_dir = golden_dir;
    if (tc_args_has(args, "--no-golden"))
        request->golden_off = TC_NO_GOLDEN_REASON;
    if (request->purpose == TC_PURPOSE_REGEN)
        request->golden_off = TC_REGEN_REASON;
    request->label = tc_args_value(args, "--label");
    if (request->label && strcmp(request->label, TC_TRY_LABEL) == 0)
        return tc_fail(err, TC_NOWHERE,
                       "--label '" TC_TRY_LABEL "' is kept for `try`; choose another");
    if (request->purpose == TC_PURPOSE_TRY) {
        request->golden_off = "try";
        request->label = request->out ? NULL : TC_TRY_LABEL;
        request->n_kept = request->out ? 0 : TRIES_KEPT;
        request->keeps_whole_tensors = tc_args_has(args, "--print-buffers");
    }
    return (!request->label || tc_label_check(TC_TRACES_DIR, request->label, err)) &&
           tc_args_integer(args, "--keep", 1, UINT32_MAX, &request->n_kept, err);
}

static bool parse_results(tc_request *request, const tc_args *args, tc_error *err)
{
    struct stat info;
    if (tc_args_has(args, "--results"))
        request->results = tc_args_value(args, "--results");
    if (!request->results)
        return true;
    if (stat(request->results, &info) != 0)
        return tc_fail_errno(err, request->results, "read");
    return S_ISDIR(info.st_mode) ||
           tc_fail(err, TC_IN_FILE(request->results), "--results takes the folder of an export");
}

static bool parse_limits(tc_request *request, const tc_args *args, tc_error *err)
{
    return tc_args_integer(args, "-j", 1, TC_SEATS_MAX, &request->n_runners, err) &&
           tc_args_integer(args, "--max-failures", 1, UINT32_MAX, &request->max_failures, err) &&
           parse_duration("--timeout", tc_args_value(args, "--timeout"), &request->timeout_seconds,
                          err) &&
           parse_duration("--stop-after", tc_args_value(args, "--stop-after"),
                          &request->stop_after_seconds, err) &&
           parse_trace_level(tc_args_value(args, "--trace-level"), &request->keeps_whole_tensors,
                             err);
}

bool tc_request_parse(tc_request *request, const tc_args *args, tc_purpose purpose, tc_error *err)
{
    *request = (tc_request){
        .purpose = purpose,
        .out = tc_run_path(tc_args_value(args, "--out"), args->arena),
        .golden_dir = TC_GOLDEN_DIR,
        .resumes = tc_args_has(args, "--resume"),
        .n_runners = count_allowed_cores(),
        .timeout_seconds = TC_DEFAULT_TIMEOUT_SECONDS,
    };
    if (request->resumes && !request->out)
        return tc_fail(err, TC_NOWHERE,
                       "--resume needs the run to go on with, as in --out " TC_TRACES_DIR
                       "/" TC_LINK_LATEST);
    bool adopts = request->resumes && !names_a_selection(args);
    bool ok = parse_selection(request, args, err) &&
              (!adopts || adopt_run(request, args->arena, err)) &&
              parse_folders(request, args, err) && parse_results(request, args, err) &&
              parse_limits(request, args, err);
    return args->arena->failed ? tc_fail_memory(err) : ok;
}

static void warn_of_gaps(const tc_filter *filter, const tc_selection *selection)
{
    if (selection->idle_pattern)
        tc_print(stderr, "tilecheck: warning: no case matches -k '%s'\n", selection->idle_pattern);
    if (selection->failed_in_is_unfinished)
        tc_print(stderr,
                 "tilecheck: warning: %s is unfinished, so more cases may fail than it shows\n",
                 filter->failed_in);
    if (selection->n_failures_gone)
        tc_print(stderr, "tilecheck: warning: these specs lack %" PRIu64 " of the failures of %s\n",
                 selection->n_failures_gone, filter->failed_in);
}

int tc_request_load(const tc_request *request, tc_specs **specs)
{
    int status = TC_EXIT_USAGE;
    tc_spec_options options = request->specs;
    options.report = print_error;
    options.report_context = &status;
    *specs = tc_specs_load(&options);
    if (!*specs)
        return status;
    const char *first;
    const size_t n_emptied = tc_specs_count_emptied(*specs, &first);
    if (n_emptied)
        tc_print(stderr,
                 "tilecheck: warning: --set leaves no case in %zu test%s, such as %s; on an axis, "
                 "it only selects among the axis's values\n",
                 n_emptied, tc_plural(n_emptied), first);
    return TC_EXIT_OK;
}

int tc_request_select(const tc_request *request, const tc_specs *specs, tc_selection *selection)
{
    int status = TC_EXIT_USAGE;
    tc_error err;
    tc_filter filter = request->filter;
    filter.report = print_error;
    filter.report_context = &status;
    if (!tc_select(specs, &filter, selection, &err)) {
        print_error(&err, &status);
        return status;
    }
    warn_of_gaps(&filter, selection);
    return TC_EXIT_OK;
}

void tc_put_operands(tc_text *command, const tc_args *args)
{
    for (size_t i = 0; i < args->n_operands; i++) {
        tc_text_puts(command, args->operands[i][0] == '-' ? " ./" : " ");
        tc_escape_shell(command, args->operands[i]);
    }
}

void tc_put_option(tc_text *command, tc_parsed_option option, tc_arena *arena)
{
    tc_text_printf(command, " %s", option.name);
    if (!*option.value)
        return;
    bool names_a_run =
        strcmp(option.name, "--failed-in") == 0 || strcmp(option.name, "--baseline") == 0;
    tc_text_puts(command, option.value[0] == '-' ? "=" : " ");
    tc_escape_shell(command, names_a_run ? tc_run_path(option.value, arena) : option.value);
}
