/* Reads the host's floating-point flags, and with `traps` turns a raised flag into a finding. */
#include "engine/host/fp_traps.h"

#include "engine/check/fault.h"
#include "engine/host/running.h"
#include "engine/numeric/element.h"

#include <fenv.h>

enum { HOST_TRAPS = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW };

static uint32_t raised_flags; /* by the running worker */
static tc_site last_site;     /* of its last access; kept only with traps on */

/* Under `nanoo` an overflow is also invalid, and the overflow is the cause. */
static const char *flag_name(uint32_t flags)
{
    return flags & TC_FP_OVERFLOW  ? "overflow"
           : flags & TC_FP_INVALID ? "an invalid operation"
                                   : "division by zero";
}

static uint32_t take_host_flags(void)
{
    const int raised = fetestexcept(HOST_TRAPS);
    if (raised)
        feclearexcept(HOST_TRAPS);
    return (raised & FE_INVALID ? TC_FP_INVALID : 0u) |
           (raised & FE_DIVBYZERO ? TC_FP_DIVIDE_BY_ZERO : 0u) |
           (raised & FE_OVERFLOW ? TC_FP_OVERFLOW : 0u);
}

void tc_fp_start_worker(void)
{
    take_host_flags();
    raised_flags = 0;
    last_site = TC_NO_SITE;
}

void tc_fp_poll_host(tc_site site, bool is_store)
{
    const tc_context *context = &tc_host_running.context;
    const uint32_t flags = take_host_flags();
    /* The arithmetic lies between two accesses: it feeds a store, or else follows a load. */
    const tc_site nearest = is_store || last_site == TC_NO_SITE ? site : last_site;
    last_site = site;
    raised_flags |= flags;
    if (!flags || !tc_host_running.program->traps ||
        tc_fault_repeat(context, TC_FP_EXCEPTION, nearest, TC_NO_ADDRESS))
        return;
    char what[256];
    snprintf(what, sizeof what, "traps on %s%s", flag_name(flags),
             (flags & (TC_FP_INVALID | TC_FP_OVERFLOW)) == TC_FP_INVALID
                 ? ", such as arithmetic on the signalling NaNs around an input"
                 : "");
    tc_fault_report(context, TC_FP_EXCEPTION, nearest, TC_NO_ADDRESS, what);
}

uint32_t tc_fp_end_worker(void)
{
    tc_fp_poll_host(TC_NO_SITE, false);
    return raised_flags;
}

static uint32_t first_raising(const void *src, uint32_t n_elems, tc_conversion how, uint32_t *flags)
{
    for (uint32_t i = 0; i < n_elems; i++) {
        uint32_t own = 0;
        tc_convert_bits(tc_element_get(how.from, src, i), how, tc_host_running.program->fp_mode,
                        &own);
        if (own) {
            *flags = own;
            return i;
        }
    }
    return 0;
}

void tc_fp_raise_converting(uint32_t flags, const void *src, uint32_t n_elems, tc_conversion how,
                            tc_site site)
{
    raised_flags |= flags;
    if (!tc_host_running.program || !tc_host_running.program->traps)
        return;
    const tc_context *context = &tc_host_running.context;
    const uint32_t index = first_raising(src, n_elems, how, &flags);
    const uintptr_t offset =
        (uintptr_t)src + index * tc_type_size(how.from) - tc_host_running.origin;
    const int64_t address = offset < TC_ADDRESS_END ? (int64_t)offset : TC_NO_ADDRESS;
    if (tc_fault_repeat(context, TC_FP_EXCEPTION, site, address))
        return;
    char what[512];
    snprintf(
        what, sizeof what, "traps on %s, converting %s %s to %s%s%s", flag_name(flags),
        tc_types[how.from].name,
        tc_element_describe(how.from, how.from_metadata, tc_element_get(how.from, src, index)).text,
        tc_types[how.to].name, address < 0 ? "" : ": ",
        address < 0 ? "" : tc_fault_name_element(context, address).text);
    take_host_flags(); /* those of printing the value */
    tc_fault_report(context, TC_FP_EXCEPTION, site, address, what);
}
