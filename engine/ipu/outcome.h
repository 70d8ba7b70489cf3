/* What happened when a program ran. It does not depend on the order of a worker's accesses. */
#ifndef TC_IPU_OUTCOME_H
#define TC_IPU_OUTCOME_H

#include "engine/ipu/program.h"
#include "engine/ipu/simulation.h"

enum { TC_RANGES_PER_STEP = 256, TC_EVENTS_PER_STEP = 4096 };
enum {
    TC_TENSOR_KEPT_BYTES = 256 * 1024, /* a trace keeps only hashes of a larger tensor's values */
    TC_PAGE_BYTES = 4096,
    TC_PAGES_KEPT_BYTES =
        4 * 1024 * 1024, /* of a case's pages; later ones keep only their hashes */
};

/* One context's share of one vertex. Here and below, `worker` may be TC_SUPERVISOR. */
typedef struct {
    const char *kernel;
    uint32_t tile, worker;
    uint64_t start_cycle, cycles; /* tile cycles, from the step's start */
    uint64_t loads, stores;       /* a bulk call counts once for every 8 bytes */
    uint32_t fp_flags;
    bool is_simulated; /* or else its cycles are an estimate */
} tc_activity;

/* `count` runs of `length` bytes, `stride` apart, that a worker read or wrote. `start` counts
 * bytes through the tensor's blocks in order, and leaves the block for a stray access. */
typedef struct {
    uint32_t tile, worker, tensor, block;
    bool is_write;
    int64_t start;
    uint32_t length, stride, count;
} tc_range;

typedef enum {
    TC_EVENT_SEND,    /* words leave `address`; peer is -1 unless it is a copy */
    TC_EVENT_RECEIVE, /* words that left `peer` from `peer_cycle` on are stored from `address` on */
    TC_EVENT_MUX,     /* the mux selects `peer`; -1 is neutral */
    TC_EVENT_POINTER, /* the incoming pointer moves to `address` */
} tc_event_kind;

/* Tiles are logical; cycles count from the step's start; one word moves each cycle. */
typedef struct {
    tc_event_kind kind;
    uint32_t tile;
    int32_t peer;
    uint32_t address, n_words;
    int64_t cycle, peer_cycle;
    bool is_wide; /* two words move each cycle */
} tc_event;

typedef struct {
    const tc_kernel *kernel;
    const tc_simulation *simulation;
} tc_simulated_vertex;

/* A part of a tensor's packed values, as a step that changed it has left it. */
typedef struct {
    uint32_t tensor;
    uint64_t number;
    uint64_t hash;          /* XORed with the hash that it began with; NaNs hash alike */
    const uint8_t *bytes;   /* NULL unless they are kept */
    const uint8_t *authors; /* a TC_BY_ mark for each of those, if any is unwritten; else NULL */
} tc_tensor_page;

static inline size_t tc_page_bytes(uint64_t tensor_bytes, uint64_t number)
{
    return TC_MIN(tensor_bytes - number * TC_PAGE_BYTES, (uint64_t)TC_PAGE_BYTES);
}

typedef struct {
    tc_step_kind kind;
    const char *name;
    uint64_t cycles;
    size_t n_activities, n_ranges, n_events;
    tc_activity *activities;
    tc_range *ranges;
    tc_event *events;
    /* What the caps left out: how many, and a hash, so that a change there still shows. */
    uint64_t n_dropped_ranges, dropped_ranges_hash;
    uint64_t n_dropped_events, dropped_events_hash;
    /* In the order in which they ran. A trace keeps profiles and histories in their place. */
    size_t n_simulated;
    tc_simulated_vertex *simulated;
    size_t n_pages; /* by tensor, and then by number */
    tc_tensor_page *pages;
} tc_step_outcome;

/* Traces store these numbers. */
typedef enum {
    TC_CYCLES_ESTIMATED,
    TC_CYCLES_SIMULATED,
    TC_CYCLES_MIXED, /* simulated vertices, beside estimated ones or an exchange */
    TC_CYCLES_ORIGIN_COUNT,
} tc_cycles_origin;

typedef struct {
    const char *name;      /* as `cycles-from` gives it */
    const char *adjective; /* "simulated" */
    const char *noun;      /* "simulated cycles" */
} tc_cycles_origin_info;
extern const tc_cycles_origin_info tc_cycles_origins[TC_CYCLES_ORIGIN_COUNT];

tc_cycles_origin tc_steps_cycles_origin(const tc_step_outcome *steps, size_t n_steps);

typedef struct {
    size_t n_steps;
    tc_step_outcome *steps;
    uint64_t cycles;
    bool has_cycles; /* false if an executor could give none */
    tc_cycles_origin cycles_origin;
    uint32_t fp_flags;
    uint8_t chances;  /* each tc_chance that assembly met; traces do not keep this */
    bool has_pages;   /* its steps list all that they changed */
    bool was_stopped; /* by a wild access, a crash or an exchange step: results mean nothing */
} tc_outcome;

#endif
