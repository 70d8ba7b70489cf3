/* Holds the one global that joins a kernel's hooks to the checker. */
#include "engine/host/running.h"

#include "engine/check/checker.h"
#include "engine/check/fault.h"
#include "engine/host/launch.h"
#include "engine/host/source_line.h"

tc_host_worker tc_host_running;

static tc_source find_line(const void *image, uint32_t offset, bool may_guess)
{
    /* A timeout must not jump out of the look-up's bookkeeping. */
    tc_launch_hold_alarm(true);
    const tc_source source = tc_source_line_find(image, offset, may_guess);
    tc_launch_hold_alarm(false);
    return source;
}

bool tc_host_enter(const tc_host_code *code, tc_checker *checker)
{
    const tc_image *image = code->image ? code->image : tc_image_of_built_ins();
    tc_host_running.code = code;
    tc_host_running.image = image;
    tc_host_running.first_site = tc_checker_add_code(
        checker, (tc_line_map){image, (uint32_t)tc_extent_bytes(image->whole), find_line, NULL});
    return tc_host_running.first_site != TC_NO_SITE;
}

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
