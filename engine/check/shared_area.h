/* Races in memory that contexts share, but that an executor keeps outside the tile, such
 * as static variables. The contexts must run one after another: the first load of a byte is then
 * the only one that a later store need be compared with. */
#ifndef TC_CHECK_SHARED_AREA_H
#define TC_CHECK_SHARED_AREA_H

#include "engine/check/context.h"

/* It starts on a word, and lasts for no more than one tile's part of a step. */
typedef struct {
    const char *name; /* "a static variable" */
    size_t size_bytes;
    tc_arena *arena;                     /* running out of memory shows there */
    tc_stamp *first_loads, *last_stores; /* for each byte; NULL before the first of each */
} tc_shared_area;

/* Reports an access to bytes that another context has stored to, a store to bytes that another has
 * loaded, and a store to a word that another has stored to. Its address counts from the area's
 * start, and it must lie inside. */
void tc_shared_area_check(const tc_context *context, tc_shared_area *area, const tc_access *access);

/* Makes the function below tell the truth from the start. False: out of memory. */
bool tc_shared_area_watch_loads(tc_shared_area *area);

/* While nothing has been stored, such a load needs no check. */
static inline bool tc_shared_area_knows_load(const tc_shared_area *area, size_t offset,
                                             size_t size_bytes)
{
    const tc_stamp *loads = area->first_loads;
    return !loads || (loads[offset] && loads[offset + size_bytes - 1]);
}

#endif
