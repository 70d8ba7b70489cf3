/* This is the parent's side of a pool. It forks runners, replaces those that die, and enforces the
 * time limits. */
#include "engine/batch/pool.h"

#include "engine/batch/interrupt.h"
#include "engine/batch/runner.h"
#include "engine/host/launch.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    TICK_NANOSECONDS = 20 * 1000 * 1000,
    /* A runner may be killed from outside, so one death does not convict its case. */
    TRIES_PER_CASE = 3,
    IDLE_DEATHS_MAX = 20, /* in a row, between cases, with nothing gained */
};
static const double COMMIT_AGE_SECONDS = 0.25;
static const double GRACE_SECONDS = 2; /* from SIGALRM to SIGKILL */
/* A longer gap between ticks means that the run was suspended, which is not the cases' fault. */
static const double TICK_SECONDS_MAX = 0.5;

/* What the parent knows of a seat. */
typedef struct {
    pid_t pid; /* 0: empty */
    uint64_t watched_turn;
    double watched_since;
    unsigned n_tries, n_idle_deaths;
    uint64_t judged_at_death;
} watch;

typedef struct {
    const tc_pool_job *job;
    tc_board *board;
    watch *watches;
    uint32_t n_alive;
    sigset_t callers_mask;
    double seconds, awake_seconds, stopping_since;
    tc_pool_end end;
    tc_error *err;
} pool;

static double now_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void stop(pool *p, tc_pool_end why)
{
    if (p->end == TC_POOL_COMPLETE)
        p->stopping_since = p->awake_seconds;
    if (p->end == TC_POOL_COMPLETE || why == TC_POOL_ERROR)
        p->end = why;
    p->board->is_stopping = true;
}

static void stop_for_error(pool *p)
{
    p->err->is_system = true;
    stop(p, TC_POOL_ERROR);
}

static _Noreturn void become_runner(const pool *p, tc_seat *seat, pid_t parent)
{
    tc_interrupt_leave_to(parent);
    tc_launch_prepare(); /* before any SIGALRM can come */
    sigset_t nothing;
    sigemptyset(&nothing);
    sigprocmask(SIG_SETMASK, &nothing, NULL);
    /* Standard output is for findings, not for what kernels print. */
    dup2(STDERR_FILENO, STDOUT_FILENO);
    setvbuf(stdout, NULL, _IONBF, 0);
    seat->departure = tc_runner_run(p->job, p->board, seat);
    _exit(EXIT_SUCCESS);
}

static void start_runner(pool *p, uint32_t number)
{
    tc_seat *seat = &p->board->seats[number];
    seat->running = 0;
    seat->departure = TC_LEFT_UNANNOUNCED;
    pid_t parent = getpid(), pid = fork();
    if (pid == 0)
        become_runner(p, seat, parent);
    if (pid < 0) {
        tc_fail(p->err, TC_NOWHERE, "cannot start a process: %s", strerror(errno));
        stop_for_error(p);
        return;
    }
    p->watches[number].pid = pid;
    p->watches[number].watched_turn = 0;
    p->n_alive++;
}

static void note_death(pool *p, tc_seat *seat, watch *w, int wait_status)
{
    uint64_t turn = seat->running;
    if (turn) {
        w->n_tries = turn == seat->suspect ? w->n_tries + 1 : 1;
        seat->suspect = turn;
        seat->is_lost = seat->overdue == turn || w->n_tries == TRIES_PER_CASE;
        seat->wait_status = wait_status;
        return;
    }
    w->n_idle_deaths = seat->n_judged == w->judged_at_death ? w->n_idle_deaths + 1 : 1;
    w->judged_at_death = seat->n_judged;
    if (w->n_idle_deaths == IDLE_DEATHS_MAX) {
        tc_fail(p->err, TC_NOWHERE, "processes keep dying between cases (%s)",
                WIFSIGNALED(wait_status) ? strsignal(WTERMSIG(wait_status)) : "they exit");
        stop_for_error(p);
    }
}

static void reap(pool *p, uint32_t number)
{
    tc_seat *seat = &p->board->seats[number];
    watch *w = &p->watches[number];
    int wait_status = 0;
    if (waitpid(w->pid, &wait_status, WNOHANG) == 0)
        return;
    w->pid = 0;
    p->n_alive--;
    if (seat->departure == TC_LEFT_FAILED && p->end != TC_POOL_ERROR) {
        *p->err = seat->error;
        stop(p, TC_POOL_ERROR);
    }
    if (seat->departure == TC_LEFT_DONE || p->board->is_stopping)
        return;
    if (seat->departure == TC_LEFT_UNANNOUNCED)
        note_death(p, seat, w, wait_status);
    if (!p->board->is_stopping)
        start_runner(p, number);
}

/* The judge heeds SIGALRM only while a kernel runs, so it is sent at every tick until the grace
 * is over. */
static void hurry(const watch *w, double seconds_late)
{
    kill(w->pid, seconds_late > GRACE_SECONDS ? SIGKILL : SIGALRM);
}

static void enforce_limits(pool *p, tc_seat *seat, watch *w)
{
    uint64_t turn = seat->running;
    if (turn != w->watched_turn) {
        w->watched_turn = turn;
        w->watched_since = p->awake_seconds;
        return;
    }
    if (turn == 0)
        return;
    double seconds_late = p->awake_seconds - w->watched_since - p->job->timeout_seconds;
    if (seconds_late >= 0) {
        seat->overdue = turn;
        hurry(w, seconds_late);
    } else if (p->end != TC_POOL_COMPLETE) {
        hurry(w, p->awake_seconds - p->stopping_since);
    }
}

static void look_for_reasons_to_stop(pool *p)
{
    const tc_pool_job *job = p->job;
    if (tc_interrupted())
        stop(p, TC_POOL_INTERRUPTED);
    if (job->max_failures && p->board->n_failed >= job->max_failures)
        stop(p, TC_POOL_TOO_MANY_FAILURES);
    if (tc_deadline_has_passed(job->deadline))
        stop(p, TC_POOL_OUT_OF_TIME);
}

static void supervise(pool *p, const sigset_t *child_signal)
{
    tc_board *board = p->board;
    double started = now_seconds();
    while (p->n_alive) {
        sigtimedwait(child_signal, NULL, &(struct timespec){.tv_nsec = TICK_NANOSECONDS});
        double seconds = now_seconds() - started;
        p->awake_seconds += TC_MIN(seconds - p->seconds, TICK_SECONDS_MAX);
        p->seconds = seconds;
        board->epoch = (uint32_t)(seconds / COMMIT_AGE_SECONDS);

        uint64_t n_judged = 0;
        for (uint32_t i = 0; i < board->n_seats; i++) {
            if (p->watches[i].pid)
                reap(p, i);
            if (p->watches[i].pid)
                enforce_limits(p, &board->seats[i], &p->watches[i]);
            n_judged += board->seats[i].n_judged;
        }
        look_for_reasons_to_stop(p);
        if (p->job->progress)
            p->job->progress(p->job->progress_context, n_judged, board->n_failed, seconds);
    }
}

/* A stop that comes after the last case stops nothing. */
static bool is_all_committed(const tc_board *board)
{
    uint64_t n_committed = 0;
    for (uint32_t i = 0; i < board->n_seats; i++) {
        tc_departure departure = board->seats[i].departure;
        if (departure == TC_LEFT_DONE || departure == TC_LEFT_RETIRED)
            n_committed += board->seats[i].n_judged;
    }
    return n_committed == board->n_cases;
}

tc_pool_end tc_pool_run(const tc_pool_job *job, tc_error *err)
{
    uint64_t n_cases = tc_ordinals_count(job->cases);
    uint32_t n_seats = (uint32_t)TC_MIN(job->n_runners, n_cases);
    if (n_cases == 0)
        return TC_POOL_COMPLETE;
    pool p = {.job = job, .err = err, .watches = calloc(n_seats, sizeof(watch))};
    if (!p.watches) {
        tc_fail_memory(err);
        return TC_POOL_ERROR;
    }
    p.board = tc_board_new(n_cases, n_seats, err);
    if (!p.board) {
        free(p.watches);
        return TC_POOL_ERROR;
    }
    if (job->keeps_order)
        p.board->stretch_cases = 1;

    sigset_t child_signal;
    sigemptyset(&child_signal);
    sigaddset(&child_signal, SIGCHLD);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &child_signal, &p.callers_mask);
    fflush(NULL); /* or each runner would inherit what is buffered */
    for (uint32_t i = 0; i < n_seats && p.end == TC_POOL_COMPLETE; i++)
        start_runner(&p, i);
    supervise(&p, &child_signal);
    sigprocmask(SIG_SETMASK, &p.callers_mask, NULL);

    if (p.end != TC_POOL_ERROR && is_all_committed(p.board))
        p.end = TC_POOL_COMPLETE;
    tc_board_free(p.board);
    free(p.watches);
    return p.end;
}
