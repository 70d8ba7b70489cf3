/* Names the variable or the field that an access has left, from the sanitizer's own tables. */
#include "engine/host/overrun.h"

#include "engine/check/access.h"
#include "engine/check/fault.h"
#include "engine/host/launch.h"
#include "engine/host/redzones.h"
#include "engine/host/running.h"
#include "engine/host/stand_in.h"

#include <stdlib.h>

/* The sanitizer's layouts. */
enum { ALLOCA_ZONE_BYTES = 32, FRAME_MAGIC = 0x41b58ab3 };

typedef struct {
    uintptr_t magic;
    const char *variables; /* "COUNT", then "OFFSET SIZE NAME-LENGTH NAME[:LINE]" for each */
} frame_header;

typedef struct {
    uintptr_t start, size_bytes, size_with_zone;
    const char *name;
    uintptr_t unused[4];
} static_variable;

typedef struct unit {
    struct unit *next;
    const static_variable *variables;
    size_t n_variables;
} unit;

static unit *units;

void tc_overrun_guard_statics(const tc_image *image, bool is_on)
{
    for (const unit *it = units; it; it = it->next) {
        if (!tc_extent_holds(tc_image_extent(image), (uintptr_t)it->variables, 1))
            continue;
        for (const static_variable *v = it->variables; v < it->variables + it->n_variables; v++)
            tc_redzones_mark((tc_extent){v->start + v->size_bytes, v->start + v->size_with_zone},
                             is_on ? TC_ZONE_OF_OURS : 0);
    }
}

static void name_place(tc_phrase *place, uintptr_t address, tc_extent variable, const char *kind,
                       const char *name)
{
    const bool is_before = address < variable.start;
    const size_t size_bytes = tc_extent_bytes(variable);
    tc_phrase_add(
        place, "%s of the %s variable '%.*s', which has %zu byte%s",
        tc_name_distance(is_before ? variable.start - address : address - variable.end, is_before)
            .text,
        kind, (int)strcspn(name, ":. "), name, size_bytes, tc_plural(size_bytes));
}

static bool name_static(tc_phrase *place, uintptr_t address)
{
    for (const unit *it = units; it; it = it->next) {
        for (const static_variable *v = it->variables; v < it->variables + it->n_variables; v++) {
            if (address - v->start >= v->size_with_zone)
                continue;
            name_place(place, address, (tc_extent){v->start, v->start + v->size_bytes}, "static",
                       v->name);
            return true;
        }
    }
    return false;
}

/* A frame's variables lie above its first zone, which holds its header. */
__attribute__((no_sanitize_address, noinline)) static const char *find_frame(uintptr_t address,
                                                                             uintptr_t *frame)
{
    const uintptr_t floor = (uintptr_t)__builtin_frame_address(0);
    *frame = address & ~(uintptr_t)(TC_GRAIN_BYTES - 1);
    while (*frame > floor && tc_redzones_mark_at(*frame) != TC_ZONE_BEFORE_FRAME)
        *frame -= TC_GRAIN_BYTES;
    while (tc_redzones_mark_at(*frame - TC_GRAIN_BYTES) == TC_ZONE_BEFORE_FRAME)
        *frame -= TC_GRAIN_BYTES;
    const frame_header *header = (const void *)*frame; /* NOLINT(performance-no-int-to-ptr) */
    return header->magic == FRAME_MAGIC ? header->variables : NULL;
}

static bool name_local(tc_phrase *place, uintptr_t address)
{
    uintptr_t frame, least = UINTPTR_MAX;
    const char *variables = find_frame(address, &frame);
    char *rest;
    for (size_t n = variables ? strtoul(variables, &rest, 10) : 0; n > 0; n--) {
        const uintptr_t start = frame + strtoul(rest, &rest, 10);
        const uintptr_t end = start + strtoul(rest, &rest, 10);
        const size_t name_length = strtoul(rest, &rest, 10);
        const uintptr_t distance = address < start ? start - address : address - end;
        if (distance < least) {
            least = distance;
            *place = (tc_phrase){""};
            name_place(place, address, (tc_extent){start, end}, "local", rest + 1);
        }
        rest += 1 + name_length;
    }
    return least != UINTPTR_MAX;
}

static void report(uintptr_t culprit, size_t size_bytes, bool is_store, const void *caller)
{
    const tc_kind kind = is_store ? TC_OUT_OF_BOUNDS_WRITE : TC_OUT_OF_BOUNDS_READ;
    tc_phrase place = {""};
    const bool is_by_alloca =
        tc_redzones_mark_at(culprit) == TC_ZONE_AROUND_ALLOCA ||
        tc_redzones_mark_at(culprit + TC_GRAIN_BYTES) == TC_ZONE_AROUND_ALLOCA;
    if (is_by_alloca || !(name_static(&place, culprit) || name_local(&place, culprit)))
        tc_phrase_add(&place, "outside a local array");
    /* The checked run may have called it a wild access. */
    tc_fault_withdraw(&tc_host_running.context, &(tc_access){TC_NO_ADDRESS, .is_store = is_store,
                                                             .site = tc_host_site(caller)});
    tc_host_report(kind, caller, "%s %zu byte%s and reaches %s", is_store ? "stores" : "loads",
                   size_bytes, tc_plural(size_bytes), place.text);
    tc_host_running.replay->has_overrun = tc_host_running.replay->has_overrun_array = true;
    /* Nothing else keeps a replay out of the engine's own stack. */
    tc_launch_stop();
}

/* The checked run has judged a stray by where it landed, and may have blamed the wrong field. */
static void follow_stray(uintptr_t start, tc_access access, const void *caller)
{
    tc_host_worker *worker = &tc_host_running;
    const tc_findings *findings = worker->program->findings;
    const tc_viewed_span *left = tc_views_nearest(worker->views, start);
    access.meant =
        left ? tc_checker_window_at(&worker->context, tc_span_address(left->span)) : NULL;
    access.site = tc_host_site(caller);
    if (access.address + (int64_t)access.size_bytes > TC_ADDRESS_END ||
        (!tc_access_blame_stray(&worker->context, &access) &&
         !findings->n_of_kind[access.is_store ? TC_OUT_OF_BOUNDS_WRITE : TC_OUT_OF_BOUNDS_READ]))
        tc_launch_fail("it leaves its fields", caller);
    worker->replay->has_overrun = true;
}

bool tc_overrun_check(uintptr_t start, size_t size_bytes, bool is_store, const void *caller)
{
    const uintptr_t culprit = tc_redzones_find((tc_extent){start, start + size_bytes});
    if (!tc_host_running.replay || culprit == start + size_bytes)
        return true;
    uint32_t address;
    if (tc_views_locate(start, &address))
        follow_stray(start, (tc_access){address, size_bytes, 1, .is_store = is_store}, caller);
    else
        report(culprit, size_bytes, is_store, caller);
    return false;
}

#define REPORT_HOOKS(size, parameters, size_bytes)                    \
    TC_RUNTIME(void, __asan_report_load##size##_noabort, parameters)  \
    {                                                                 \
        tc_overrun_check(start, size_bytes, false, TC_CALLER);        \
    }                                                                 \
    TC_RUNTIME(void, __asan_report_store##size##_noabort, parameters) \
    {                                                                 \
        tc_overrun_check(start, size_bytes, true, TC_CALLER);         \
    }
REPORT_HOOKS(1, (uintptr_t start), 1)
REPORT_HOOKS(2, (uintptr_t start), 2)
REPORT_HOOKS(4, (uintptr_t start), 4)
REPORT_HOOKS(8, (uintptr_t start), 8)
REPORT_HOOKS(16, (uintptr_t start), 16)
REPORT_HOOKS(_n, (uintptr_t start, size_t size_bytes), size_bytes)

TC_RUNTIME(void, __asan_alloca_poison, (uintptr_t start, size_t size_bytes))
{
    const uintptr_t end = start + size_bytes;
    tc_redzones_mark((tc_extent){start - ALLOCA_ZONE_BYTES, start}, TC_ZONE_AROUND_ALLOCA);
    tc_redzones_mark((tc_extent){end, tc_round_up(end, ALLOCA_ZONE_BYTES) + ALLOCA_ZONE_BYTES},
                     TC_ZONE_AROUND_ALLOCA);
}

TC_RUNTIME(void, __asan_allocas_unpoison, (uintptr_t start, uintptr_t end))
{
    if (start)
        tc_redzones_mark((tc_extent){start, end}, 0);
}

TC_RUNTIME(void, __asan_register_globals, (const static_variable *variables, size_t n_variables))
{
    unit *added = malloc(sizeof *added);
    if (!added)
        return;
    *added = (unit){units, variables, n_variables};
    units = added;
}

void tc_overrun_forget(const tc_image *image)
{
    for (unit **link = &units, *it; (it = *link);) {
        if (tc_extent_holds(tc_image_extent(image), (uintptr_t)it->variables, 1)) {
            *link = it->next;
            free(it);
        } else {
            link = &it->next;
        }
    }
}

/* Only a destructor calls it, and those never run. */
TC_RUNTIME(void, __asan_unregister_globals, (void))
{
}

/* The order of C++'s constructors is not checked. */
TC_RUNTIME(void, __asan_before_dynamic_init, (void))
{
}
TC_RUNTIME(void, __asan_after_dynamic_init, (void))
{
}

#define REPORT_NAMES(size) \
    "__asan_report_load" size "_noabort", "__asan_report_store" size "_noabort"
const char *const tc_overrun_names[] = {
    REPORT_NAMES("1"),
    REPORT_NAMES("2"),
    REPORT_NAMES("4"),
    REPORT_NAMES("8"),
    REPORT_NAMES("16"),
    REPORT_NAMES("_n"),
    "__asan_alloca_poison",
    "__asan_allocas_unpoison",
    "__asan_register_globals",
    "__asan_unregister_globals",
    "__asan_before_dynamic_init",
    "__asan_after_dynamic_init",
    NULL,
};
