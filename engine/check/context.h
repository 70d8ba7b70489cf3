/* A context is one of a tile's hardware threads: a worker or the supervisor. An executor holds a
 * tc_context for each one that it is running, and passes it with every access. */
#ifndef TC_CHECK_CONTEXT_H
#define TC_CHECK_CONTEXT_H

#include "engine/check/shadow.h"
#include "engine/check/window.h"

typedef struct tc_checker tc_checker;

typedef struct {
    tc_shadow *shadow;
    uint64_t me, others;    /* its mark, and those that race with it, in every byte */
    tc_stamp stamp;         /* without a site */
    uint64_t loads, stores; /* a wide access counts once for every 8 bytes */
    tc_checker *checker;
    uint32_t number;         /* a worker's, or TC_SUPERVISOR */
    size_t first_merge;      /* those before it in the checker's list are not its own */
    const tc_window *blamed; /* names the addresses of its faults; NULL: the nearest window does */
    /* Whether the unwritten bytes of a load, which counts from its field's start, are just the
     * padding of structs; may be NULL. The load then counts as a merge that need not be stored. */
    bool (*is_padding)(const uint8_t *is_unwritten, tc_interval load, uint32_t field_bytes);

    /* The rest is for an executor that has a clock, and follows unwritten bits through registers.
     */
    uint64_t cycle;
    /* It may then load unwritten output, and begin a merge by loading part of a word. */
    bool follows_unwritten;
    /* Set by tc_access_check: a bit for each byte of a load that is to be followed as unwritten. */
    uint8_t excused;
} tc_context;

typedef struct {
    int64_t address;   /* on the tile; anything for a wild access */
    size_t size_bytes; /* at least 1 */
    uint32_t align;    /* a power of two that must divide the address */
    bool is_store;
    tc_site site;
    bool advances_pointer; /* a load, of up to 8 bytes, whose data may never be used (doubt.h) */
    /* A bit for each of a store's two words that it sets to a constant zero, as the last store to
     * that word did. The order of such stores cannot matter. */
    uint8_t cleared_again;
    /* The tensor's window that the address was computed from; NULL if that is unknown. An access
     * that strays from it is its fault, even if it lands in another field. */
    const tc_window *meant;
} tc_access;

/* A word that a context is merging into; see merge.h. */
typedef struct {
    uint32_t address, context;
    uint8_t unwritten; /* a bit for each of the word's bytes */
    uint8_t to_keep;   /* those that it had no right to load; 0 once that has been reported */
    bool is_padding;   /* then they may be copied elsewhere too */
    /* Those that are in a tensor, but not in the vertex's fields, so that no guard judges them. */
    uint8_t neighbours;
    uint8_t were[4], authors[4];
    tc_access load;
    uint64_t cycle;
} tc_merged_word;

#endif
