/* The worker that is running now, as the hooks and the access checker see it. Hooks get no context
 * from a kernel, so this is a global. Only engine/ipu uses it. */
#ifndef TC_IPU_RUNNING_H
#define TC_IPU_RUNNING_H

#include "engine/ipu/memory.h"
#include "engine/ipu/program.h"

/* A span of a vertex's field, in addresses. */
typedef struct {
    const tc_field *field;
    tc_span span;
    tc_interval bounds;
    tc_interval reach; /* the bounds, and every stray access that is blamed on this span */
} tc_window;

/* A word that a worker loaded, unwritten or across a field's edge, and must go on to store. */
typedef struct {
    uint32_t address, worker;
    uint8_t unwritten; /* a bit for each of its bytes */
    const void *site;
} tc_merge;

/* A finding, by where it came from, so that a repeat is only counted. */
typedef struct {
    tc_kind kind;
    const void *site;
    const tc_tensor *tensor;
    tc_finding *finding;
} tc_known_fault;

typedef struct {
    /* The hooks' fast path. */
    uintptr_t origin;    /* the host address of tile address 0 */
    uintptr_t fast_end;  /* tile addresses from here on take the slow path */
    uint64_t me, others; /* marks, in every byte */
    uint64_t loads, stores;
    tc_extent state;
    uintptr_t fast_state_bytes; /* up to the first part of the state that is watched */

    const tc_program *program; /* NULL: no kernel is running */
    const tc_vertex *vertex;
    tc_tile *memory;
    uint32_t worker, fp_flags;
    uintptr_t stack_top;
    const void *last_site; /* kept only with traps on */

    tc_window *windows; /* the running vertex's */
    size_t n_windows;
    tc_merge *merges; /* the tile's, in this compute set */
    size_t n_merges;
    tc_known_fault known[64]; /* the program's */
    size_t n_known;
} tc_running_worker;

extern __attribute__((visibility("hidden"))) tc_running_worker tc_running;

#endif
