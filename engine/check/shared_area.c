/* Remembers the first load and the last store of each byte of a shared area, and compares later
 * accesses with them. */
#include "engine/check/shared_area.h"

#include "engine/check/fault.h"
#include "engine/check/state.h"

/* An access may start in the area's last byte, and a word may reach past it. */
enum { SPARE_BYTES = 8 };

static bool have_stamps(const tc_shared_area *area, tc_stamp **stamps)
{
    return *stamps || (*stamps = TC_NEW(area->arena, tc_stamp, area->size_bytes + SPARE_BYTES));
}

bool tc_shared_area_watch_loads(tc_shared_area *area)
{
    return have_stamps(area, &area->first_loads);
}

static bool find_rival(const tc_context *context, const tc_stamp *stamps, tc_interval range,
                       tc_rival *rival)
{
    for (uint32_t at = range.start; stamps && at < range.end; at++) {
        const uint32_t age = tc_stamp_age(stamps[at], context->stamp);
        if (stamps[at] && (age || tc_stamp_context(stamps[at]) != context->number)) {
            rival->is_of_other_vertex = age > 0;
            rival->vertex = tc_checker_earlier_vertex(context->checker, age);
            rival->context = tc_stamp_context(stamps[at]);
            rival->site = tc_stamp_site(stamps[at]);
            rival->address = at;
            return true;
        }
    }
    return false;
}

static bool find_race(const tc_context *context, const tc_shared_area *area, tc_interval range,
                      bool is_store, tc_rival *rival)
{
    const tc_interval words = {range.start & ~3u, (uint32_t)tc_round_up(range.end, 4)};
    *rival = (tc_rival){.has_stored = true};
    if (find_rival(context, area->last_stores, range, rival) ||
        (is_store && find_rival(context, area->last_stores, words, rival)))
        return true;
    rival->has_stored = false;
    return is_store && find_rival(context, area->first_loads, range, rival);
}

void tc_shared_area_check(const tc_context *context, tc_shared_area *area, const tc_access *access)
{
    const uint32_t start = (uint32_t)access->address;
    const tc_interval range = {start, start + (uint32_t)access->size_bytes};
    tc_rival rival;
    if (find_race(context, area, range, access->is_store, &rival))
        tc_fault_race_outside(context, access, area->name, rival);
    tc_stamp **stamps = access->is_store ? &area->last_stores : &area->first_loads;
    if (!have_stamps(area, stamps))
        return;
    const tc_stamp own = context->stamp | access->site;
    for (uint32_t at = range.start; at < range.end; at++)
        if (access->is_store || !(*stamps)[at])
            (*stamps)[at] = own;
}
