/* Maps and marks the red zones, and names the variable that an access has left. */
#include "engine/host/redzones.h"

#include "engine/host/launch.h"
#include "engine/host/running.h"
#include "engine/host/stand_in.h"

#include <stdlib.h>
#include <sys/mman.h>

/* The map has no map of its own, so a sanitized tilecheck must not check these functions. */
#define TOUCHES_MAP __attribute__((no_sanitize_address, noinline)) static

enum {
    GRAIN_BYTES = 8,
    MAP_PAGE_BYTES = 64 * 1024,
    STACK_BYTES = 8 * 1024 * 1024,
    /* The sanitizer's marks and layouts. A mark from 1 to 7 counts the grain's usable bytes. */
    BEFORE_FRAME = 0xf1,
    AFTER_STATIC = 0xf9,
    AROUND_ALLOCA = 0xca,
    ALLOCA_ZONE_BYTES = 32,
    FRAME_MAGIC = 0x41b58ab3,
};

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

static volatile uint8_t *mark_of(uintptr_t address)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return (volatile uint8_t *)(address / GRAIN_BYTES + TC_REDZONE_MAP);
}

TOUCHES_MAP uint8_t read_mark(uintptr_t address)
{
    return *mark_of(address);
}

/* `zone` ends on a grain, but may start inside one. */
TOUCHES_MAP void write_marks(tc_extent zone, uint8_t mark)
{
    for (uintptr_t at = zone.start; at < zone.end; at = (at | (GRAIN_BYTES - 1)) + 1) {
        const uint8_t wanted = mark && at % GRAIN_BYTES ? at % GRAIN_BYTES : mark;
        if (*mark_of(at) != wanted)
            *mark_of(at) = wanted;
    }
}

static bool cover_page(uintptr_t page)
{
    static uintptr_t covered[1024];
    uintptr_t *known = &covered[page % TC_COUNT(covered)];
    if (*known == page)
        return true;
    void *wanted = (void *)(page * MAP_PAGE_BYTES); /* NOLINT(performance-no-int-to-ptr) */
    void *given = mmap(wanted, MAP_PAGE_BYTES, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (given == MAP_FAILED)
        return false;
    /* Then that part of the map is there already. */
    if (given != wanted)
        munmap(given, MAP_PAGE_BYTES);
    *known = page;
    return true;
}

bool tc_redzones_cover(tc_extent extent)
{
    const uintptr_t last = (uintptr_t)mark_of(extent.end) / MAP_PAGE_BYTES;
    for (uintptr_t page = (uintptr_t)mark_of(extent.start) / MAP_PAGE_BYTES; page <= last; page++)
        if (!cover_page(page))
            return false;
    return true;
}

static tc_extent free_stack(void)
{
    const uintptr_t top = (uintptr_t)__builtin_frame_address(0);
    return (tc_extent){top - STACK_BYTES, top};
}

bool tc_redzones_cover_stack(void)
{
    return tc_redzones_cover(free_stack());
}

void tc_redzones_clear_stack(void)
{
    if (tc_redzones_cover_stack())
        write_marks(free_stack(), 0);
}

void tc_redzones_guard_statics(const tc_image *image, bool is_on)
{
    for (const unit *it = units; it; it = it->next) {
        if (!tc_extent_holds(tc_image_extent(image), (uintptr_t)it->variables, 1))
            continue;
        for (const static_variable *v = it->variables; v < it->variables + it->n_variables; v++)
            write_marks((tc_extent){v->start + v->size_bytes, v->start + v->size_with_zone},
                        is_on ? AFTER_STATIC : 0);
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
TOUCHES_MAP const char *find_frame(uintptr_t address, uintptr_t *frame)
{
    const uintptr_t floor = free_stack().end;
    *frame = address & ~(uintptr_t)(GRAIN_BYTES - 1);
    while (*frame > floor && read_mark(*frame) != BEFORE_FRAME)
        *frame -= GRAIN_BYTES;
    while (read_mark(*frame - GRAIN_BYTES) == BEFORE_FRAME)
        *frame -= GRAIN_BYTES;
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
        read_mark(culprit) == AROUND_ALLOCA || read_mark(culprit + GRAIN_BYTES) == AROUND_ALLOCA;
    if (is_by_alloca || !(name_static(&place, culprit) || name_local(&place, culprit)))
        tc_phrase_add(&place, "outside a local array");
    tc_host_report(kind, caller, "%s %zu byte%s and reaches %s", is_store ? "stores" : "loads",
                   size_bytes, tc_plural(size_bytes), place.text);
    tc_host_running.replay->has_overrun = true;
    /* Nothing else keeps a replay out of the engine's own stack. */
    tc_launch_stop();
}

void tc_redzones_check(uintptr_t start, size_t size_bytes, bool is_store, const void *caller)
{
    for (uintptr_t at = start; tc_host_running.replay && at < start + size_bytes; at++) {
        const int8_t mark = (int8_t)read_mark(at);
        if (mark && (int)(at % GRAIN_BYTES) >= mark)
            report(at, size_bytes, is_store, caller);
    }
}

#define REPORT_HOOKS(size, parameters, size_bytes)                    \
    TC_RUNTIME(void, __asan_report_load##size##_noabort, parameters)  \
    {                                                                 \
        tc_redzones_check(start, size_bytes, false, TC_CALLER);       \
    }                                                                 \
    TC_RUNTIME(void, __asan_report_store##size##_noabort, parameters) \
    {                                                                 \
        tc_redzones_check(start, size_bytes, true, TC_CALLER);        \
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
    write_marks((tc_extent){start - ALLOCA_ZONE_BYTES, start}, AROUND_ALLOCA);
    write_marks((tc_extent){end, tc_round_up(end, ALLOCA_ZONE_BYTES) + ALLOCA_ZONE_BYTES},
                AROUND_ALLOCA);
}

TC_RUNTIME(void, __asan_allocas_unpoison, (uintptr_t start, uintptr_t end))
{
    if (start)
        write_marks((tc_extent){start, end}, 0);
}

/* The first of a library's constructors calls this, and the others may touch its memory. */
TC_RUNTIME(void, __asan_register_globals, (const static_variable *variables, size_t n_variables))
{
    const tc_image image = tc_image_find(TC_CALLER);
    unit *added = tc_redzones_cover(tc_image_extent(&image)) ? malloc(sizeof *added) : NULL;
    if (!added)
        return;
    *added = (unit){units, variables, n_variables};
    units = added;
}

TC_RUNTIME(void, __asan_unregister_globals, (const static_variable *variables))
{
    unit **link = &units;
    while (*link && (*link)->variables != variables)
        link = &(*link)->next;
    unit *removed = *link;
    if (removed)
        *link = removed->next;
    free(removed);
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
const char *const tc_redzones_names[] = {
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
