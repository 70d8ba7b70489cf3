/* Tests how the cases, and the manifests, of two runs are matched. */
#include "engine/diff/diff.h"
#include "engine/diff/manifests.h"
#include "tests/unit/test.h"
#include "tests/unit/trace/sample.h"

typedef struct {
    uint64_t n[TC_DIFF_STATUS_COUNT], n_renamed, n_read;
} diff_counts;

static bool count(const tc_case_diff *diff, void *context, tc_error *err)
{
    (void)err;
    diff_counts *c = context;
    c->n[diff->status]++;
    c->n_renamed += diff->old_id != NULL;
    c->n_read += diff->a || diff->b;
    return true;
}

static bool diff(const char *folder_a, const char *folder_b, tc_diff_request request,
                 diff_counts *c, tc_error *err)
{
    *c = (diff_counts){0};
    request.visit = count;
    request.n_contexts = 1;
    request.contexts[0] = c;
    tc_run *a = tc_run_open(folder_a, err), *b = tc_run_open(folder_b, err);
    REQUIRE(a && b);
    bool ok = tc_diff_runs(a, b, &request, err);
    tc_run_close(a);
    tc_run_close(b);
    return ok;
}

static const char *make_run(const char *name, uint64_t first, uint64_t end, bool is_finished,
                            void (*edit)(sample *s, uint64_t number))
{
    tc_error err;
    const char *folder = sample_start_run(name);
    sample_write(folder, 1, first, (first + end) / 2, 3, edit);
    sample_write(folder, 0, (first + end) / 2, end, 7, edit);
    REQUIRE(!is_finished || tc_trace_finish(folder, end - first, &err));
    return folder;
}

static void edit_some(sample *s, uint64_t number)
{
    if (number == 10 || number == 11)
        s->id[0] = 'r';
    if (number == 11 || number == 20)
        s->record.outcome.cycles *= 2;
}

TEST(cases_are_matched_by_id_and_then_by_inputs)
{
    const char *a = make_run("diff-a", 0, 30, true, NULL);
    const char *b = make_run("diff-b", 2, 33, true, edit_some);
    tc_error err;
    diff_counts c;
    REQUIRE(diff(a, b, (tc_diff_request){0}, &c, &err));
    const diff_counts wanted = {{26, 2, 3, 2, 0}, .n_renamed = 2, .n_read = 8};
    CHECK(memcmp(&c, &wanted, sizeof c) == 0);

    REQUIRE(diff(a, b, (tc_diff_request){.ignored = TC_CHANGE_BIT(TC_CHANGE_CYCLES)}, &c, &err));
    CHECK_EQUAL(c.n[TC_DIFF_CHANGED], 0);

    tc_diff_request exact = {.n_patterns = 1, .patterns = &(tc_pattern){.text = "s/t/n=2"}};
    REQUIRE(diff(a, b, exact, &c, &err));
    CHECK(c.n[TC_DIFF_SAME] == 1 && c.n_read == 0);
}

static void edit_method(sample *s, uint64_t number)
{
    (void)number;
    s->params[1].value = "other.c";
}

TEST(records_that_are_stored_as_other_bytes_can_be_the_same)
{
    tc_error err;
    diff_counts c;
    REQUIRE(diff(make_run("plain", 0, 4, true, NULL), make_run("moved", 0, 4, true, edit_method),
                 (tc_diff_request){0}, &c, &err));
    CHECK(c.n[TC_DIFF_SAME] == 4 && c.n_read == 4);
}

TEST(what_an_unfinished_run_lacks_is_not_removed)
{
    tc_error err;
    diff_counts c;
    REQUIRE(diff(make_run("whole", 0, 9, true, NULL), make_run("part", 0, 4, false, NULL),
                 (tc_diff_request){0}, &c, &err));
    CHECK(c.n[TC_DIFF_SAME] == 4 && c.n[TC_DIFF_NOT_RUN] == 5 && c.n[TC_DIFF_REMOVED] == 0);
}

TEST(no_case_in_common_is_an_error)
{
    tc_error err;
    diff_counts c;
    CHECK(!diff(make_run("low", 0, 4, true, NULL), make_run("high", 4, 8, true, NULL),
                (tc_diff_request){0}, &c, &err));
    CHECK_CONTAINS(err.msg, "no case in common");
    CHECK_EQUAL(c.n_read, 0);
}

TEST(manifests_differ_by_line_and_by_file)
{
    tc_manifest_line a[] = {
        {"started", "1"}, {"file", "11 a.c"}, {"file", "22 b c"}, {"simd", "avx2"}};
    tc_manifest_line b[] = {
        {"started", "2"}, {"file", "33 b c"}, {"file", "11 a.c"}, {"set", "seed=2"}};
    tc_arena arena = {0};
    size_t n;
    const tc_manifest_change *changes =
        tc_diff_manifests(&(tc_manifest){4, a}, &(tc_manifest){4, b}, &arena, &n);
    REQUIRE(n == 3);
    CHECK_TEXT(changes[0].path, "b c");
    CHECK_TEXT(changes[0].a, "22");
    CHECK_TEXT(changes[0].b, "33");
    CHECK(strcmp(changes[1].key, "simd") == 0 && !changes[1].b);
    CHECK(strcmp(changes[2].key, "set") == 0 && !changes[2].a);
    tc_arena_free(&arena);
}
