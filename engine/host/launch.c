/* Catches a kernel's signals, and leaves it by a long jump. */
#include "engine/host/launch.h"

#include "engine/host/running.h"
#include "engine/host/source_line.h"
#include "engine/model/alarm.h"

#include <execinfo.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>

enum { POISONED_STACK_WORDS = 4096, BACKTRACE_DEPTH = 16 };

static const struct {
    int number;
    const char *what, *usual_cause;
} signals[] = {
    {SIGSEGV, "crashes with SIGSEGV",
     "a stack overflow, or a 16-byte vector that is not aligned to 16 bytes"},
    {SIGBUS, "crashes with SIGBUS", NULL},
    {SIGILL, "hits a trap (SIGILL)", "__builtin_trap"},
    {SIGTRAP, "hits a trap (SIGTRAP)", "__builtin_trap"},
    {SIGFPE, "crashes with SIGFPE", NULL},
    {SIGABRT, "aborts (SIGABRT)", NULL},
    {SIGALRM, "is still running when the case's time is up", NULL},
};

static struct sigaction earlier_actions[TC_COUNT(signals)];
static sigjmp_buf way_out;
static volatile sig_atomic_t in_kernel, alarm_is_held, alarm_waits, caught = -1;
static const void *volatile caught_site;

static bool is_users_code(const void *address)
{
    const tc_image *image = tc_host_running.code->image;
    return image && tc_image_holds_constant(image, address, 1);
}

/* The kernel's innermost frame, as a return address. A timeout mostly strikes inside a hook. */
static const void *find_interrupted_site(const void *signal_return)
{
    void *frames[BACKTRACE_DEPTH];
    const int n_frames = backtrace(frames, BACKTRACE_DEPTH);
    for (int i = 1; i < n_frames; i++)
        if (is_users_code(frames[i]))
            return (const char *)frames[i] + (frames[i - 1] == signal_return);
    return NULL;
}

static void on_signal(int number)
{
    int row = 0;
    while (signals[row].number != number)
        row++;
    if (number == SIGALRM && (!in_kernel || alarm_is_held)) {
        alarm_waits = in_kernel;
        tc_alarm_has_rung = 1;
        return;
    }
    if (!in_kernel) {
        sigaction(number, &earlier_actions[row], NULL);
        raise(number);
        return;
    }
    /* Walking a smashed stack can fault and come here again. */
    if (caught < 0) {
        caught = row;
        caught_site = find_interrupted_site(__builtin_return_address(0));
    }
    siglongjmp(way_out, TC_LAUNCH_SIGNALLED);
}

void tc_launch_prepare(void)
{
    static _Alignas(16) char handler_stack[256 * 1024];
    static bool is_prepared;
    if (is_prepared)
        return;
    is_prepared = true;
    stack_t present;
    if (sigaltstack(NULL, &present) == 0 && (present.ss_flags & SS_DISABLE))
        sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
    struct sigaction action = {.sa_flags = SA_ONSTACK | SA_NODEFER | SA_RESTART};
    action.sa_handler = on_signal;
    for (size_t i = 0; i < TC_COUNT(signals); i++)
        sigaction(signals[i].number, &action, &earlier_actions[i]);
}

static tc_source find_line(const void *image, uint32_t offset, bool may_guess)
{
    /* A timeout must not jump out of the look-up's bookkeeping. */
    tc_launch_hold_alarm(true);
    const tc_source source = tc_source_line_find(image, offset, may_guess);
    tc_launch_hold_alarm(false);
    return source;
}

bool tc_launch_enter(const tc_host_code *code, tc_checker *checker)
{
    const tc_image *image = code->image ? code->image : tc_image_of_built_ins();
    tc_host_running.code = code;
    tc_host_running.image = image;
    tc_host_running.first_site = tc_checker_add_code(
        checker, (tc_line_map){image, (uint32_t)tc_extent_bytes(image->whole), find_line, NULL});
    return tc_host_running.first_site != TC_NO_SITE;
}

/* An uninitialised local then holds a signalling NaN, or a wild pointer, in every run alike. */
__attribute__((noinline, no_sanitize_address)) static void poison_stack(void)
{
    uint32_t words[POISONED_STACK_WORDS];
    for (size_t i = 0; i < POISONED_STACK_WORDS; i++)
        words[i] = 0x7fa57da5;
    __asm__ volatile("" : : "r"(words) : "memory");
}

/* It leaves by a jump, which restores our registers even if the kernel overran its own frame. */
__attribute__((noinline, noreturn, no_sanitize_address)) static void call_kernel(void)
{
    tc_host_worker *worker = &tc_host_running;
    const uint32_t n_workers = worker->vertex->n_workers;
    worker->stack_top = (uintptr_t)__builtin_frame_address(0);
    if (worker->vertex->kernel->is_users)
        poison_stack();
    in_kernel = 1;
    worker->code->entry(tc_extent_pointer(worker->state),
                        n_workers > 1 ? worker->context.number : 0, n_workers);
    siglongjmp(way_out, TC_LAUNCH_RETURNED);
}

static void report_stop(tc_kind kind, const void *caller, const char *what)
{
    tc_replay_report *replay = tc_host_running.replay;
    if (!replay) {
        tc_host_report(
            kind, caller, "%s%s",
            tc_host_running.is_constructing
                ? "never starts, because a constructor or static initialiser of its source "
                : "",
            what);
        return;
    }
    replay->stop_kind = kind;
    replay->stop_site = tc_host_site(caller);
    tc_phrase_add(&replay->stop, "%s", what);
}

static void report_signal(void)
{
    in_kernel = 0;
    tc_phrase what = {""};
    tc_phrase_add(&what, "%s", signals[caught].what);
    /* A replay knows the cause better, and no hook rules out the other causes for a constructor. */
    if (signals[caught].usual_cause && !tc_host_running.replay && !tc_host_running.is_constructing)
        tc_phrase_add(&what, "; the usual cause is %s", signals[caught].usual_cause);
    report_stop(signals[caught].number == SIGALRM ? TC_TIMEOUT : TC_CRASH, caught_site, what.text);
    caught = -1;
    caught_site = NULL;
}

static tc_launch_end leave(tc_launch_end end)
{
    in_kernel = alarm_waits = 0;
    return end;
}

tc_launch_end tc_launch_worker(void)
{
    switch (sigsetjmp(way_out, 0)) {
    case 0:
        call_kernel();
    case TC_LAUNCH_RETURNED:
        return leave(TC_LAUNCH_RETURNED);
    case TC_LAUNCH_SIGNALLED:
        report_signal();
        return leave(TC_LAUNCH_SIGNALLED);
    default:
        return leave(TC_LAUNCH_STOPPED);
    }
}

void tc_launch_stop(void)
{
    siglongjmp(way_out, TC_LAUNCH_STOPPED);
}

void tc_launch_fail(const char *why, const void *caller)
{
    if (!in_kernel) {
        fprintf(stderr, "tilecheck: a kernel failed outside a case: %s\n", why);
        abort();
    }
    char what[1024];
    snprintf(what, sizeof what, "stops: %s", why);
    report_stop(TC_CRASH, caller, what);
    tc_launch_stop();
}

void tc_launch_hold_alarm(bool is_held)
{
    alarm_is_held = is_held;
    if (!is_held && alarm_waits && in_kernel)
        raise(SIGALRM);
}
