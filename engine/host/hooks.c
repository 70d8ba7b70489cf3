/* The fast path: an access that is aligned, permitted and race-free costs a few instructions.
 * Any other goes to access.c. */
#include "engine/host/hooks.h"

#include "engine/check/access.h"
#include "engine/check/shadow.h"
#include "engine/host/fp_traps.h"
#include "engine/host/launch.h"
#include "engine/ipu/running.h"

#include <tilecheck/kernel.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)

tc_running_worker tc_running;

/* Reads and writes the marks of 1, 2, 4 or 8 bytes as one number. */
ALWAYS_INLINE uint64_t get_marks(const uint8_t *marks, size_t size)
{
    return tc_element_get(size == 1   ? TC_UCHAR
                          : size == 2 ? TC_USHORT
                          : size == 4 ? TC_UINT
                                      : TC_ULONGLONG,
                          marks, 0);
}

ALWAYS_INLINE uint64_t low_bytes(uint64_t marks, size_t size)
{
    return marks & (UINT64_MAX >> (64 - 8 * size));
}

ALWAYS_INLINE void note_site(uint32_t *sites, uintptr_t address, size_t size, const void *site)
{
    sites[address / 4] = (uint32_t)(uintptr_t)site;
    if (size == 8)
        sites[address / 4 + 1] = (uint32_t)(uintptr_t)site;
}

ALWAYS_INLINE void load(const void *pointer, size_t size, const void *site)
{
    const uintptr_t address = (uintptr_t)pointer - tc_running.origin;
    if (LIKELY(address < tc_running.fast_end && address % size == 0)) {
        const uint64_t may_load = TC_MARK_MAY_LOAD * TC_EACH_BYTE, others = tc_running.others;
        const uint64_t writers = get_marks(tc_shadow.writers + address, size);
        if (LIKELY(low_bytes((writers ^ may_load) & (others | may_load), size) == 0)) {
            uint64_t readers = get_marks(tc_shadow.readers + address, size);
            if (LIKELY(!(readers & others)))
                note_site(tc_shadow.load_sites, address, size, site);
            readers |= tc_running.me;
            memcpy(tc_shadow.readers + address, &readers, size);
            tc_running.loads++;
            return;
        }
    } else if (LIKELY((uintptr_t)pointer - tc_running.state.start < tc_running.fast_state_bytes)) {
        return;
    }
    tc_access_check(pointer, size, (uint32_t)size, false, site);
}

ALWAYS_INLINE void store(const void *pointer, size_t size, const void *site)
{
    const uintptr_t address = (uintptr_t)pointer - tc_running.origin;
    if (LIKELY(address < tc_running.fast_end && address % size == 0)) {
        const uint64_t may_store = TC_MARK_MAY_STORE * TC_EACH_BYTE, others = tc_running.others;
        const uint64_t readers = get_marks(tc_shadow.readers + address, size);
        uint64_t writers = get_marks(tc_shadow.writers + address, size);
        /* Byte by byte, since a word-wide read after narrow writes would stall. */
        uint64_t word_writers = writers;
        for (size_t step = size; step < 4; step += size)
            word_writers |= get_marks(tc_shadow.writers + (address ^ step), size);
        if (LIKELY((low_bytes((readers ^ may_store) & (others | may_store), size) |
                    (word_writers & others)) == 0)) {
            writers |= tc_running.me | TC_MARK_MAY_LOAD * TC_EACH_BYTE;
            memcpy(tc_shadow.writers + address, &writers, size);
            note_site(tc_shadow.store_sites, address, size, site);
            tc_running.stores++;
            return;
        }
    }
    tc_access_check(pointer, size, (uint32_t)size, true, site);
}

#define SIZED_HOOK(access, size)                \
    void tc_##access##size(const void *pointer) \
    {                                           \
        access(pointer, size, TC_CALLER);       \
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
    tc_access_check(pointer, 16, 8, false, TC_CALLER);
}

void tc_store16(const void *pointer)
{
    tc_access_check(pointer, 16, 8, true, TC_CALLER);
}

void tc_load_range(const void *pointer, size_t size)
{
    tc_access_check(pointer, size, 1, false, TC_CALLER);
}

void tc_store_range(const void *pointer, size_t size)
{
    tc_access_check(pointer, size, 1, true, TC_CALLER);
}

void tc_ignore(void)
{
}

void *tc_memcpy(void *dst, const void *src, size_t size)
{
    tc_access_check(src, size, 1, false, TC_CALLER);
    tc_access_check(dst, size, 1, true, TC_CALLER);
    return memmove(dst, src, size);
}

void *tc_memmove(void *dst, const void *src, size_t size) __attribute__((alias("tc_memcpy")));

void *tc_memset(void *dst, int byte, size_t size)
{
    tc_access_check(dst, size, 1, true, TC_CALLER);
    return memset(dst, byte, size);
}

static tc_fp_mode fp_mode(void)
{
    return tc_running.program ? tc_running.program->fp_mode : (tc_fp_mode){.nanoo = true};
}

static void require_convertible(tc_conversion how, const void *site)
{
    if (how.from >= TC_TYPE_COUNT || how.to >= TC_TYPE_COUNT || tc_type_size(how.from) == 8)
        tc_launch_fail("a conversion needs two element types, and a source of at most 32 bits",
                       site);
}

static void convert(void *dst, const void *src, uint32_t n_elems, tc_conversion how,
                    const void *site)
{
    require_convertible(how, site);
    const uint32_t from_size = tc_type_size(how.from), to_size = tc_type_size(how.to);
    tc_access_check(src, (size_t)n_elems * from_size, from_size, false, site);
    tc_access_check(dst, (size_t)n_elems * to_size, to_size, true, site);
    uint32_t flags = 0;
    tc_convert_array(dst, src, n_elems, how, fp_mode(), &flags);
    if (flags)
        tc_fp_raise_converting(flags, src, n_elems, how, site);
}

static uint64_t convert_in_mode(uint64_t bits, tc_conversion how, tc_fp_mode mode, const void *site)
{
    require_convertible(how, site);
    uint32_t flags = 0;
    const uint64_t result = tc_convert_bits(bits, how, mode, &flags);
    if (flags)
        tc_fp_raise_converting(flags, &bits, 1, how, site);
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

void tc_kernel_fail(const char *why)
{
    tc_launch_fail(why, TC_CALLER);
}
