/* Polls, because the handlers restart the system calls that they interrupt. */
#include "engine/support/stop.h"

#include <poll.h>

static const volatile sig_atomic_t *watched;

void tc_stop_watch(const volatile sig_atomic_t *flag)
{
    watched = flag;
}

bool tc_stop_is_asked(void)
{
    return watched && *watched;
}

bool tc_stop_await_input(int fd)
{
    while (poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, TC_STOP_WATCH_MILLISECONDS) <= 0)
        if (tc_stop_is_asked())
            return false;
    return true;
}
