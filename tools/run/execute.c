#include "tools/run/execute.h"

#include "engine/batch/folder.h"
#include "engine/batch/interrupt.h"
#include "engine/batch/path.h"
#include "engine/batch/pool.h"
#include "engine/numeric/simd.h"
#include "engine/support/escape.h"
#include "engine/trace/writer.h"
#include "tools/external/buffers.h"
#include "tools/run/facts.h"
#include "tools/run/goldens.h"
#include "tools/run/progress.h"

#include <inttypes.h>
#include <unistd.h>

typedef struct {
    const tc_args *args;
    tc_execution *execution;
    tc_request request;
    tc_selection selection;
    uint64_t n_selected;
    tc_goldens goldens;
    tc_manifest manifest;
    const char *folder; /* once this run has the right to it */
} batch;

static bool fail_used(const char *folder, tc_error *err)
{
    return tc_fail(err, TC_IN_FILE(folder),
                   "the folder already holds a run; name a new one, or add --resume to go on with "
                   "that run");
}

static int select_cases(batch *b)
{
    tc_error err;
    tc_request *request = &b->request;
    int status = tc_request_load(request, &b->execution->specs);
    if (status != TC_EXIT_OK)
        return status;
    const tc_specs *specs = b->execution->specs;
    const char *key = tc_specs_golden_off_key(specs);
    if (key && !request->golden_off)
        request->golden_off = tc_arena_printf(b->args->arena, "--set %s", key);
    /* regen reads them too, so as to refuse a damaged file before the work rather than after. */
    if ((!request->golden_off || request->purpose == TC_PURPOSE_REGEN) &&
        !tc_goldens_start(&b->goldens, request, specs, b->args->arena, &err))
        return tc_command_fail(&err);
    if (!request->golden_off) {
        request->filter.visit = tc_goldens_expect;
        request->filter.visit_context = &b->goldens;
    }
    return tc_request_select(request, specs, &b->selection);
}

static bool describe_run(batch *b, tc_error *err)
{
    tc_execution *execution = b->execution;
    return tc_facts_gather(&b->manifest, b->args, &b->request, execution->specs, &b->selection,
                           err) &&
           (b->request.golden_off ||
            tc_goldens_describe(&b->goldens, &b->manifest, &execution->remarks, err));
}

/* A one-off try must not bury the last real run. */
static bool takes_latest(const batch *b)
{
    const char *latest = TC_TRACES_DIR "/" TC_LINK_LATEST;
    if (b->request.out)
        return false;
    return b->request.purpose != TC_PURPOSE_TRY || access(latest, F_OK) != 0 ||
           tc_path_is_same(latest, TC_TRACES_DIR "/" TC_TRY_LABEL);
}

/* The links come first, so that a run killed at any moment is found by the names it was given. */
static bool start_run(batch *b, const char *folder, tc_error *err)
{
    const char *label = b->request.label;
    b->folder = folder;
    return (!takes_latest(b) || tc_folder_link(TC_TRACES_DIR, TC_LINK_LATEST, folder, err)) &&
           (!label || tc_folder_label(TC_TRACES_DIR, label, folder, err)) &&
           tc_manifest_write(&b->manifest, folder, err);
}

static bool check_nothing_changed(const batch *b, const char *folder, tc_error *err)
{
    tc_arena *arena = b->args->arena;
    tc_manifest then;
    if (!tc_manifest_read(&then, folder, arena, err))
        return false;
    const char *golden_off = tc_manifest_get(&then, TC_MANIFEST_KEY_GOLDEN_OFF);
    const bool was_regen = golden_off && strcmp(golden_off, TC_REGEN_REASON) == 0;
    if (was_regen != (b->request.purpose == TC_PURPOSE_REGEN))
        return tc_fail(err, TC_IN_FILE(folder),
                       "cannot resume; go on with `%s`, which began this run",
                       was_regen ? "regen" : "run");
    tc_text changes = {0};
    tc_facts_compare(&then, &b->manifest, arena, &changes);
    const char *old = tc_manifest_get(&then, TC_MANIFEST_KEY_SHARD);
    const char *new = tc_manifest_get(&b->manifest, TC_MANIFEST_KEY_SHARD);
    if (strcmp(old ? old : "", new ? new : "") != 0)
        tc_text_printf(&changes, "  the selection (--shard) differs: it was %s and is %s\n",
                       old ? old : "none", new ? new : "none");
    bool ok = !(arena->failed || changes.failed) || tc_fail_memory(err);
    if (ok && changes.length)
        ok = tc_fail(err, TC_IN_FILE(folder),
                     "cannot resume; undo these changes, or start a new run:\n%.*s",
                     (int)changes.length - 1, changes.bytes);
    tc_text_free(&changes);
    return ok;
}

static bool resume_run(batch *b, const char *folder, tc_error *err)
{
    tc_ordinals stored = {0};
    if (!check_nothing_changed(b, folder, err))
        return false;
    b->folder = folder;
    bool ok = tc_ordinals_of_run(&stored, folder, err);
    if (ok) {
        tc_ordinals_subtract(&b->selection.cases, &stored);
        tc_print(stderr, "tilecheck: resuming %s, which holds %zu of %" PRIu64 " cases\n", folder,
                 tc_ordinals_count(&stored), b->n_selected);
    }
    tc_ordinals_free(&stored);
    return ok;
}

/* A run may be killed before it has a folder, so --resume also starts one. */
static bool open_folder(batch *b, tc_error *err)
{
    const char *folder = b->request.out;
    if (!folder && !(folder = tc_folder_make_timed(TC_TRACES_DIR, b->args->arena, err)))
        return false;
    tc_folder_use use;
    b->execution->lock = tc_folder_lock(folder, &use, err);
    if (b->execution->lock < 0)
        return false;
    if (use != TC_FOLDER_FREE)
        return b->request.resumes ? resume_run(b, folder, err) : fail_used(folder, err);
    if (b->request.resumes)
        tc_print(stderr, "tilecheck: %s holds no run yet; starting it\n", folder);
    return start_run(b, folder, err);
}

static tc_pool_end run_cases(batch *b, tc_error *err)
{
    const tc_request *request = &b->request;
    tc_progress progress;
    tc_progress_start(&progress, stderr, b->n_selected - tc_ordinals_count(&b->selection.cases),
                      b->n_selected);
    tc_results_source source = {request->results};
    tc_pool_job job = {
        .specs = b->execution->specs,
        .cases = &b->selection.cases,
        .folder = b->folder,
        .n_runners = (uint32_t)request->n_runners,
        .judge = {.keeps_whole_tensors = request->keeps_whole_tensors,
                  .execute = request->results ? tc_buffers_take_results : NULL,
                  .context = &source},
        .find_golden = request->golden_off ? NULL : tc_goldens_find,
        .golden = &b->goldens,
        .timeout_seconds = request->timeout_seconds,
        .stop_after_seconds = request->stop_after_seconds,
        .max_failures = request->max_failures,
        .progress = tc_progress_update,
        .progress_context = &progress,
    };
    tc_pool_end end = tc_pool_run(&job, err);
    tc_progress_end(&progress);
    return end;
}

static bool perform(batch *b, tc_error *err)
{
    b->n_selected = tc_ordinals_count(&b->selection.cases);
    if (!describe_run(b, err) || !open_folder(b, err))
        return false;
    b->execution->folder = b->folder;
    tc_pool_end end = run_cases(b, err);
    if (end == TC_POOL_COMPLETE && tc_trace_finish(b->folder, b->n_selected, err))
        return true;
    if (end == TC_POOL_INTERRUPTED)
        tc_fail(err, TC_NOWHERE, "stopped by %s", tc_interrupted());
    else if (end == TC_POOL_OUT_OF_TIME || end == TC_POOL_TOO_MANY_FAILURES)
        tc_fail(err, TC_NOWHERE, "stopped early by %s",
                end == TC_POOL_OUT_OF_TIME ? "--stop-after" : "--max-failures");
    err->is_system = true;
    return false;
}

/* The command as it was typed, without what would stop it again, and with links to runs pinned. */
static void print_how_to_go_on(const batch *b)
{
    static const char *const dropped[] = {"--out", "--resume", "--stop-after", "--max-failures"};
    const tc_args *args = b->args;
    const char *folder = b->folder ? b->folder : b->request.out;
    if (!folder || b->request.purpose == TC_PURPOSE_TRY)
        return;
    tc_text command = {0};
    tc_escape_shell(&command, args->argv[0]);
    tc_text_printf(&command, " %s", args->argv[1]);
    tc_put_operands(&command, args);
    for (size_t i = 0; i < args->n_options; i++) {
        tc_parsed_option option = args->options[i];
        if (strcmp(option.name, "--failed-in") == 0)
            option.value = b->request.filter.failed_in;
        if (strcmp(option.name, "--baseline") == 0)
            option.value = b->execution->baseline;
        for (size_t j = 0; j < TC_COUNT(dropped); j++)
            if (strcmp(option.name, dropped[j]) == 0)
                option.value = NULL;
        if (option.value)
            tc_put_option(&command, option, args->arena);
    }
    tc_put_option(&command, (tc_parsed_option){"--out", folder}, args->arena);
    if (!command.failed)
        tc_print(stderr, "tilecheck: the run is unfinished; to go on:\n  %s --resume\n",
                 command.bytes);
    tc_text_free(&command);
}

/* Before specs are loaded and sources compiled, which can take a while. */
static bool check_out_is_free(const tc_request *request, tc_error *err)
{
    tc_folder_use use;
    if (!request->out || request->resumes)
        return true;
    return tc_folder_inspect(request->out, &use, err) &&
           (use != TC_FOLDER_RUN || fail_used(request->out, err));
}

int tc_execute(const tc_args *args, tc_purpose purpose, tc_execution *execution)
{
    tc_error err;
    batch b = {.args = args, .execution = execution};
    if (!tc_execution_prepare(args, execution, &err) ||
        !tc_request_parse(&b.request, args, purpose, &err) || !tc_simd_select(&err) ||
        !check_out_is_free(&b.request, &err))
        return tc_command_fail(&err);
    execution->golden_dir = b.request.golden_dir;
    execution->label = b.request.label;
    execution->n_kept = b.request.n_kept;

    tc_interrupt_catch();
    int status = select_cases(&b);
    if (status != TC_EXIT_OK && tc_interrupted())
        fprintf(stderr, "tilecheck: error: stopped by %s\n", tc_interrupted());
    if (status == TC_EXIT_OK && !perform(&b, &err))
        status = tc_command_fail(&err);
    if (status == TC_EXIT_UNFINISHED)
        print_how_to_go_on(&b);
    tc_goldens_close(&b.goldens);
    tc_ordinals_free(&b.selection.cases);
    return status;
}

void tc_execution_free(tc_execution *execution)
{
    tc_specs_free(execution->specs);
    if (execution->lock >= 0)
        close(execution->lock);
    *execution = (tc_execution){.lock = -1};
}
