#include "engine/batch/worker.h"

#include "engine/trace/writer.h"

#include <sys/wait.h>

typedef struct {
    const tc_pool_job *job;
    tc_board *board;
    tc_seat *seat;
    tc_error *err;
    tc_judge *judge;
    tc_trace_writer *writer;
    tc_arena arena;
    uint64_t n_added, n_committed; /* of the seat's claims */
    uint32_t epoch;
} worker;

static bool commit(worker *w)
{
    w->epoch = w->board->epoch;
    if (w->n_committed == w->n_added)
        return true;
    w->n_committed = w->n_added;
    return tc_trace_writer_commit(w->writer, w->err);
}

static bool is_time_to_commit(const worker *w)
{
    /* A suspect may take this worker down too, so nothing is left to be lost with it. */
    return w->n_added + 1 == w->seat->suspect || w->epoch != w->board->epoch ||
           w->n_added - w->n_committed == TC_SEAT_CLAIMS || tc_trace_writer_is_full(w->writer);
}

static bool record_lost_case(worker *w, const tc_case *c, tc_record *record)
{
    const tc_seat *seat = w->seat;
    tc_kind kind = seat->overdue == seat->suspect ? TC_TIMEOUT : TC_CRASH;
    const char *message;
    if (kind == TC_TIMEOUT)
        message = tc_arena_printf(&w->arena, "the case was killed, still running after %g s",
                                  w->job->timeout_seconds);
    else if (WIFSIGNALED(seat->wait_status))
        message =
            tc_arena_printf(&w->arena, "the case's process died of signal %d (%s) on every try",
                            WTERMSIG(seat->wait_status), strsignal(WTERMSIG(seat->wait_status)));
    else
        message =
            tc_arena_printf(&w->arena, "the case's process exited with status %d on every try",
                            WEXITSTATUS(seat->wait_status));
    return message ? tc_judge_lost_case(w->judge, c, kind, message, record, w->err)
                   : tc_fail_memory(w->err);
}

static bool judge(worker *w, uint64_t ordinal, uint64_t turn, tc_record *record)
{
    const tc_pool_job *job = w->job;
    tc_arena_reset(&w->arena);
    tc_case *c = TC_NEW(&w->arena, tc_case, 1);
    if (!c || tc_specs_case(job->specs, ordinal, &w->arena, c) != TC_SLOT_CASE)
        return tc_fail_memory(w->err);
    if (turn == w->seat->suspect && w->seat->is_lost)
        return record_lost_case(w, c, record);

    tc_case_hashes line;
    bool is_found = false;
    if (job->find_golden && c->wants_golden &&
        !job->find_golden(job->golden, c, &line, &is_found, w->err))
        return false;
    tc_golden_view golden = {job->find_golden != NULL, is_found ? &line : NULL};

    atomic_store_explicit(&w->seat->running, turn, memory_order_release);
    bool ok = tc_judge_case(w->judge, c, golden, record, w->err);
    /* Whatever befalls a tainted worker before it has committed is still the case's doing. */
    if (!tc_judge_is_tainted(w->judge))
        atomic_store_explicit(&w->seat->running, 0, memory_order_release);
    return ok;
}

/* The alarm also ends a case when the pool stops, and can arrive late, meant for the case before.
 * Such a case has no verdict yet. */
static bool was_cut_short(const worker *w, uint64_t turn, const tc_record *record)
{
    if (!tc_judge_is_tainted(w->judge) || w->seat->overdue == turn)
        return false;
    for (size_t i = 0; i < record->n_findings; i++)
        if (record->findings[i].kind == TC_TIMEOUT)
            return true;
    return false;
}

static void count_failure(worker *w, tc_claim *claim)
{
    if (claim->has_failed)
        return;
    claim->has_failed = true;
    if (++w->board->n_failed == w->job->max_failures)
        w->board->is_stopping = true;
}

static bool run_next_claim(worker *w)
{
    tc_claim *claim = tc_seat_claim(w->seat, w->n_added);
    uint64_t ordinal = tc_ordinals_items(w->job->cases)[claim->index];
    uint64_t turn = w->n_added + 1;
    tc_record record = {0};
    if (!judge(w, ordinal, turn, &record))
        return false;
    if (was_cut_short(w, turn, &record))
        return true;
    if (!tc_trace_writer_add(w->writer, ordinal, &record, w->err))
        return false;
    atomic_store_explicit(&w->seat->n_judged, ++w->n_added, memory_order_release);
    if (record.status == TC_FAIL)
        count_failure(w, claim);
    return true;
}

static tc_departure work(worker *w)
{
    tc_seat *seat = w->seat;
    uint64_t n_in_lane = tc_trace_writer_n_cases(w->writer);
    if (seat->lane_base == 0)
        seat->lane_base = n_in_lane + 1;
    seat->n_judged = w->n_added = w->n_committed = n_in_lane + 1 - seat->lane_base;
    tc_board_recover(w->board, seat);

    while (!w->board->is_stopping && !tc_judge_is_tainted(w->judge)) {
        if (is_time_to_commit(w) && !commit(w))
            return TC_LEFT_FAILED;
        if (w->n_added == seat->n_claims && !tc_board_claim(w->board, seat))
            break;
        if (!run_next_claim(w))
            return TC_LEFT_FAILED;
    }
    if (!commit(w))
        return TC_LEFT_FAILED;
    return tc_judge_is_tainted(w->judge) && !w->board->is_stopping ? TC_LEFT_RETIRED : TC_LEFT_DONE;
}

tc_departure tc_worker_run(const tc_pool_job *job, tc_board *board, tc_seat *seat)
{
    worker w = {
        .job = job, .board = board, .seat = seat, .err = &seat->error, .epoch = board->epoch};
    w.judge = tc_judge_new(&job->judge);
    if (!w.judge) {
        tc_fail_memory(w.err);
        return TC_LEFT_FAILED;
    }
    w.writer = tc_trace_writer_open(job->folder, (uint32_t)(seat - board->seats), w.err);
    tc_departure departure = w.writer ? work(&w) : TC_LEFT_FAILED;
    seat->running = 0;
    tc_trace_writer_close(w.writer);
    tc_judge_free(w.judge);
    tc_arena_free(&w.arena);
    return departure;
}
