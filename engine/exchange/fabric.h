/* Executes one exchange: every row from one barrier until the last word has landed.
 *
 * A word that leaves its tile on cycle T is at a receiver's mux on T + to_mux, passes if the mux
 * selects that tile on that cycle, and is stored later at the pointer of its store cycle. The
 * fabric applies this to runs of consecutive words, so its cost follows the events. It knows
 * nothing of layouts or of what a plan intends. */
#ifndef TC_EXCHANGE_FABRIC_H
#define TC_EXCHANGE_FABRIC_H

#include "engine/exchange/timeline.h"
#include "engine/ipu/machine.h"

enum {
    TC_EXCHANGE_WORDS_MAX = 1 << 26, /* received by all tiles together */
    TC_EXCHANGE_RUNS_MAX = 1 << 19,  /* meetings of a message with an open mux */
    TC_HAZARDS_KEPT = TC_FINDINGS_PER_KIND,
};

#define TC_NEVER INT64_MAX

/* The words of one message that pass one mux between two of its settings. */
typedef struct {
    uint32_t sender, receiver; /* indices of calls */
    const tc_message *message;
    const tc_timed_write *mux;
    int64_t first, n_words; /* within the message */
    int64_t mux_cycle;      /* of the first of them */
} tc_arrival;

/* Part of an arrival, under one pointer, from one memory element into one memory element. */
typedef struct {
    tc_arrival words;
    const tc_timed_write *pointer;
    int64_t store_cycle;
    int64_t from, to;                /* addresses, inside tile memory */
    const uint8_t *values, *authors; /* as the words were when they left */
} tc_delivery;

typedef enum {
    TC_HAZARD_FAULT, /* breaks a rule, whatever the values */
    TC_HAZARD_DOUBT, /* a fault, unless the transfer is known to be right */
    TC_HAZARD_NOTE,
    TC_HAZARD_LEVELS
} tc_hazard_level;

typedef struct {
    uint32_t tile;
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

/* Runs rows of distinct tiles inside an exchange step, and records its events. All other tiles opt
 * out of the barrier. The traffic lives in `scratch`. False: the machine has been stopped, with a
 * `bad-plan` finding or for lack of memory. */
bool tc_fabric_run(tc_machine *machine, const tc_call *calls, size_t n_calls, tc_arena *scratch,
                   tc_traffic *traffic);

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

#endif
