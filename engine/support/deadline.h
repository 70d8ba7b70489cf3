/* A time by which a wait or a long loop must end. */
#ifndef TC_SUPPORT_DEADLINE_H
#define TC_SUPPORT_DEADLINE_H

#include <stdbool.h>

/* A zeroed one never passes. */
typedef struct {
    double seconds;
} tc_deadline;

tc_deadline tc_deadline_after(double seconds); /* 0: never */
bool tc_deadline_has_passed(tc_deadline deadline);

#endif
