/* Commits the judged cases in blocks, often enough that a runner's death loses little work. */
#include "engine/batch/runner.h"

#include "engine/trace/writer.h"

#include <sys/wait.h>

static const uint64_t NO_CASE = UINT64_MAX;

typedef struct {
    const tc_pool_job *job;
    tc_board *board;
    tc_seat *seat;
    tc_error *err;
    tc_judge *judge; /* made late, so that a lack of memory for it has a case to name */
    tc_trace_writer *writer;
    tc_arena arena;
    uint64_t n_added, n_committed; /* of the seat's claims */
    uint32_t epoch;
    uint64_t latest; /* the ordinal of the case that it took last, or NO_CASE */
} runner;

static bool commit(runner *r)
{
    r->epoch = r->board->epoch;
    if (r->n_committed == r->n_added)
        return true;
    r->n_committed = r->n_added;
    return tc_trace_writer_commit(r->writer, r->err);
}

static bool is_time_to_commit(const runner *r)
{
    /* A suspect may take this runner down too, so nothing is left to be lost with it. Nor may its
     * own verdict be lost with the next case, or the two would take turns for ever. */
    return r->n_added + 1 == r->seat->suspect || r->n_added == r->seat->suspect ||
           r->epoch != r->board->epoch || r->n_added - r->n_committed == TC_SEAT_CLAIMS ||
           tc_trace_writer_is_full(r->writer);
}

static bool record_lost_case(runner *r, const tc_case *c, tc_record *record)
{
    const tc_seat *seat = r->seat;
    tc_kind kind = seat->overdue == seat->suspect ? TC_TIMEOUT : TC_CRASH;
    const char *message;
    if (kind == TC_TIMEOUT)
        message = tc_arena_printf(&r->arena, "the case was killed, still running after %g s",
                                  r->job->timeout_seconds);
    else if (WIFSIGNALED(seat->wait_status))
        message =
            tc_arena_printf(&r->arena, "the case's process died of signal %d (%s) on every try",
                            WTERMSIG(seat->wait_status), strsignal(WTERMSIG(seat->wait_status)));
    else
        message =
            tc_arena_printf(&r->arena, "the case's process exited with status %d on every try",
                            WEXITSTATUS(seat->wait_status));
    return message ? tc_judge_lost_case(r->judge, c, kind, message, record, r->err)
                   : tc_fail_memory(r->err);
}

static bool judge(runner *r, uint64_t ordinal, uint64_t turn, tc_record *record)
{
    const tc_pool_job *job = r->job;
    if (!r->judge && !(r->judge = tc_judge_new(&job->judge)))
        return tc_fail_memory(r->err);
    tc_arena_reset(&r->arena);
    tc_case *c = TC_NEW(&r->arena, tc_case, 1);
    if (!c || tc_specs_case(job->specs, ordinal, &r->arena, c) != TC_SLOT_CASE)
        return tc_fail_memory(r->err);
    c->run_nonce = job->nonce;
    c->is_strict |= job->is_strict;
    if (turn == r->seat->suspect && r->seat->is_lost)
        return record_lost_case(r, c, record);

    if (job->prefetch_golden)
        job->prefetch_golden(job->golden, c);
    const tc_golden_view golden = {
        .is_judged = job->find_golden != NULL, .find = job->find_golden, .context = job->golden};
    if (!tc_judge_prepare(r->judge, c, r->err))
        return false;
    atomic_store_explicit(&r->seat->running, turn, memory_order_release);
    bool ok = tc_judge_case(r->judge, c, golden, record, r->err);
    /* Whatever befalls a tainted runner before it has committed is still the case's doing. */
    if (!tc_judge_is_tainted(r->judge))
        atomic_store_explicit(&r->seat->running, 0, memory_order_release);
    return ok;
}

/* The alarm also ends a case when the pool stops, and can arrive late, meant for the case before.
 * Such a case has no verdict yet. */
static bool was_cut_short(const runner *r, uint64_t turn, const tc_record *record,
                          const tc_coverage *coverage)
{
    if (!tc_judge_is_tainted(r->judge) || r->seat->overdue == turn)
        return false;
    for (size_t i = 0; i < record->n_findings; i++)
        if (record->findings[i].kind == TC_TIMEOUT)
            return true;
    return coverage && coverage->was_interrupted;
}

static void count_failure(runner *r, tc_claim *claim)
{
    if (claim->has_failed)
        return;
    claim->has_failed = true;
    if (++r->board->n_failed == r->job->max_failures)
        r->board->is_stopping = true;
}

static bool run_next_claim(runner *r)
{
    tc_claim *claim = tc_seat_claim(r->seat, r->n_added);
    uint64_t ordinal = tc_ordinals_items(r->job->cases)[claim->index];
    uint64_t turn = r->n_added + 1;
    r->latest = ordinal;
    tc_record record = {0};
    if (!judge(r, ordinal, turn, &record))
        return false;
    tc_coverage *coverage = tc_loader_coverage(tc_specs_loader(r->job->specs));
    if (was_cut_short(r, turn, &record, coverage))
        return true;
    /* A case that was cut short leaves its hits behind, but its runner takes no other. */
    if (!tc_trace_writer_add(r->writer, ordinal, &record, r->err) ||
        (coverage && !tc_trace_writer_take_hits(r->writer, &coverage->hits, r->err)))
        return false;
    atomic_store_explicit(&r->seat->n_judged, ++r->n_added, memory_order_release);
    if (record.status == TC_FAIL)
        count_failure(r, claim);
    return true;
}

static bool is_tainted(const runner *r)
{
    return r->judge && tc_judge_is_tainted(r->judge);
}

static tc_departure run_claims(runner *r)
{
    tc_seat *seat = r->seat;
    uint64_t n_in_lane = tc_trace_writer_n_cases(r->writer);
    if (seat->lane_base == 0)
        seat->lane_base = n_in_lane + 1;
    seat->n_judged = r->n_added = r->n_committed = n_in_lane + 1 - seat->lane_base;
    tc_board_recover(r->board, seat);

    while (!r->board->is_stopping && !is_tainted(r)) {
        if (is_time_to_commit(r) && !commit(r))
            return TC_LEFT_FAILED;
        if (r->n_added == seat->n_claims && !tc_board_claim(r->board, seat))
            break;
        if (!run_next_claim(r))
            return TC_LEFT_FAILED;
    }
    if (!commit(r))
        return TC_LEFT_FAILED;
    return is_tainted(r) && !r->board->is_stopping ? TC_LEFT_RETIRED : TC_LEFT_DONE;
}

/* After the judge has been freed, which makes room to expand the case again. */
static void name_case_without_memory(runner *r)
{
    enum { ID_BYTES_SHOWN = 700 }; /* so that the advice after it fits */
    char when[ID_BYTES_SHOWN + 32] = " before a process could start on its cases";
    tc_arena_reset(&r->arena);
    tc_case c = {0};
    if (r->latest != NO_CASE) {
        if (tc_specs_case(r->job->specs, r->latest, &r->arena, &c) != TC_SLOT_CASE)
            return;
        snprintf(when, sizeof when, " in case %.*s%s", ID_BYTES_SHOWN, c.id,
                 strlen(c.id) > ID_BYTES_SHOWN ? "..." : "");
    }
    tc_error_set_memory(r->err, when);
}

tc_departure tc_runner_run(const tc_pool_job *job, tc_board *board, tc_seat *seat)
{
    runner r = {.job = job,
                .board = board,
                .seat = seat,
                .err = &seat->error,
                .epoch = board->epoch,
                .latest = NO_CASE};
    r.writer = tc_trace_writer_open(job->folder, (uint32_t)(seat - board->seats), r.err);
    tc_departure departure = r.writer ? run_claims(&r) : TC_LEFT_FAILED;
    seat->running = 0;
    tc_trace_writer_close(r.writer);
    tc_judge_free(r.judge);
    if (departure == TC_LEFT_FAILED && r.err->is_out_of_memory)
        name_case_without_memory(&r);
    tc_arena_free(&r.arena);
    return departure;
}
