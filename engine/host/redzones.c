/* Maps the pages of marks as they are needed, and reads and writes the marks. */
#include "engine/host/redzones.h"

#include <sys/mman.h>

/* The map has no map of its own, so a sanitized tilecheck must not check these functions. Nor may
 * they call memset, which is why the marks are volatile. */
#define TOUCHES_MAP __attribute__((no_sanitize_address, noinline))

enum { MAP_PAGE_BYTES = 64 * 1024, STACK_BYTES = 8 * 1024 * 1024 };
/* The memory whose marks fill a uint64_t. */
enum { BLOCK_BYTES = 8 * TC_GRAIN_BYTES };

static volatile void *mark_of(uintptr_t address)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return (volatile void *)(address / TC_GRAIN_BYTES + TC_REDZONE_MAP);
}

TOUCHES_MAP uint8_t tc_redzones_mark_at(uintptr_t address)
{
    return *(volatile uint8_t *)mark_of(address);
}

TOUCHES_MAP void tc_redzones_mark(tc_extent zone, uint8_t mark)
{
    for (uintptr_t at = zone.start; at < zone.end;) {
        if (at % BLOCK_BYTES == 0 && zone.end - at >= BLOCK_BYTES) {
            *(volatile uint64_t *)mark_of(at) = mark * (UINT64_MAX / UINT8_MAX);
            at += BLOCK_BYTES;
        } else {
            const uint8_t usable = at % TC_GRAIN_BYTES;
            *(volatile uint8_t *)mark_of(at) = mark && usable ? usable : mark;
            at += TC_GRAIN_BYTES - usable;
        }
    }
}

TOUCHES_MAP uintptr_t tc_redzones_find(tc_extent range)
{
    for (uintptr_t at = range.start; at < range.end; at = (at | (TC_GRAIN_BYTES - 1)) + 1) {
        const int8_t mark = *(volatile int8_t *)mark_of(at);
        const uintptr_t zone = at - at % TC_GRAIN_BYTES + (mark > 0 ? (uintptr_t)mark : 0);
        if (mark)
            return TC_MIN(TC_MAX(zone, at), range.end);
    }
    return range.end;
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
        tc_redzones_mark(free_stack(), 0);
}
