#include "engine/check/access.h"

#include "engine/check/fault.h"
#include "engine/check/shadow.h"
#include "engine/check/shared_state.h"
#include "engine/host/fp_traps.h"
#include "engine/host/launch.h"

static bool holds(tc_interval interval, int64_t address)
{
    return address >= interval.start && address < interval.end;
}

tc_window *tc_access_nearest_window(int64_t address)
{
    tc_window *nearest = NULL;
    int64_t least = INT64_MAX;
    for (size_t i = 0; i < tc_running.n_windows && least > 0; i++) {
        tc_window *window = &tc_running.windows[i];
        /* Overruns are far more common than underruns, so these count four times as far. */
        const int64_t distance = address < window->bounds.start
                                     ? 4 * (window->bounds.start - address)
                                     : address - window->bounds.end + 1;
        if (distance < least) {
            nearest = window;
            least = distance;
        }
    }
    return nearest;
}

/* Why a byte that the shadow does not permit is a fault; TC_NOTE if it is none. *until is where
 * the same answer ends. */
static tc_kind judge_byte(uint32_t address, bool is_store, uint32_t *until)
{
    tc_kind kind = is_store ? TC_OUT_OF_BOUNDS_WRITE : TC_OUT_OF_BOUNDS_READ;
    *until = UINT32_MAX;
    for (size_t i = 0; i < tc_running.n_windows; i++) {
        const tc_window *window = &tc_running.windows[i];
        if (holds(window->bounds, address)) {
            *until = window->bounds.end;
            return is_store ? TC_INPUT_MODIFIED : TC_UNINITIALISED_READ;
        }
        const uint64_t overread_end = (uint64_t)window->bounds.end + window->field->overread_bytes;
        if (address < window->bounds.start) {
            *until = TC_MIN(*until, window->bounds.start);
        } else if (!is_store && address < overread_end) {
            *until = (uint32_t)TC_MIN(*until, overread_end);
            kind = TC_NOTE;
        }
    }
    return kind;
}

static void report_forbidden_bytes(const tc_access *access, uint32_t start, uint32_t end)
{
    const uint8_t *rights = access->is_store ? tc_shadow.readers : tc_shadow.writers;
    uint32_t reported = TC_KIND_BIT(TC_NOTE);
    for (uint32_t at = start, until; at < end; at = until) {
        until = at + 1;
        if (rights[at] & (access->is_store ? TC_MARK_MAY_STORE : TC_MARK_MAY_LOAD))
            continue;
        const tc_kind kind = judge_byte(at, access->is_store, &until);
        if (!(reported & TC_KIND_BIT(kind)))
            tc_fault_access(kind, access, at);
        reported |= TC_KIND_BIT(kind);
    }
}

static void report_races(const tc_access *access, uint32_t start, uint32_t end)
{
    const uint8_t others = (uint8_t)tc_running.others;
    /* A narrow store rewrites its whole word. */
    const uint32_t slack =
        access->is_store ? tc_running.program->device->atomic_store_bytes - 1 : 0;
    for (uint32_t at = start & ~slack; at < ((end + slack) & ~slack); at++) {
        if (tc_shadow.writers[at] & others) {
            tc_fault_race(access, at, true);
            return;
        }
    }
    for (uint32_t at = start; access->is_store && at < end; at++) {
        if (tc_shadow.readers[at] & others) {
            tc_fault_race(access, at, false);
            return;
        }
    }
}

static bool is_word_of_narrow_output(uint32_t start, uint32_t end)
{
    for (size_t i = 0; start % 4 == 0 && end - start == 4 && i < tc_running.n_windows; i++) {
        const tc_window *window = &tc_running.windows[i];
        if (window->field->role != TC_ROLE_IN && tc_type_size(window->span.tensor->type) < 4 &&
            TC_MAX(start, window->bounds.start) < TC_MIN(end, window->bounds.end))
            return true;
    }
    return false;
}

static void begin_merge(uint32_t address, const void *site)
{
    if (tc_shadow.merging[address / 4])
        return;
    tc_merge *merges = tc_arena_grow(tc_running.program->arena, tc_running.merges,
                                     tc_running.n_merges, sizeof *merges);
    if (!merges)
        return;
    tc_merge merge = {.address = address, .worker = tc_running.worker, .site = site};
    for (uint32_t i = 0; i < 4; i++)
        if (!tc_running.memory->authors[address + i] &&
            !(tc_shadow.writers[address + i] & TC_MARK_WORKERS))
            merge.unwritten |= (uint8_t)(1 << i);
    merges[tc_running.n_merges++] = merge;
    tc_running.merges = merges;
    tc_shadow.merging[address / 4] = 1;
}

void tc_access_settle_merges(size_t first_merge)
{
    for (size_t i = first_merge; i < tc_running.n_merges; i++) {
        const tc_merge *merge = &tc_running.merges[i];
        tc_shadow.merging[merge->address / 4] = 0;
        uint8_t stored = (uint8_t)tc_running.me;
        for (uint32_t at = merge->address; at < merge->address + 4; at++)
            stored &= tc_shadow.writers[at];
        const tc_access load = {merge->address, 4, false, merge->site};
        if (!stored)
            report_forbidden_bytes(&load, merge->address, merge->address + 4);
    }
}

/* Keeps a stray access inside some window's reach, so that it is traced and later cleared. */
static void extend_reach(uint32_t start, uint32_t end)
{
    tc_window *window = tc_access_nearest_window(start);
    window->reach.start = TC_MIN(window->reach.start, start);
    window->reach.end = TC_MAX(window->reach.end, end);
}

static void judge_irregular(const tc_access *access, uint32_t start, uint32_t end,
                            bool is_permitted)
{
    extend_reach(start, end);
    const bool may_merge = is_word_of_narrow_output(start, end);
    if (may_merge && !access->is_store && !is_permitted)
        begin_merge(start, access->site);
    else if (!(may_merge && tc_shadow.merging[start / 4]))
        report_forbidden_bytes(access, start, end);
    report_races(access, start, end);
}

static void check_in_tile(const tc_access *access, uint32_t align)
{
    const uint32_t start = (uint32_t)access->address, end = start + (uint32_t)access->size_bytes;
    const uint8_t me = (uint8_t)tc_running.me, others = (uint8_t)tc_running.others;
    if (start & (align - 1))
        tc_fault_misaligned(access, align);
    if (access->is_store) {
        if (!tc_shadow_allows_store(start, end, others))
            judge_irregular(access, start, end, false);
        tc_shadow_mark_store(start, end, me, access->site);
        tc_running.stores += (end - start + 7) / 8;
    } else {
        if (!tc_shadow_allows_load(start, end, others))
            judge_irregular(access, start, end, tc_shadow_allows_load(start, end, 0));
        tc_shadow_mark_load(start, end, me, others, access->site);
        tc_running.loads += (end - start + 7) / 8;
    }
}

/* Outside the tile, a kernel has its stack, its vertex state, and its constants and statics. */
static bool is_kernels_own(const void *pointer, size_t size_bytes, bool is_store)
{
    const uintptr_t start = (uintptr_t)pointer;
    const tc_extent stack = {(uintptr_t)__builtin_frame_address(0), tc_running.stack_top};
    if (tc_extent_holds(stack, start, size_bytes))
        return true;
    const tc_kernel *kernel = tc_running.vertex->kernel;
    if (tc_extent_holds(tc_running.state, start, size_bytes))
        return !is_store || kernel->bind;
    const tc_image *image = kernel->image ? kernel->image : tc_image_of_built_ins();
    return (!is_store && tc_image_holds_constant(image, pointer, size_bytes)) ||
           tc_extent_holds(image->statics, start, size_bytes);
}

/* A member that the vertex has stored to is its own scratch, and needs no binding. */
static void watch_unbound(uintptr_t offset, size_t size_bytes, bool is_store, const void *site)
{
    for (size_t i = 0; i < tc_running.vertex->n_unbound; i++) {
        tc_unbound *member = &tc_running.vertex->unbound[i];
        if (member->was_stored || offset >= member->offset + member->size_bytes ||
            offset + size_bytes <= member->offset)
            continue;
        char what[256];
        if (member->is_fence) {
            snprintf(what, sizeof what, "%s outside %s", is_store ? "writes" : "reads",
                     member->name);
            tc_fault_other(is_store ? TC_OUT_OF_BOUNDS_WRITE : TC_OUT_OF_BOUNDS_READ, site, -1,
                           what);
            tc_launch_stop();
        }
        member->was_stored = is_store;
        if (is_store)
            continue;
        snprintf(what, sizeof what,
                 "uses the field '%s', which the spec leaves unbound; add it to 'fields'",
                 member->name);
        tc_fault_other(TC_UNINITIALISED_READ, site, -1, what);
        tc_launch_stop();
    }
}

void tc_access_check(const void *pointer, size_t size_bytes, uint32_t align, bool is_store,
                     const void *site)
{
    const tc_program *program = tc_running.program;
    if (!program || size_bytes == 0)
        return;
    if (program->traps)
        tc_fp_poll_host(site, is_store);
    const uintptr_t address = (uintptr_t)pointer - tc_running.origin;
    const tc_access access = {(int64_t)address, size_bytes, is_store, site};
    const tc_extent tile = {program->device->first_address, program->device->end_address};
    if (tc_extent_holds(tile, address, size_bytes) && tc_running.n_windows) {
        check_in_tile(&access, align);
    } else if (!is_kernels_own(pointer, size_bytes, is_store)) {
        tc_fault_wild(&access);
        tc_launch_stop();
    } else {
        watch_unbound((uintptr_t)pointer - tc_running.state.start, size_bytes, is_store, site);
        tc_shared_state_check(pointer, size_bytes, is_store, site);
    }
}
