/* Takes a batch through its steps. A run is not started until every case has been vetted. */
#include "engine/batch/batch.h"

#include "engine/batch/agreement.h"
#include "engine/batch/external.h"
#include "engine/batch/folder.h"
#include "engine/batch/intent.h"
#include "engine/batch/interrupt.h"
#include "engine/batch/nonce.h"
#include "engine/batch/order.h"
#include "engine/batch/path.h"
#include "engine/batch/pool.h"
#include "engine/batch/provenance.h"
#include "engine/numeric/simd.h"
#include "engine/python/readiness.h"
#include "engine/trace/coverage.h"
#include "engine/trace/writer.h"

#include <inttypes.h>
#include <time.h>
#include <unistd.h>

/* Processor time that checking the specs gets, however short --stop-after is. An ordinary batch
 * then always has a folder to resume. */
static const clock_t VETTING_GRACE = CLOCKS_PER_SEC / 2;

typedef struct {
    const tc_batch_options *options;
    const tc_batch_listener *listener;
    tc_batch_result *result;
    tc_batch_status status;
    const char *golden_off; /* why the golden judge is off; NULL if it is on */
    tc_run_intent intent;
    tc_manifest manifest;
    tc_process git;
    uint64_t n_selected;
    uint32_t nonce;
    tc_deadline deadline;
    clock_t clock_at_start;
    bool is_out_of_time;  /* and loading or selecting has been told so */
    tc_text coverage_map; /* encoded; empty unless kernels count */
} batch;

static batch new_batch(const tc_batch_options *options, const tc_batch_listener *listener,
                       tc_batch_result *result)
{
    *result = (tc_batch_result){0};
    return (batch){.options = options,
                   .listener = listener,
                   .result = result,
                   .deadline = tc_deadline_after(options->stop_after_seconds),
                   .clock_at_start = clock()};
}

static void report(batch *b, const tc_error *error)
{
    if (b->status == TC_BATCH_DONE)
        b->result->first_error = *error;
    tc_listener_fail(b->listener, error, &b->status);
}

static bool should_stop(void *context)
{
    batch *b = context;
    b->is_out_of_time =
        tc_deadline_has_passed(b->deadline) && clock() - b->clock_at_start > VETTING_GRACE;
    return b->is_out_of_time || tc_interrupted();
}

/* After a signal, the error is only that a compiler got it too. */
static void report_unless_interrupted(const tc_error *error, void *context)
{
    if (!tc_interrupted() && !((const batch *)context)->is_out_of_time)
        report(context, error);
}

static void report_stop(batch *b, const char *how, const char *cause)
{
    tc_error err;
    tc_error_set(&err, TC_NOWHERE, "%s by %s", how, cause);
    err.is_system = true;
    report(b, &err);
}

/* Ends a step whose errors went to report_unless_interrupted. */
static bool fail_vetting(batch *b)
{
    if (tc_interrupted())
        report_stop(b, "stopped", tc_interrupted());
    else if (b->is_out_of_time)
        report_stop(b, "stopped early", "--stop-after");
    return false;
}

static bool load_specs(batch *b, bool will_select)
{
    tc_spec_options options = b->options->specs;
    const tc_filter *filter = &b->options->filter;
    /* regen goes on to look up every golden line, whatever -k says. */
    if (will_select && !filter->failed_in && b->options->purpose != TC_PURPOSE_REGEN) {
        options.only_patterns = filter->patterns;
        options.n_only_patterns = filter->n_patterns;
    }
    options.should_stop = should_stop;
    options.report = report_unless_interrupted;
    options.report_context = b;
    b->result->specs = tc_specs_load(&options);
    if (!b->result->specs)
        return fail_vetting(b);
    if (b->listener->loaded)
        b->listener->loaded(b->listener->context, b->result->specs);
    return true;
}

static bool select_cases(batch *b, bool expects_golden_lines)
{
    tc_error err;
    const tc_selection_hooks hooks = {
        .report = report_unless_interrupted,
        .should_stop = should_stop,
        .report_context = b,
        .visit = expects_golden_lines ? tc_goldens_expect : NULL,
        .visit_context = &b->result->goldens,
    };
    if (!tc_select(b->result->specs, &b->options->filter, &hooks, &b->result->selection, &err)) {
        report_unless_interrupted(&err, b);
        return fail_vetting(b);
    }
    if (tc_interrupted())
        return fail_vetting(b);
    b->n_selected = tc_ordinals_count(&b->result->selection.cases);
    if (b->listener->selected)
        b->listener->selected(b->listener->context, &b->result->selection);
    return true;
}

static const char *why_golden_is_off(const batch *b)
{
    const char *reason = tc_batch_why_golden_is_off(b->options);
    if (reason)
        return reason;
    const char *key = tc_specs_golden_off_key(b->result->specs);
    return key ? tc_arena_printf(&b->result->arena, "--set %s", key) : NULL;
}

static bool open_goldens(batch *b)
{
    tc_error err;
    b->golden_off = why_golden_is_off(b);
    /* regen reads them too, so as to refuse a damaged file before the work rather than after. */
    if ((b->golden_off && b->options->purpose != TC_PURPOSE_REGEN) ||
        tc_goldens_start(&b->result->goldens, b->options, b->result->specs, &b->result->arena,
                         &err))
        return true;
    report(b, &err);
    return false;
}

static bool describe_coverage(batch *b, tc_error *err)
{
    tc_coverage *coverage = tc_loader_coverage(tc_specs_loader(b->result->specs));
    if (!coverage)
        return true;
    tc_coverage_seal(coverage);
    for (size_t i = 0; i < coverage->map.n_files; i++) {
        tc_covered_file *file = &coverage->map.files[i];
        file->path = tc_path_relative(file->path, ".", coverage->arena);
    }
    tc_coverage_encode_map(&b->coverage_map, &coverage->map);
    tc_coverage_vouch(&b->manifest, &b->coverage_map, &b->result->arena);
    return !(coverage->arena->failed || b->coverage_map.failed || b->result->arena.failed) ||
           tc_fail_memory(err);
}

static bool describe_run(batch *b, tc_error *err)
{
    tc_batch_result *result = b->result;
    const tc_batch_options *options = b->options;
    if (options->results && result->selection.takes_nonce && !options->has_nonce)
        return tc_fail(err, TC_IN_FILE(options->results),
                       "a case has 'nonce: random', so these results answer one run's data; add "
                       "the " TC_NONCE_OPTION " that `export` printed");
    const tc_selection_hooks hooks = {.should_stop = should_stop, .report_context = b};
    tc_phrase python = {""};
    if (!tc_python_check_readiness(tc_specs_loader(result->specs), options->timeout_seconds,
                                   &python, err) ||
        !tc_provenance_record(&b->manifest, b->options, b->golden_off, result->specs,
                              &result->selection, &b->git, &result->arena, err))
        return false;
    if (python.text[0])
        tc_manifest_add(&b->manifest, &result->arena, TC_MANIFEST_KEY_PYTHON, "%s", python.text);
    return describe_coverage(b, err) &&
           tc_external_record(&b->manifest, options, result->specs, &result->selection.cases,
                              &hooks, &result->arena, err) &&
           (b->golden_off ||
            tc_goldens_describe(&b->result->goldens, &b->manifest, &result->golden_remarks, err));
}

static void announce_start(const batch *b, bool is_new)
{
    const bool shares_nonce = is_new && b->options->filter.shard.count > 1 &&
                              b->result->selection.shard_takes_nonce && !b->options->has_nonce;
    const tc_batch_start start = {
        .folder = b->result->folder,
        .is_new = is_new,
        .n_selected = b->n_selected,
        .n_stored = b->n_selected - tc_ordinals_count(&b->result->selection.cases),
        .shared_nonce = shares_nonce ? tc_manifest_get(&b->manifest, TC_MANIFEST_KEY_NONCE) : NULL,
    };
    if (b->listener->starting)
        b->listener->starting(b->listener->context, &start);
}

/* A one-off try must not bury the last real run, but it may take the place of an earlier try. */
static bool link_as_latest(const batch *b, const char *folder, tc_error *err)
{
    const tc_batch_options *options = b->options;
    if (options->out || options->checkout)
        return true;
    if (options->purpose == TC_PURPOSE_TRY) {
        tc_arena *arena = &b->result->arena;
        const char *latest = tc_arena_printf(arena, "%s/" TC_LINK_LATEST, options->traces_dir);
        const char *earlier_try = tc_arena_printf(arena, "%s/" TC_LINK_TRY, options->traces_dir);
        if (!latest || !earlier_try)
            return tc_fail_memory(err);
        if (access(latest, F_OK) == 0 && !tc_path_is_same(latest, earlier_try))
            return true;
    }
    return tc_folder_link(options->traces_dir, TC_LINK_LATEST, folder, err);
}

static bool choose_nonce(batch *b, tc_error *err)
{
    const tc_selection *selection = &b->result->selection;
    tc_arena *arena = &b->result->arena;
    if (!selection->takes_nonce)
        return true;
    if (!tc_nonce_choose(b->options, &b->manifest, &b->nonce, err))
        return false;
    tc_manifest_add(&b->manifest, arena, TC_MANIFEST_KEY_NONCE, TC_NONCE_FORMAT, b->nonce);
    if (!selection->shard_takes_nonce)
        tc_manifest_add(&b->manifest, arena, TC_MANIFEST_KEY_NONCE_UNUSED, "yes");
    return !arena->failed || tc_fail_memory(err);
}

/* The links come first, so that a run killed at any moment is found by its names. */
static bool start_run(batch *b, const char *folder, tc_error *err)
{
    const char *label = b->options->label;
    if (!choose_nonce(b, err))
        return false;
    b->result->folder = folder;
    announce_start(b, true);
    return link_as_latest(b, folder, err) &&
           (!label || tc_folder_label(b->options->traces_dir, label, folder, err)) &&
           tc_manifest_write(&b->manifest, folder, err);
}

/* A run that has the label already is linked, unless a newer one has taken its place. */
static bool give_new_label(const batch *b, const char *folder, tc_error *err)
{
    const char *label = b->options->label;
    tc_manifest then;
    if (!label)
        return true;
    if (!tc_manifest_read(&then, folder, &b->result->arena, err))
        return false;
    const char *own = tc_manifest_get(&then, TC_MANIFEST_KEY_LABEL);
    return (own && strcmp(own, label) == 0) ||
           tc_folder_label(b->options->traces_dir, label, folder, err);
}

static bool resume_run(batch *b, const char *folder, tc_error *err)
{
    tc_ordinals stored = {0};
    if (!tc_agreement_check_resume(&b->manifest, folder, err) ||
        !tc_nonce_resume(b->options, folder, &b->nonce, err) || !give_new_label(b, folder, err))
        return false;
    b->result->folder = folder;
    const bool ok = tc_ordinals_of_run(&stored, folder, err);
    if (ok) {
        tc_ordinals_subtract(&b->result->selection.cases, &stored);
        announce_start(b, false);
    }
    tc_ordinals_free(&stored);
    return ok;
}

static bool fail_used(const char *folder, tc_error *err)
{
    return tc_fail(err, TC_IN_FILE(folder),
                   "the folder already holds a run; name a new one, or add --resume to go on with "
                   "that run");
}

/* NULL on error. */
static const char *name_folder(const batch *b, tc_error *err)
{
    const tc_batch_options *options = b->options;
    tc_arena *arena = &b->result->arena;
    if (!options->checkout)
        return options->out ? options->out : tc_folder_make_timed(options->traces_dir, arena, err);
    const char *folder = tc_arena_printf(
        arena, "%s/" TC_REVISIONS_DIR "/%.12s-%016" PRIx64, options->traces_dir,
        options->checkout->commit,
        tc_agreement_hash(&b->manifest) + (options->has_nonce ? options->nonce + UINT64_C(1) : 0));
    if (!folder)
        tc_fail_memory(err);
    return folder;
}

/* A run may be killed before it has a folder, so resuming also starts one. */
static bool open_folder(batch *b, tc_error *err)
{
    tc_batch_result *result = b->result;
    const char *folder = name_folder(b, err);
    if (!folder)
        return false;
    tc_folder_use use;
    result->lock = tc_folder_lock(folder, &use, err);
    result->is_locked = result->lock >= 0;
    if (!result->is_locked)
        return false;
    if (use == TC_FOLDER_FREE)
        return start_run(b, folder, err);
    return b->options->resumes || b->options->checkout ? resume_run(b, folder, err)
                                                       : fail_used(folder, err);
}

static void note_progress(void *context, uint64_t n_judged, uint64_t n_failed, double seconds)
{
    const batch *b = context;
    b->result->n_judged = n_judged;
    b->result->n_failed = n_failed;
    if (b->listener->progress)
        b->listener->progress(b->listener->context, n_judged, n_failed, seconds);
}

static tc_pool_end run_pool(batch *b, tc_error *err)
{
    const tc_batch_options *options = b->options;
    if (options->ordered_after && !tc_order_after_run(&b->result->selection.cases, b->result->specs,
                                                      options->ordered_after, err))
        return TC_POOL_ERROR;
    if (b->coverage_map.length && !tc_coverage_write_map(b->result->folder, &b->coverage_map, err))
        return TC_POOL_ERROR;
    const tc_pool_job job = {
        .specs = b->result->specs,
        .cases = &b->result->selection.cases,
        .folder = b->result->folder,
        .n_runners = (uint32_t)options->n_runners,
        .nonce = b->nonce,
        .is_strict = options->is_strict,
        .judge = options->judge,
        .find_golden = b->golden_off ? NULL : tc_goldens_find,
        .prefetch_golden = b->golden_off ? NULL : tc_goldens_prefetch,
        .golden = &b->result->goldens,
        .timeout_seconds = options->timeout_seconds,
        .deadline = b->deadline,
        .max_failures = options->max_failures,
        .progress = note_progress,
        .progress_context = b,
        .keeps_order = options->ordered_after != NULL,
    };
    return tc_pool_run(&job, err);
}

static void run_cases(batch *b)
{
    tc_error err;
    if (!describe_run(b, &err)) {
        report_unless_interrupted(&err, b);
        fail_vetting(b);
        return;
    }
    if (!open_folder(b, &err)) {
        report(b, &err);
        return;
    }
    b->result->has_run = true;
    tc_intent_remove(&b->intent);
    const tc_pool_end end = run_pool(b, &err);
    if (end == TC_POOL_INTERRUPTED) {
        report_stop(b, "stopped", tc_interrupted());
    } else if (end == TC_POOL_OUT_OF_TIME) {
        report_stop(b, "stopped early", "--stop-after");
    } else if (end == TC_POOL_TOO_MANY_FAILURES) {
        report_stop(b, "stopped early", "--max-failures");
    } else if (end == TC_POOL_ERROR || !tc_trace_finish(b->result->folder, b->n_selected, &err)) {
        err.is_system = true;
        report(b, &err);
    }
}

static void load_and_run(batch *b)
{
    if (!b->options->checkout)
        tc_provenance_ask_git(&b->git);
    if (load_specs(b, true) && open_goldens(b) && select_cases(b, b->result->goldens.files != NULL))
        run_cases(b);
    tc_provenance_dismiss_git(&b->git);
}

/* Before specs are loaded and sources compiled, which can take a while. */
static bool check_destination(const tc_batch_options *options, tc_error *err)
{
    tc_folder_use use;
    if (options->label && !tc_label_check(options->traces_dir, options->label, err))
        return false;
    if (!options->out || options->resumes)
        return true;
    return tc_folder_inspect(options->out, &use, err) &&
           (use != TC_FOLDER_RUN || fail_used(options->out, err));
}

tc_batch_status tc_batch_load(const tc_batch_options *options, const tc_batch_listener *listener,
                              tc_batch_result *result)
{
    batch b = new_batch(options, listener, result);
    load_specs(&b, false);
    return b.status;
}

tc_batch_status tc_batch_select(const tc_batch_options *options, const tc_batch_listener *listener,
                                tc_batch_result *result)
{
    batch b = new_batch(options, listener, result);
    if (load_specs(&b, true))
        select_cases(&b, false);
    return b.status;
}

tc_batch_status tc_batch_run(const tc_batch_options *options, const tc_batch_listener *listener,
                             tc_batch_result *result)
{
    tc_error err;
    batch b = new_batch(options, listener, result);
    if (!tc_simd_select(&err) || !check_destination(options, &err) ||
        !tc_intent_record(&b.intent, options, &result->arena, &err))
        report(&b, &err);
    else
        load_and_run(&b);
    tc_text_free(&b.coverage_map);
    if (b.status == TC_BATCH_REFUSED)
        tc_intent_withdraw(&b.intent, options);
    if (options->purpose != TC_PURPOSE_REGEN)
        tc_goldens_close(&result->goldens);
    tc_ordinals_free(&result->selection.cases); /* it is large, and reports come next */
    return b.status;
}

void tc_batch_result_free(tc_batch_result *result)
{
    tc_ordinals_free(&result->selection.cases);
    tc_goldens_close(&result->goldens);
    tc_specs_free(result->specs);
    if (result->is_locked)
        close(result->lock);
    tc_arena_free(&result->arena);
    *result = (tc_batch_result){0};
}

bool tc_batch_prune(const tc_batch_options *options, const char *folder, tc_error *err)
{
    if (options->kept_seconds > 0)
        return tc_folder_prune_by_age(options->traces_dir, options->label, options->kept_seconds,
                                      folder, err);
    return !options->n_kept ||
           tc_folder_prune(options->traces_dir, options->label, options->n_kept, folder, err);
}
