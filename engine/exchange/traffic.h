/* What one exchange did: the words that arrived and were stored, and the hazards met on the way. */
#ifndef TC_EXCHANGE_TRAFFIC_H
#define TC_EXCHANGE_TRAFFIC_H

#include "engine/exchange/timeline.h"
#include "engine/ipu/machine.h"

enum { TC_HAZARDS_KEPT = TC_FINDINGS_PER_KIND };

#define TC_NEVER INT64_MAX

/* The words of one message that pass one mux between two of its settings. */
typedef struct {
    uint32_t sender, receiver; /* indices of calls */
    const tc_message *message;
    const tc_timed_write *mux;
    int64_t first, n_words; /* within the message */
    int64_t mux_cycle;      /* of the first of them */
} tc_arrival;

/* Part of an arrival, under one pointer, from one span of memory into one span. */
typedef struct {
    tc_arrival words;
    const tc_timed_write *pointer;
    int64_t store_cycle;
    int64_t from, to;                /* addresses, inside tile memory */
    const uint8_t *values, *authors; /* as the words were when they left */
} tc_delivery;

static inline int64_t tc_delivery_bytes(const tc_delivery *delivery)
{
    return delivery->words.n_words * delivery->words.message->word_bytes;
}

typedef enum {
    TC_HAZARD_FAULT, /* breaks a rule, whatever the values */
    TC_HAZARD_DOUBT, /* a fault, unless the transfer is known to be right */
    TC_HAZARD_NOTE,  /* a fault only in a strict case */
    TC_HAZARD_SLACK, /* never a fault, as standard rows have it */
    TC_HAZARD_GUESS, /* never a fault: the result rests on a choice of the model */
    TC_HAZARD_LEVELS
} tc_hazard_level;

typedef struct {
    uint32_t tile;
    int64_t cycle;
    const char *text;
} tc_hazard;

typedef struct {
    tc_machine *machine;
    tc_arena *arena;
    size_t n_calls;
    const tc_call *calls;
    tc_timeline *timelines; /* one a call */
    size_t n_arrivals, n_deliveries;
    tc_arrival *arrivals; /* by receiver, then by cycle */
    tc_delivery *deliveries;
    uint64_t cycles;
    size_t n_hazards[TC_HAZARD_LEVELS];
    tc_hazard hazards[TC_HAZARD_LEVELS][TC_HAZARDS_KEPT];
    uint16_t call_after[TC_TILES_MAX]; /* by physical id: the call's index plus 1, or 0 */
} tc_traffic;

/* The index of the call that a mux value selects; -1 if there is none. */
static inline int32_t tc_traffic_source(const tc_traffic *traffic, uint32_t mux)
{
    return mux < TC_TILES_MAX ? traffic->call_after[mux] - 1 : -1;
}

/* The cycle of the setting that ends `mux`, or TC_NEVER. */
static inline int64_t tc_mux_end(const tc_timeline *timeline, const tc_timed_write *mux)
{
    return mux + 1 < timeline->muxes + timeline->n_muxes ? mux[1].cycle : TC_NEVER;
}

/* The first message with a word that leaves on `cycle` or later; else the end of the list. */
const tc_message *tc_message_from(const tc_timeline *timeline, int64_t cycle);

/* The first few of each level are kept. `call` is an index, and `cycle` is when its tile meets the
 * hazard, or TC_NEVER. */
void tc_hazard_add(tc_traffic *traffic, tc_hazard_level level, size_t call, int64_t cycle,
                   const char *fmt, ...) TC_PRINTF(5, 6);
/* Adds the hazards of one level to the program's findings as `kind`, each after `prefix`. */
void tc_hazards_report(const tc_traffic *traffic, tc_hazard_level level, tc_kind kind,
                       const char *prefix);
/* Adds the levels from `first` on as notes, or as `exchange-fault` where a strict case has it so.
 */
void tc_hazards_note(const tc_traffic *traffic, tc_hazard_level first);

/* "words 3..5 from tile 7" */
tc_phrase tc_arrival_name(const tc_traffic *traffic, const tc_arrival *words);
/* "; the pointer is set on cycle 60 (word 3), which is 7 cycles late", of the receiver's first
 * setting after the one that the delivery is under. Empty if there is none. */
tc_phrase tc_delivery_late_pointer(const tc_traffic *traffic, const tc_delivery *delivery);

#endif
