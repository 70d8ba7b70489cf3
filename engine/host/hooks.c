/* Turns a kernel's pointer and return address into a tile address and a site, and tries the
 * checker's fast path. Whatever that declines goes to pointer.c. */
#include "engine/host/hooks.h"

#include "engine/check/fault.h"
#include "engine/check/quick.h"
#include "engine/host/c_state.h"
#include "engine/host/fp_traps.h"
#include "engine/host/launch.h"
#include "engine/host/pointer.h"
#include "engine/host/running.h"
#include "engine/host/stand_in.h"

#include <tilecheck/kernel.h>

/* Only the running kernel's own code calls the sized hooks, so this needs no test of the range. */
TC_ALWAYS_INLINE tc_stamp stamp_of(const void *caller)
{
    return (uintptr_t)caller + tc_host_running.stamp_offset;
}

TC_ALWAYS_INLINE void load(const void *pointer, size_t size, const void *caller)
{
    tc_host_worker *worker = &tc_host_running;
    const uintptr_t address = (uintptr_t)pointer - worker->origin;
    const uintptr_t in_state = (uintptr_t)pointer - worker->state.start;
    if (TC_LIKELY(address < worker->fast_end)) {
        if (TC_LIKELY(tc_quick_load(&worker->context, address, size, stamp_of(caller))))
            return;
    } else if (TC_LIKELY(in_state < worker->fast_state_bytes &&
                         tc_shared_area_knows_load(&worker->shared_state, in_state, size))) {
        return;
    }
    tc_pointer_check(pointer, size, (uint32_t)size, false, caller);
}

TC_ALWAYS_INLINE void store(const void *pointer, size_t size, const void *caller)
{
    tc_host_worker *worker = &tc_host_running;
    const uintptr_t address = (uintptr_t)pointer - worker->origin;
    if (!TC_LIKELY(address < worker->fast_end &&
                   tc_quick_store(&worker->context, address, size, stamp_of(caller))))
        tc_pointer_check(pointer, size, (uint32_t)size, true, caller);
}

/* Aligned, so that the fast path spans as few cache lines as it can. */
#define SIZED_HOOK(access, size)                                             \
    __attribute__((aligned(64))) void tc_##access##size(const void *pointer) \
    {                                                                        \
        access(pointer, size, TC_CALLER);                                    \
    }

SIZED_HOOK(load, 1)
SIZED_HOOK(load, 2)
SIZED_HOOK(load, 4)
SIZED_HOOK(load, 8)
SIZED_HOOK(store, 1)
SIZED_HOOK(store, 2)
SIZED_HOOK(store, 4)
SIZED_HOOK(store, 8)

/* Compilers report two 8-byte members as one 16-byte access, so it need only be 8-byte aligned. */
void tc_load16(const void *pointer)
{
    tc_pointer_check(pointer, 16, 8, false, TC_CALLER);
}

void tc_store16(const void *pointer)
{
    tc_pointer_check(pointer, 16, 8, true, TC_CALLER);
}

void tc_load_range(const void *pointer, size_t size)
{
    tc_pointer_check(pointer, size, 1, false, TC_CALLER);
}

void tc_store_range(const void *pointer, size_t size)
{
    tc_pointer_check(pointer, size, 1, true, TC_CALLER);
}

void tc_ignore(void)
{
}

static void *move(void *dst, const void *src, size_t size, const void *caller)
{
    tc_pointer_check(src, size, 1, false, caller);
    tc_pointer_check(dst, size, 1, true, caller);
    return memmove(dst, src, size);
}

/* Compilers call it to assign a struct to itself, so a range may be copied onto itself. */
void *tc_memcpy(void *dst, const void *src, size_t size)
{
    const uintptr_t distance =
        TC_MAX((uintptr_t)dst, (uintptr_t)src) - TC_MIN((uintptr_t)dst, (uintptr_t)src);
    if (distance && distance < size && !tc_host_repeats(TC_UNDEFINED_BEHAVIOUR, TC_CALLER))
        tc_host_report(TC_UNDEFINED_BEHAVIOUR, TC_CALLER, "%s",
                       tc_fault_name_overlap(size, distance).text);
    return move(dst, src, size, TC_CALLER);
}

void *tc_memmove(void *dst, const void *src, size_t size)
{
    return move(dst, src, size, TC_CALLER);
}

void *tc_memset(void *dst, int byte, size_t size)
{
    tc_pointer_check(dst, size, 1, true, TC_CALLER);
    return memset(dst, byte, size);
}

static tc_fp_mode fp_mode(void)
{
    return tc_host_running.program ? tc_host_running.program->fp_mode : (tc_fp_mode){.nanoo = true};
}

static void require_convertible(tc_conversion how, const void *caller)
{
    if (!tc_convert_is_offered(how))
        tc_launch_fail(TC_CONVERT_REFUSAL, caller);
}

static void convert(void *dst, const void *src, uint32_t n_elems, tc_conversion how,
                    const void *caller)
{
    require_convertible(how, caller);
    const uint32_t from_size = tc_type_size(how.from), to_size = tc_type_size(how.to);
    tc_pointer_check(src, (size_t)n_elems * from_size, from_size, false, caller);
    tc_pointer_check(dst, (size_t)n_elems * to_size, to_size, true, caller);
    uint32_t flags = 0;
    tc_convert_array(dst, src, n_elems, how, fp_mode(), &flags);
    if (flags)
        tc_fp_raise_converting(flags, src, n_elems, how, tc_host_site(caller));
}

static uint64_t convert_in_mode(uint64_t bits, tc_conversion how, tc_fp_mode mode,
                                const void *caller)
{
    require_convertible(how, caller);
    uint32_t flags = 0;
    const uint64_t result = tc_convert_bits(bits, how, mode, &flags);
    if (flags)
        tc_fp_raise_converting(flags, &bits, 1, how, tc_host_site(caller));
    return result;
}

void tc_convert(void *dst, const void *src, uint32_t n_elems, tc_conversion how)
{
    convert(dst, src, n_elems, how, TC_CALLER);
}

uint64_t tc_convert_value(uint64_t bits, tc_conversion how)
{
    return convert_in_mode(bits, how, fp_mode(), TC_CALLER);
}

uint64_t tc_convert_value_nanoo(uint64_t bits, tc_conversion how, int nanoo)
{
    tc_fp_mode mode = fp_mode();
    mode.nanoo = nanoo != 0;
    return convert_in_mode(bits, how, mode, TC_CALLER);
}

unsigned tc_size(const void *member)
{
    const tc_host_worker *worker = &tc_host_running;
    const tc_field *field = worker->program && !worker->code->bind
                                ? tc_c_state_find_pointer(worker->vertex, worker->state, member)
                                : NULL;
    if (!field)
        tc_launch_fail("tc_size takes a pointer just as the state struct has it, such as v->x",
                       TC_CALLER);
    return (unsigned)tc_field_count_items(field);
}

void tc_kernel_fail(const char *why)
{
    tc_launch_fail(why, TC_CALLER);
}
