/* The builds of replay.h are compiled with the kernel address sanitizer, which puts a red zone
 * around each local and static array. Its inline checks look up a mark for every grain of memory in
 * a map. This module keeps that map, and overrun.h hears of the accesses that meet a zone. */
#ifndef TC_HOST_REDZONES_H
#define TC_HOST_REDZONES_H

#include "engine/host/image.h"

/* The mark for address a is at a / TC_GRAIN_BYTES + this. It is the address sanitizer's own offset,
 * so that a tilecheck which is built with that sanitizer shares its map. */
#ifdef __aarch64__
#define TC_REDZONE_MAP UINT64_C(0x1000000000)
#else
#define TC_REDZONE_MAP UINT64_C(0x7fff8000)
#endif

/* A mark of 0 allows the whole grain, and one from 1 to 7 that many bytes of it. */
enum {
    TC_GRAIN_BYTES = 8,
    TC_ZONE_BEFORE_FRAME = 0xf1,
    TC_ZONE_AROUND_ALLOCA = 0xca,
    TC_ZONE_OF_OURS = 0xf7,
};

/* Such code may touch only memory that is covered; elsewhere it crashes. False: out of memory. */
bool tc_redzones_cover(tc_extent extent);
/* Covers the stack below the caller. A library's constructors need that, as its kernels do. */
bool tc_redzones_cover_stack(void);
/* Removes the zones that a kernel left on the stack, because it was left by a jump. */
void tc_redzones_clear_stack(void);

/* These are for covered memory. A zone ends on a grain, but may start inside one. */
void tc_redzones_mark(tc_extent zone, uint8_t mark);
uint8_t tc_redzones_mark_at(uintptr_t address);
/* The first byte of a range that lies in a zone, or else its end. */
uintptr_t tc_redzones_find(tc_extent range);

#endif
