/* What the current compute set has done to each byte of one tile, indexed by tile address.
 *
 * A mark is a byte with a bit for each context (six workers and the supervisor) that read, or
 * wrote, a byte of memory. Live marks are those of the running vertex that can still race. When a
 * vertex ends, or a context's accesses are ordered before all later ones, its marks become past.
 *
 * Marks say whether there is a race. Stamps say with whom: the vertex, context and site of a few
 * accesses to each word. Stamps are never cleared, so one counts only if the marks agree with it.
 */
#ifndef TC_CHECK_SHADOW_H
#define TC_CHECK_SHADOW_H

#include "engine/check/site.h"
#include "engine/ipu/memory.h"

enum {
    TC_MARK_CONTEXTS = (1 << TC_CONTEXTS_MAX) - 1,
    /* Live marks also cache the vertex's rights, so that one comparison shows an access to be both
     * permitted and free of races. Without its right, an access is judged the slow way. */
    TC_MARK_MAY_STORE = 0x80, /* in `readers`, which a store has to look at anyway */
    TC_MARK_MAY_LOAD = 0x80,  /* in `writers` */
    /* In past marks: vertices of one compute set are unordered, even on one worker. */
    TC_MARK_EARLIER_VERTEX = 0x80,
};

/* Spreads a mark over the bytes of a word. */
#define TC_EACH_BYTE UINT64_C(0x0101010101010101)

typedef uint64_t tc_stamp;
enum { TC_STAMP_VERTEX_BITS = 29 };

/* `vertex` counts the vertices that the checker has seen, and wraps. */
static inline tc_stamp tc_stamp_make(uint32_t vertex, uint32_t context, tc_site site)
{
    return (uint64_t)vertex << 35 | (uint64_t)context << 32 | site;
}

static inline uint32_t tc_stamp_context(tc_stamp stamp)
{
    return (uint32_t)(stamp >> 32) & 7;
}

static inline tc_site tc_stamp_site(tc_stamp stamp)
{
    return (tc_site)stamp;
}

/* How many vertices before `now`'s the stamp was made. */
static inline uint32_t tc_stamp_age(tc_stamp stamp, tc_stamp now)
{
    return (uint32_t)((now >> 35) - (stamp >> 35)) & ((1u << TC_STAMP_VERTEX_BITS) - 1);
}

static inline tc_interval tc_whole_words(tc_interval range)
{
    return (tc_interval){range.start & ~3u, (range.end + 3) & ~3u};
}

enum { TC_TILE_WORDS = TC_ADDRESS_END / 4 };

/* Only touched pages take host memory. The odd sizes keep one address's entries in different cache
 * sets. */
typedef struct {
    uint8_t readers[TC_ADDRESS_END + 576], writers[TC_ADDRESS_END + 576];
    tc_stamp first_loads[TC_TILE_WORDS + 72]; /* the latest by the first context to load the word */
    tc_stamp last_stores[TC_TILE_WORDS + 72];

    /* The rest is touched only where contexts or vertices meet. */
    tc_stamp later_loads[TC_TILE_WORDS + 72];  /* the first by the latest other context */
    tc_stamp overtaken_stores[TC_ADDRESS_END]; /* for each byte: what `last_stores` held before */
    uint8_t past_readers[TC_ADDRESS_END + 576], past_writers[TC_ADDRESS_END + 576];
    uint64_t store_cycles[TC_TILE_WORDS]; /* of `last_stores`; an executor with a clock sets them */
    uint8_t merging[TC_TILE_WORDS]; /* the contexts that have loaded the word to merge into it */
    uint8_t raced_readers[TC_ADDRESS_END]; /* kept from one run to the next; see doubt.h */
} tc_shadow;

tc_shadow *tc_shadow_new(void); /* NULL: out of memory */
void tc_shadow_free(tc_shadow *shadow);

/* Caches the rights to a field: loads of written bytes, and perhaps stores. */
void tc_shadow_grant(tc_shadow *shadow, tc_interval range, const uint8_t *authors, bool may_store);
/* Takes those rights back wherever an earlier vertex's access could matter. */
void tc_shadow_withhold(tc_shadow *shadow, tc_interval range, bool may_store);
/* Makes some contexts' live marks past ones, which race with nothing in this vertex. */
void tc_shadow_settle(tc_shadow *shadow, tc_interval range, uint8_t contexts);
/* Ends a vertex that others will follow. */
void tc_shadow_retire(tc_shadow *shadow, tc_interval range);
/* Moves the past marks back among the live ones, which then show the whole compute set. */
void tc_shadow_gather(tc_shadow *shadow, tc_interval range);
/* Clears the live marks. */
void tc_shadow_clear(tc_shadow *shadow, tc_interval range);

/* Whether the rights are cached, and no context among `others` has a mark in the way. */
bool tc_shadow_allows_load(const tc_shadow *shadow, tc_interval range, uint8_t others);
bool tc_shadow_allows_store(const tc_shadow *shadow, tc_interval range, uint8_t others);
/* `was_allowed` is the answer of the function above. */
void tc_shadow_mark_load(tc_shadow *shadow, tc_interval range, tc_stamp stamp, bool was_allowed);
void tc_shadow_mark_store(tc_shadow *shadow, tc_interval range, tc_stamp stamp, bool was_allowed);
void tc_shadow_stamp_store(tc_shadow *shadow, tc_interval range, tc_stamp stamp); /* sets no mark */

/* The contexts that have stored to a byte in this compute set. */
static inline uint8_t tc_shadow_writers(const tc_shadow *shadow, uint32_t address)
{
    return (shadow->writers[address] | shadow->past_writers[address]) & TC_MARK_CONTEXTS;
}

/* The end of the run of equal marks that begins at `start`. */
uint32_t tc_shadow_run_end(const uint8_t *marks, uint32_t start, uint32_t end);

#endif
