/* Finds a race in the marks, and the other party in the stamps. */
#include "engine/check/race.h"

#include "engine/check/doubt.h"
#include "engine/check/fault.h"
#include "engine/check/state.h"

/* Those whose loads, or stores, of one byte race with a context: a bit for each. */
typedef struct {
    uint8_t of_this_vertex, of_earlier_vertices;
} rivals;

static rivals rivals_at(const tc_context *context, uint32_t address, bool have_stored)
{
    const tc_shadow *shadow = context->shadow;
    const uint8_t live = (have_stored ? shadow->writers : shadow->readers)[address];
    const uint8_t past = (have_stored ? shadow->past_writers : shadow->past_readers)[address];
    return (rivals){(uint8_t)(live & context->others),
                    past & TC_MARK_EARLIER_VERTEX ? past & TC_MARK_CONTEXTS : 0};
}

static tc_rival identify(const tc_context *context, uint32_t address, bool has_stored, rivals all)
{
    const tc_shadow *shadow = context->shadow;
    const tc_stamp stamps[] = {
        has_stored ? shadow->last_stores[address / 4] : shadow->first_loads[address / 4],
        has_stored ? shadow->overtaken_stores[address] : shadow->later_loads[address / 4]};
    tc_rival rival = {.address = address, .has_stored = has_stored};
    for (size_t i = 0; i < TC_COUNT(stamps); i++) {
        const uint32_t age = tc_stamp_age(stamps[i], context->stamp);
        rival.context = tc_stamp_context(stamps[i]);
        rival.is_of_other_vertex = age > 0;
        if (age < context->checker->n_vertices &&
            (age ? all.of_earlier_vertices : all.of_this_vertex) >> rival.context & 1) {
            rival.site = tc_stamp_site(stamps[i]);
            rival.vertex = tc_checker_earlier_vertex(context->checker, age);
            return rival;
        }
    }
    /* Three or more contexts share the word, and the stamps are those of other bytes. */
    rival.is_of_other_vertex = !all.of_this_vertex;
    rival.context =
        (uint32_t)__builtin_ctz(all.of_this_vertex ? all.of_this_vertex : all.of_earlier_vertices);
    return rival;
}

static bool report_first(const tc_context *context, const tc_access *access, tc_interval range,
                         bool with_stores)
{
    for (uint32_t at = range.start; at < range.end; at++) {
        const rivals all = rivals_at(context, at, with_stores);
        if (all.of_this_vertex || all.of_earlier_vertices) {
            tc_fault_race(context, access, identify(context, at, with_stores, all));
            return true;
        }
    }
    return false;
}

void tc_race_check(const tc_context *context, const tc_access *access, tc_interval range)
{
    /* A narrow store rewrites its whole word. */
    const uint32_t slack =
        access->is_store ? context->checker->program->device->atomic_store_bytes - 1 : 0;
    tc_interval rewritten = {range.start & ~slack, (range.end + slack) & ~slack};
    rewritten.start += access->cleared_again & 1 ? 4 : 0;
    rewritten.end -= access->cleared_again & 2 ? 4 : 0;
    tc_doubts_record_race(context, access, range);
    if (!report_first(context, access, rewritten, true) && access->is_store)
        report_first(context, access, range, false);
}
