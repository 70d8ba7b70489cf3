/* Reads the coarse clock, which is cheap enough to read for every case. */
#include "engine/support/deadline.h"

#include <time.h>

static double coarse_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

tc_deadline tc_deadline_after(double seconds)
{
    return (tc_deadline){seconds > 0 ? coarse_seconds() + seconds : 0};
}

bool tc_deadline_has_passed(tc_deadline deadline)
{
    return deadline.seconds > 0 && coarse_seconds() >= deadline.seconds;
}
