/* Remembers the last store to each byte of a shared area, and compares later accesses with it. */
#include "engine/check/shared_area.h"

#include "engine/check/fault.h"
#include "engine/check/state.h"

void tc_shared_area_check(const tc_context *context, tc_shared_area *area, const tc_access *access)
{
    if (access->is_store && !area->last_stores)
        area->last_stores = TC_NEW(context->checker->program->arena, tc_stamp, area->size_bytes);
    if (!area->last_stores)
        return;
    /* The vertex is always the same, so its place in the stamp just says that there was a store. */
    const tc_stamp own = tc_stamp_make(1, context->number, access->site);
    tc_stamp rival = 0, *const first = area->last_stores + access->address;
    for (tc_stamp *byte = first; byte < first + access->size_bytes; byte++) {
        if (*byte && tc_stamp_context(*byte) != context->number)
            rival = *byte;
        if (access->is_store)
            *byte = own;
    }
    if (rival)
        tc_fault_race_outside(
            context, access, area->name,
            (tc_rival){.context = tc_stamp_context(rival), .site = tc_stamp_site(rival)});
}
