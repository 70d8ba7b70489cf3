/* Holds the one global that joins a kernel's hooks to the checker. */
#include "engine/host/running.h"

#include "engine/check/fault.h"

tc_host_worker tc_host_running;

tc_site tc_host_site(const void *address)
{
    const tc_image *image = tc_host_running.image;
    return image && tc_extent_holds(image->whole, (uintptr_t)address, 1)
               ? tc_host_running.first_site + (uint32_t)((uintptr_t)address - image->whole.start)
               : TC_NO_SITE;
}

bool tc_host_repeats(tc_kind kind, const void *caller)
{
    return !tc_host_running.program || tc_host_running.replay ||
           tc_fault_repeat(&tc_host_running.context, kind, tc_host_site(caller), TC_NO_ADDRESS);
}

void tc_host_report(tc_kind kind, const void *caller, const char *fmt, ...)
{
    char what[1024];
    va_list args;
    va_start(args, fmt);
    vsnprintf(what, sizeof what, fmt, args);
    va_end(args);
    tc_fault_report(&tc_host_running.context, kind, tc_host_site(caller), TC_NO_ADDRESS, what);
}
