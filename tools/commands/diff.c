/* The `diff` command compares two runs once, and feeds its summary, JSON and page from that pass.
 */
#include "engine/batch/board.h"
#include "engine/support/file.h"
#include "engine/support/suggest.h"
#include "tools/cli/command.h"
#include "tools/diff/json_line.h"
#include "tools/diff/page.h"
#include "tools/diff/sides.h"
#include "tools/report/reports.h"
#include "tools/run/request.h"

#include <strings.h>

static const tc_option options[] = {
    {"-k", "TEXT", "only the case with this id, else those that contain it; * matches anything",
     true},
    {"--ignore", "KIND,...",
     "leave out these kinds of change: verdict, inputs, steps, results, guards, accesses, "
     "exchange, "
     "instructions, cycles, memory, unknown, added, removed",
     true},
    {"--cycle-threshold", "PERCENT",
     "smaller changes in cycles are listed, but are no difference (default: 10)", false},
    {"--json", "FILE", "write a line of JSON for each case", false},
    {"--html", "FILE", "write a page that shows both sides together", false},
    {"--spec", "SPEC", "if both sides are git:REV: a spec or folder to run (default: spec)", true},
    {"--nightly", NULL, "if both sides are git:REV: include the nightly tests", false},
    {"-j", "N", "cores that compare cases, and that run them for git:REV (default: all allowed)",
     false},
    {0},
};

typedef struct {
    tc_diff_summary summary;
    tc_atomic_file json, html;
    tc_diff_page page;
} diff_outputs;

/* What one thread has found and not yet delivered. Each has cache lines of its own. */
typedef struct {
    _Alignas(128) diff_outputs *outputs;
    tc_text notes, json_lines;
} thread_output;

static bool ignore(const char *name, tc_diff_summary *summary, tc_diff_request *request,
                   tc_error *err)
{
    tc_suggest suggest;
    tc_suggest_start(&suggest, name);
    for (unsigned kind = 0; kind < TC_CHANGE_KIND_COUNT; kind++) {
        tc_suggest_offer(&suggest, tc_change_names[kind]);
        if (strcasecmp(name, tc_change_names[kind]) == 0) {
            request->ignored |= TC_CHANGE_BIT(kind);
            return true;
        }
    }
    for (tc_diff_status status = TC_DIFF_ADDED; status <= TC_DIFF_REMOVED; status++) {
        tc_suggest_offer(&suggest, tc_diff_status_names[status]);
        if (strcasecmp(name, tc_diff_status_names[status]) == 0) {
            summary->is_ignored[status] = true;
            return true;
        }
    }
    return tc_fail(err, TC_NOWHERE, "--ignore does not know '%.80s'; %s", name,
                   tc_suggest_hint(&suggest));
}

static bool parse_ignored(const char *list, tc_diff_summary *summary, tc_diff_request *request,
                          tc_arena *arena, tc_error *err)
{
    char *rest = tc_arena_string(arena, list, strlen(list));
    if (!rest)
        return tc_fail_memory(err);
    for (const char *name; (name = strtok_r(rest, ", ", &rest));)
        if (!ignore(name, summary, request, err))
            return false;
    return true;
}

static bool parse_request(const tc_args *args, tc_diff_summary *summary, tc_diff_request *request,
                          tc_error *err)
{
    size_t n_lists;
    const char *const *lists = tc_args_values(args, "--ignore", &n_lists);
    const char *const *texts = tc_args_values(args, "-k", &request->n_patterns);
    request->patterns = TC_NEW(args->arena, tc_pattern, request->n_patterns);
    if (!lists || !texts || !request->patterns)
        return tc_fail_memory(err);
    for (size_t i = 0; i < request->n_patterns; i++)
        request->patterns[i].text = texts[i];
    for (size_t i = 0; i < n_lists; i++)
        if (!parse_ignored(lists[i], summary, request, args->arena, err))
            return false;
    return tc_args_real(args, "--cycle-threshold", 0, TC_CYCLE_THRESHOLD_MAX,
                        &request->cycle_threshold, err);
}

static bool deliver(void *context, tc_error *err)
{
    thread_output *found = context;
    diff_outputs *c = found->outputs;
    if (found->json_lines.failed)
        return tc_fail_memory(err);
    if (found->json_lines.length)
        fwrite(found->json_lines.bytes, 1, found->json_lines.length, c->json.stream);
    tc_text_truncate(&found->json_lines, 0);
    return tc_diff_summary_add(&c->summary, &found->notes, err);
}

static bool is_full(const void *context)
{
    enum { FULL_BYTES = 8 << 20 };
    return ((const thread_output *)context)->json_lines.length >= FULL_BYTES;
}

static bool visit(const tc_case_diff *diff, void *context, tc_error *err)
{
    thread_output *found = context;
    diff_outputs *c = found->outputs;
    tc_diff_summary_note(&found->notes, diff);
    if (c->summary.is_ignored[diff->status])
        return true;
    if (c->json.stream)
        tc_diff_json_line(&found->json_lines, diff);
    /* The page needs each case's group at once, so it is made by one thread. */
    return !c->html.stream || (deliver(found, err) && tc_diff_page_add(&c->page, diff, err));
}

static bool compare_cases(const tc_args *args, diff_outputs *c, tc_diff_request *request,
                          tc_error *err)
{
    uint64_t n_threads = tc_batch_defaults(args->codelets).n_runners;
    if (!tc_args_integer(args, "-j", 1, TC_SEATS_MAX, &n_threads, err))
        return false;
    thread_output found[TC_RELAY_THREADS_MAX] = {0};
    request->n_contexts = c->html.stream ? 1 : (size_t)TC_MIN(n_threads, TC_RELAY_THREADS_MAX);
    for (size_t i = 0; i < request->n_contexts; i++) {
        found[i].outputs = c;
        request->contexts[i] = &found[i];
    }
    const bool ok = tc_diff_runs(c->summary.a, c->summary.b, request, err);
    for (size_t i = 0; i < request->n_contexts; i++) {
        tc_text_free(&found[i].notes);
        tc_text_free(&found[i].json_lines);
        request->contexts[i] = NULL;
    }
    return ok;
}

static int status_of(const tc_diff_summary *summary)
{
    const uint64_t *n = summary->n_by_status;
    if (!tc_run_is_finished(summary->a) || !tc_run_is_finished(summary->b))
        return TC_EXIT_UNFINISHED;
    return n[TC_DIFF_CHANGED] || n[TC_DIFF_ADDED] || n[TC_DIFF_REMOVED] ? TC_EXIT_FAILED
                                                                        : TC_EXIT_OK;
}

static int compare_runs(const tc_args *args)
{
    tc_error err;
    diff_outputs c = {0};
    tc_diff_request request = {.cycle_threshold = TC_CYCLE_THRESHOLD,
                               .visit = visit,
                               .deliver = deliver,
                               .is_full = is_full};
    tc_diff_summary *summary = &c.summary;
    summary->request = &request;
    const char *json = tc_args_value(args, "--json"), *html = tc_args_value(args, "--html");
    if (!parse_request(args, summary, &request, &err) || !tc_reports_check(args, &err))
        return tc_command_fail(&err);
    const char *folders[2];
    const int sides_status = tc_diff_find_sides(args, folders);
    if (sides_status != TC_EXIT_OK)
        return sides_status;
    const bool ok =
        (summary->a = tc_run_open(folders[0], &err)) &&
        (summary->b = tc_run_open(folders[1], &err)) &&
        tc_reports_check_against(args, summary->a, &err) &&
        tc_reports_check_against(args, summary->b, &err) &&
        (!json || tc_atomic_open(&c.json, json, &err)) &&
        (!html ||
         (tc_atomic_open(&c.html, html, &err) && tc_diff_page_start(&c.page, summary, &err))) &&
        compare_cases(args, &c, &request, &err) && (!json || tc_atomic_commit(&c.json, &err)) &&
        tc_diff_summary_finish(summary, &err) &&
        (!html ||
         (tc_diff_page_write(&c.page, c.html.stream, &err) && tc_atomic_commit(&c.html, &err))) &&
        tc_diff_summary_print(stdout, summary, &err);
    const int status = ok ? status_of(summary) : tc_command_fail(&err);
    tc_atomic_abandon(&c.json);
    tc_atomic_abandon(&c.html);
    tc_diff_page_free(&c.page);
    tc_groups_free(&summary->groups);
    tc_run_close(summary->a);
    tc_run_close(summary->b);
    return status;
}

static int diff(const tc_args *args)
{
    return tc_reports_replace_or_remove(args, compare_runs);
}

const tc_command tc_command_diff = {
    .name = "diff",
    .operands = "RUN_A RUN_B",
    .summary = "say what changed between two runs, and where first",
    .details =
        "Cases are matched by id or, if they were renamed, by their inputs. Only the two run "
        "folders are needed. git:REV stands for a run of the workspace as it was at that "
        "revision, as in `tilecheck diff git:main traces/latest`.",
    .min_operands = 2,
    .max_operands = 2,
    .options = {options},
    .run = diff,
};
