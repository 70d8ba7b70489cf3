/* The builds of replay.h are compiled with the kernel address sanitizer, which puts a red zone
 * around each local and static array. Its inline checks look up one byte of a map for every 8 bytes
 * of memory. This module keeps that map, and is all the runtime that such code has. */
#ifndef TC_HOST_REDZONES_H
#define TC_HOST_REDZONES_H

#include "engine/host/image.h"

/* The map's byte for address a is at (a >> 3) + this. It is the address sanitizer's own offset, so
 * that a tilecheck which is built with that sanitizer shares its map. */
#ifdef __aarch64__
#define TC_REDZONE_MAP UINT64_C(0x1000000000)
#else
#define TC_REDZONE_MAP UINT64_C(0x7fff8000)
#endif

/* The sanitizer's functions that this module stands in for; the list ends with NULL. */
extern const char *const tc_redzones_names[];

/* Such code may touch only memory that is covered; elsewhere it crashes. False: out of memory. */
bool tc_redzones_cover(tc_extent extent);
/* Covers the stack below the caller. A library's constructors need that, as its kernels do. */
bool tc_redzones_cover_stack(void);
/* Removes the zones that a kernel left on the stack, because it was left by a jump. */
void tc_redzones_clear_stack(void);
/* Puts zones around a library's static variables, or takes them away so that they can be copied. */
void tc_redzones_guard_statics(const tc_image *image, bool is_on);
/* If an access to covered memory touches a zone, reports it and stops the replay. */
void tc_redzones_check(uintptr_t start, size_t size_bytes, bool is_store, const void *caller);

#endif
