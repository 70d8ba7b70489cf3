/* The handler only notes which signal came. SIGHUP stays ignored under nohup. */
#include "engine/batch/interrupt.h"

#include "engine/support/common.h"
#include "engine/support/stop.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

static const struct {
    int number;
    const char *name;
} stop_signals[] = {{SIGINT, "SIGINT"}, {SIGTERM, "SIGTERM"}, {SIGHUP, "SIGHUP"}};

static volatile sig_atomic_t arrived;

static void note_signal(int number)
{
    arrived = number;
}

static void set_handler(void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART}, old;
    for (size_t i = 0; i < TC_COUNT(stop_signals); i++) {
        int number = stop_signals[i].number;
        sigaction(number, NULL, &old);
        bool is_under_nohup = number == SIGHUP && old.sa_handler == SIG_IGN;
        if (!is_under_nohup)
            sigaction(number, &action, NULL);
    }
}

void tc_interrupt_catch(void)
{
    set_handler(note_signal);
    tc_stop_watch(&arrived);
}

void tc_interrupt_leave_to(pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(EXIT_FAILURE);
    set_handler(SIG_IGN);
}

const char *tc_interrupted(void)
{
    for (size_t i = 0; arrived && i < TC_COUNT(stop_signals); i++)
        if (stop_signals[i].number == arrived)
            return stop_signals[i].name;
    return NULL;
}
