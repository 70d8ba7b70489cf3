/* An executor runs one kind of kernel, and tells the checker of every load and store. A kernel
 * points to its executor, so one program may mix several. */
#ifndef TC_MODEL_EXECUTOR_H
#define TC_MODEL_EXECUTOR_H

#include "engine/check/checker.h"
#include "engine/ipu/generator.h"
#include "engine/ipu/simulation.h"

/* One vertex's turn. The checker has started the vertex, and its contexts are the executor's to
 * start and end. */
typedef struct {
    const tc_program *program;
    const tc_vertex *vertex;
    uint8_t *memory; /* the tile's bytes, indexed by tile address */
    tc_checker *checker;
    uint32_t first_worker; /* the vertex runs on its n_workers from this one on */
    tc_tile_generators *generators;
} tc_turn;

typedef struct {
    /* One for each context that ran. Cycles count from the vertex's start, and the model fills in
     * the kernel and the tile. */
    size_t n_activities;
    tc_activity activities[TC_CONTEXTS_MAX];
    bool has_cycles;
    const tc_simulation *simulation; /* in the program's arena; NULL unless it was simulated */
    bool was_stopped;                /* by a fault that has been reported, or for lack of memory */
    /* The kernel may have damaged the host process, or the alarm ended it. A runner then asks
     * whether the alarm was the case's own, or came because the run is stopping. */
    bool has_tainted_process;
} tc_turn_result;

struct tc_executor {
    /* Before each program, for each of its kernels: undoes what earlier programs left in it. */
    void (*reset)(const tc_kernel *kernel);
    /* Runs the vertex to its end. `result` starts zeroed. */
    void (*run)(const tc_turn *turn, tc_turn_result *result);
};

#endif
