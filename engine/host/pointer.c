/* Tile memory is the checker's business. Outside the tile, a kernel on the host has its stack, its
 * vertex state, and its constants and static variables; anything else is wild. */
#include "engine/host/pointer.h"

#include "engine/check/access.h"
#include "engine/check/fault.h"
#include "engine/host/fp_traps.h"
#include "engine/host/launch.h"
#include "engine/host/overrun.h"
#include "engine/host/running.h"

static bool is_on_stack(const tc_host_worker *worker, uintptr_t start, size_t size_bytes)
{
    const tc_extent stack = {(uintptr_t)__builtin_frame_address(0), worker->stack_top};
    return tc_extent_holds(stack, start, size_bytes);
}

static bool is_kernels_own(const tc_host_worker *worker, const void *pointer,
                           const tc_access *access)
{
    const uintptr_t start = (uintptr_t)pointer;
    const size_t size_bytes = access->size_bytes;
    if (is_on_stack(worker, start, size_bytes))
        return true;
    if (tc_extent_holds(worker->state, start, size_bytes))
        return !access->is_store || worker->is_state_writable;
    return (!access->is_store && tc_image_holds_constant(worker->image, pointer, size_bytes)) ||
           tc_extent_holds(worker->image->statics, start, size_bytes);
}

/* NULL if only the checker can say. */
static const char *name_wild_place(tc_extent state, uintptr_t start, bool is_store)
{
    if (start < 4096)
        return "through a null pointer";
    if (start < state.start || start > state.end + 64)
        return NULL;
    return start < state.end && is_store
               ? "to its own state struct, which is read-only"
               : "past its state struct, which must match the spec's fields";
}

/* A member that the vertex has stored to is its own scratch, and needs no binding. */
static void watch_unbound(const tc_host_worker *worker, uintptr_t offset, const tc_access *access)
{
    for (size_t i = 0; i < worker->vertex->n_unbound; i++) {
        tc_unbound *member = &worker->vertex->unbound[i];
        if (member->was_stored || offset >= member->offset + member->size_bytes ||
            offset + access->size_bytes <= member->offset)
            continue;
        if (access->is_store && !member->is_fence) {
            member->was_stored = true;
            continue;
        }
        char what[256];
        tc_kind kind = access->is_store ? TC_OUT_OF_BOUNDS_WRITE : TC_OUT_OF_BOUNDS_READ;
        if (member->is_fence) {
            snprintf(what, sizeof what, "%s outside %s", access->is_store ? "writes" : "reads",
                     member->name);
        } else {
            kind = TC_UNINITIALISED_READ;
            snprintf(what, sizeof what,
                     "uses the field '%s', which the spec leaves unbound; add it to 'fields'",
                     member->name);
        }
        tc_fault_report(&worker->context, kind, access->site, TC_NO_ADDRESS, what);
        tc_launch_stop();
    }
}

static void watch_shared(const tc_context *context, tc_shared_area *area, tc_extent extent,
                         uintptr_t start, tc_access access)
{
    access.address = (int64_t)(start - extent.start);
    if (area && area->size_bytes && tc_extent_holds(extent, start, access.size_bytes))
        tc_shared_area_check(context, area, &access);
}

static void check_own(tc_host_worker *worker, uintptr_t start, const tc_access *access)
{
    watch_unbound(worker, start - worker->state.start, access);
    worker->may_have_overrun |= access->is_store && is_on_stack(worker, start, access->size_bytes);
    watch_shared(&worker->context, &worker->shared_state, worker->state, start, *access);
    watch_shared(&worker->context, worker->shared_statics, worker->image->statics, start, *access);
    /* Once a worker has stored to the state, every load of it can race. */
    if (worker->shared_state.last_stores)
        worker->fast_state_bytes = 0;
}

/* A replay's own loads and stores are checked inline, and only the library's come here. */
static void check_replayed(const tc_host_worker *worker, const void *pointer,
                           const tc_access *access, const void *caller)
{
    uint32_t address;
    const uintptr_t start = (uintptr_t)pointer;
    const bool is_in_view =
        tc_views_locate(start, &address) && access->size_bytes <= TC_ADDRESS_END;
    if (!is_in_view && !is_kernels_own(worker, pointer, access))
        tc_launch_fail("it uses a wild pointer", caller);
    if (!worker->replay->is_unchecked &&
        !tc_overrun_check(start, access->size_bytes, access->is_store, caller))
        tc_launch_stop();
}

void tc_pointer_check(const void *pointer, size_t size_bytes, uint32_t align, bool is_store,
                      const void *caller)
{
    tc_host_worker *worker = &tc_host_running;
    if (!worker->program || size_bytes == 0)
        return;
    const uintptr_t start = (uintptr_t)pointer;
    const tc_access access = {
        (int64_t)(start - worker->origin), size_bytes, align, is_store, tc_host_site(caller),
        .advances_pointer = false};
    if (worker->replay) {
        check_replayed(worker, pointer, &access, caller);
        return;
    }
    if (worker->program->traps)
        tc_fp_poll_host(access.site, is_store);
    if (tc_access_check(&worker->context, &access))
        return;
    if (!is_kernels_own(worker, pointer, &access)) {
        /* It may be an overrun of an array, or one that no hook saw may have damaged the pointer.
         */
        worker->may_have_overrun |= !tc_fault_tensor_near(&worker->context, access.address);
        tc_fault_wild(&worker->context, &access, name_wild_place(worker->state, start, is_store));
        tc_launch_stop();
    }
    check_own(worker, start, &access);
}
