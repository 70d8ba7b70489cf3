/* Races in memory that a vertex's contexts share, but that an executor keeps outside the tile, such
 * as static variables. An area has no shadow until somebody stores there, so a load is compared
 * only with the stores that came before it. */
#ifndef TC_CHECK_SHARED_AREA_H
#define TC_CHECK_SHARED_AREA_H

#include "engine/check/context.h"

/* It lasts for one vertex. */
typedef struct {
    const char *name; /* "a static variable" */
    size_t size_bytes;
    tc_stamp *last_stores; /* for each byte; NULL before the first store */
} tc_shared_area;

/* Reports an access to bytes that another context has stored to. Its address counts from the
 * area's start, and it must lie inside. */
void tc_shared_area_check(const tc_context *context, tc_shared_area *area, const tc_access *access);

#endif
