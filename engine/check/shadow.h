/* What the current compute set has done to each byte of the tile that is running. Tiles run one
 * after another and hooks get no context, so there is one shadow, indexed by tile address.
 *
 * A mark holds a bit for each worker that read (or wrote) the byte. The running vertex's rights
 * share those bytes, so that one comparison shows an access to be both permitted and race-free. */
#ifndef TC_CHECK_SHADOW_H
#define TC_CHECK_SHADOW_H

#include "engine/ipu/device.h"

enum {
    TC_MARK_WORKERS = 0x3f,
    TC_MARK_EARLIER_VERTEX = 0x40, /* vertices are unordered even on one worker */
    TC_MARK_MAY_STORE = 0x80,      /* in `readers`, which a store has to look at anyway */
    TC_MARK_MAY_LOAD = 0x80,       /* in `writers`: inside a field, and written */
};

/* Spreads a mark over the bytes of a word. */
#define TC_EACH_BYTE UINT64_C(0x0101010101010101)

/* The odd sizes keep one address's entries in different cache sets. */
typedef struct {
    _Alignas(64) uint8_t readers[TC_ADDRESS_END + 576];
    uint8_t writers[TC_ADDRESS_END + 576];
    /* The low half of a return address, for each word; valid where its marks say so. */
    uint32_t load_sites[TC_ADDRESS_END / 4 + 144];
    uint32_t store_sites[TC_ADDRESS_END / 4 + 144];
    uint8_t merging[TC_ADDRESS_END / 4]; /* the running worker has loaded this word to merge */
} tc_shadow_memory;
extern __attribute__((visibility("hidden"))) tc_shadow_memory tc_shadow;

/* Ranges are start .. end - 1. `me` is the worker's bit, and `others` the marks that race with it.
 */
void tc_shadow_grant(uint32_t start, uint32_t end, const uint8_t *authors, bool may_store);
/* Ends a vertex that others will follow. */
void tc_shadow_retire(uint32_t start, uint32_t end);
void tc_shadow_clear(uint32_t start, uint32_t end);

bool tc_shadow_allows_load(uint32_t start, uint32_t end, uint8_t others);
bool tc_shadow_allows_store(uint32_t start, uint32_t end, uint8_t others);
void tc_shadow_mark_load(uint32_t start, uint32_t end, uint8_t me, uint8_t others,
                         const void *site);
void tc_shadow_mark_store(uint32_t start, uint32_t end, uint8_t me, const void *site);

/* The end of the run of equal marks that begins at `start`. */
uint32_t tc_shadow_run_end(const uint8_t *marks, uint32_t start, uint32_t end);

/* A whole return address from its low half and any address of the same library. */
const void *tc_shadow_site(uint32_t low_half, uintptr_t nearby);

#endif
