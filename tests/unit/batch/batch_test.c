/* Whole batches, run from a struct with no command line, and all in this one process. */
#include "engine/batch/batch.h"
#include "engine/batch/merge.h"
#include "engine/batch/path.h"
#include "engine/batch/provenance.h"
#include "engine/support/file.h"
#include "engine/trace/run.h"
#include "tests/unit/test.h"
#include "tools/cli/registry.h"

#include <fcntl.h>
#include <unistd.h>

/* Seven cases, of which the first fails: 1.5 is not 2.5. */
static const char spec[] =
    "suite: s\n"
    "defaults: {vertex: Cast1D, from: float, to: half}\n"
    "tests:\n"
    "  - {name: wrong, codelet: cast, inputs: {src: [1.5]}, expect: {dst: [2.5]}}\n"
    "  - {name: sizes, codelet: cast, matrix: {size: 1..6}}\n";

typedef struct {
    unsigned n_errors, n_loads, n_starts, n_absent_shards;
    tc_error last_error;
    uint64_t n_selected, n_stored, n_judged;
    bool is_new;
} heard;

static void hear_error(void *context, const tc_error *error)
{
    heard *h = context;
    h->n_errors++;
    h->last_error = *error;
}

static void hear_load(void *context, const tc_specs *specs)
{
    ((heard *)context)->n_loads += specs != NULL;
}

static void hear_selection(void *context, const tc_selection *selection)
{
    ((heard *)context)->n_selected = selection->n_cases;
}

static void hear_start(void *context, const tc_batch_start *start)
{
    heard *h = context;
    h->n_starts++;
    h->is_new = start->is_new;
    h->n_stored = start->n_stored;
}

static void hear_progress(void *context, uint64_t n_judged, uint64_t n_failed, double seconds)
{
    (void)n_failed;
    (void)seconds;
    ((heard *)context)->n_judged = n_judged;
}

static void hear_absent_shard(void *context, const char *folder)
{
    ((heard *)context)->n_absent_shards += folder != NULL;
}

static tc_batch_listener listen_with(heard *h)
{
    *h = (heard){0};
    return (tc_batch_listener){h,          hear_error,    hear_load,        hear_selection,
                               hear_start, hear_progress, hear_absent_shard};
}

/* `out` may be NULL. Each call writes the spec afresh. */
static tc_batch_options options_for(const char *text, const char *out)
{
    static const char *path;
    tc_error err;
    path = tc_test_path("batch.yaml");
    REQUIRE(tc_file_replace(path, text, strlen(text), &err));
    tc_batch_options options = tc_batch_defaults(tc_registry_codelets());
    options.specs.paths = &path;
    options.traces_dir = tc_test_path("batch-traces");
    options.out = out ? tc_test_path(out) : NULL;
    options.ignores_golden = true;
    options.n_runners = 2;
    return options;
}

static tc_batch_status run_and_free(const tc_batch_options *options, heard *h)
{
    tc_batch_result result;
    const tc_batch_listener listener = listen_with(h);
    const tc_batch_status status = tc_batch_run(options, &listener, &result);
    tc_batch_result_free(&result);
    return status;
}

static void check_stored(const char *folder, uint64_t n_cases, bool is_finished,
                         const char *command)
{
    tc_error err;
    tc_run *run = tc_run_open(folder, &err);
    REQUIRE(run);
    CHECK_EQUAL(tc_run_count(run), n_cases);
    CHECK_EQUAL(tc_run_is_finished(run), is_finished);
    CHECK_TEXT(tc_manifest_get(tc_run_manifest(run), TC_MANIFEST_KEY_COMMAND), command);
    tc_run_close(run);
}

TEST(two_batches_run_from_a_struct_and_their_results_live_side_by_side)
{
    heard h;
    const tc_batch_listener listener = listen_with(&h);
    tc_batch_result first, second;
    tc_batch_options options = options_for(spec, NULL);
    options.command = "any 'text' --at-all";
    REQUIRE(tc_batch_run(&options, &listener, &first) == TC_BATCH_DONE);
    CHECK(h.n_errors == 0 && h.n_loads == 1 && h.n_starts == 1 && h.is_new);
    CHECK(h.n_selected == 7 && h.n_judged == 7);

    options.command = "another";
    options.specs.sets = (const char *[]){"size=4"};
    options.specs.n_sets = 1;
    options.filter.patterns = (const char *[]){"sizes"};
    options.filter.n_patterns = 1;
    REQUIRE(tc_batch_run(&options, &(tc_batch_listener){0}, &second) == TC_BATCH_DONE);

    CHECK(first.has_run && first.n_judged == 7 && first.n_failed == 1);
    CHECK(second.has_run && second.n_judged == 1 && second.n_failed == 0);
    check_stored(first.folder, 7, true, "any 'text' --at-all");
    check_stored(second.folder, 1, true, "another");
    CHECK(tc_path_is_same(tc_test_path("batch-traces/latest"), second.folder));

    tc_error err;
    options.n_kept = 1;
    CHECK(tc_batch_prune(&options, second.folder, &err));
    CHECK(access(first.folder, F_OK) != 0 && access(second.folder, F_OK) == 0);
    tc_batch_result_free(&first);
    tc_batch_result_free(&second);
}

TEST(a_stopped_batch_goes_on_from_the_options_that_it_recorded)
{
    heard h;
    tc_batch_options options = options_for(spec, "batch-stopped");
    options.n_runners = 1;
    options.max_failures = 1;
    options.timeout_seconds = 77;
    CHECK_EQUAL(run_and_free(&options, &h), TC_BATCH_UNFINISHED);
    CHECK_TEXT(h.last_error.msg, "stopped early by --max-failures");
    check_stored(options.out, 1, false, "tilecheck");
    CHECK_EQUAL(run_and_free(&options, &h), TC_BATCH_REFUSED);
    CHECK_CONTAINS(h.last_error.msg, "already holds a run");

    tc_error err;
    tc_arena arena = {0};
    tc_manifest manifest;
    tc_batch_options again = tc_batch_defaults(tc_registry_codelets());
    REQUIRE(tc_manifest_read(&manifest, options.out, &arena, &err) &&
            tc_provenance_recall(&manifest, &arena, &again, &err));
    CHECK(again.ignores_golden && again.timeout_seconds == 77);
    again.out = options.out;
    again.resumes = true;

    again.judge.keeps_whole_tensors = true;
    CHECK_EQUAL(run_and_free(&again, &h), TC_BATCH_REFUSED);
    CHECK_CONTAINS(h.last_error.msg, "--trace-level differs: it was 'normal' and is 'full'");
    again.judge.keeps_whole_tensors = false;
    CHECK_EQUAL(run_and_free(&again, &h), TC_BATCH_DONE);
    CHECK(!h.is_new && h.n_stored == 1 && h.n_judged == 6);
    check_stored(options.out, 7, true, "tilecheck");
    tc_arena_free(&arena);
}

TEST(a_refused_batch_reports_every_error_and_makes_no_folder)
{
    heard h;
    tc_batch_options options =
        options_for("tests: [{name: a, codelet: none}, {name: b, codelet: cats}]", "batch-refused");
    CHECK_EQUAL(run_and_free(&options, &h), TC_BATCH_REFUSED);
    CHECK(h.n_errors == 2 && h.n_loads == 0 && h.n_starts == 0);
    CHECK_CONTAINS(h.last_error.msg, "'cats'");

    options = options_for(spec, "batch-refused");
    options.label = "a/b";
    CHECK_EQUAL(run_and_free(&options, &h), TC_BATCH_REFUSED);
    CHECK_CONTAINS(h.last_error.msg, "cannot name a link");
    CHECK(access(options.out, F_OK) != 0);
}

TEST(shards_merge_from_a_struct)
{
    heard h;
    const char *const names[] = {"batch-shard-1", "batch-shard-2"};
    const char *const shards[] = {tc_test_path(names[0]), tc_test_path(names[1])};
    const tc_merge_options merging = {"merging", shards, 2, tc_test_path("batch-merged")};
    for (uint32_t i = 0; i < 2; i++) {
        tc_batch_options options = options_for(spec, names[i]);
        options.filter.shard = (tc_shard){i + 1, 2};
        REQUIRE(run_and_free(&options, &h) == TC_BATCH_DONE);

        bool is_written;
        const tc_batch_listener listener = listen_with(&h);
        const tc_batch_status status = tc_merge(&merging, &listener, &is_written);
        CHECK(is_written);
        CHECK_EQUAL(status, i == 0 ? TC_BATCH_UNFINISHED : TC_BATCH_DONE);
        CHECK_EQUAL(h.n_absent_shards, i == 0);
        CHECK_TEXT(h.last_error.msg, i == 0 ? "shard 2/2 is missing" : "");
    }
    check_stored(merging.out, 7, true, "merging");
}

/* The number that the next descriptor would get. */
static int next_descriptor(void)
{
    const int fd = dup(STDERR_FILENO);
    close(fd);
    return fd;
}

TEST(a_batch_prints_nothing_and_leaves_nothing_open)
{
    heard h;
    tc_batch_options options = options_for(spec, "batch-quiet");
    options.resumes = true;
    options.filter.patterns = (const char *[]){"s/", "matches-nothing"};
    options.filter.n_patterns = 2;

    fflush(NULL);
    const int out = dup(STDOUT_FILENO), errors = dup(STDERR_FILENO);
    const int log = open(tc_test_path("batch-quiet.log"), O_WRONLY | O_CREAT, 0666);
    REQUIRE(out >= 0 && errors >= 0 && log >= 0);
    const int next_before = next_descriptor();
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    const tc_batch_status started = run_and_free(&options, &h);
    options.resumes = false;
    const tc_batch_status repeated = run_and_free(&options, &h);
    fflush(NULL);
    dup2(out, STDOUT_FILENO);
    dup2(errors, STDERR_FILENO);

    CHECK(started == TC_BATCH_DONE && repeated == TC_BATCH_REFUSED);
    CHECK_EQUAL(lseek(log, 0, SEEK_END), 0);
    CHECK_EQUAL(next_descriptor(), next_before);
    close(log);
    close(out);
    close(errors);
}
