#include "engine/check/shared_state.h"

#include "engine/check/fault.h"
#include "engine/check/shadow.h"

typedef struct {
    uint32_t site;  /* its low half */
    uint8_t worker; /* plus 1; 0: nobody has stored here */
} last_store;

enum { STATE, STATICS, N_AREAS };
static const char *const area_names[N_AREAS] = {"the vertex's state", "a static variable"};
static last_store *last_stores[N_AREAS]; /* for each byte; NULL before the first store */

void tc_shared_state_reset(void)
{
    last_stores[STATE] = last_stores[STATICS] = NULL;
}

static void check_area(int area, tc_extent extent, uintptr_t start, size_t size_bytes,
                       bool is_store, const void *site)
{
    if (!tc_extent_holds(extent, start, size_bytes))
        return;
    if (is_store && !last_stores[area]) {
        last_stores[area] =
            TC_NEW(tc_running.program->arena, last_store, extent.end - extent.start);
        if (area == STATE)
            tc_running.fast_state_bytes = 0;
    }
    if (!last_stores[area])
        return;
    const last_store own = {(uint32_t)(uintptr_t)site, (uint8_t)(tc_running.worker + 1)};
    last_store rival = {0}, *const first = last_stores[area] + (start - extent.start);
    for (last_store *byte = first; byte < first + size_bytes; byte++) {
        if (byte->worker && byte->worker != own.worker)
            rival = *byte;
        if (is_store)
            *byte = own;
    }
    if (rival.worker)
        tc_fault_race_outside(area_names[area], is_store, site, rival.worker - 1u,
                              tc_shadow_site(rival.site, (uintptr_t)site));
}

void tc_shared_state_check(const void *pointer, size_t size_bytes, bool is_store, const void *site)
{
    const tc_vertex *vertex = tc_running.vertex;
    if (vertex->n_workers <= 1 || !vertex->kernel->image)
        return;
    check_area(STATE, tc_running.state, (uintptr_t)pointer, size_bytes, is_store, site);
    check_area(STATICS, vertex->kernel->image->statics, (uintptr_t)pointer, size_bytes, is_store,
               site);
}
