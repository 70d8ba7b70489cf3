/* The executor for IPU assembly: a tile's supervisor and six workers, simulated instruction by
 * instruction. */
#ifndef TC_ISA_SIMULATOR_SIMULATOR_H
#define TC_ISA_SIMULATOR_SIMULATOR_H

#include "engine/ipu/memory.h"
#include "engine/ipu/vertex.h"
#include "engine/isa/code/linked.h"

/* The bytes of a state, or of its tables, that say where a field's data lies. */
typedef struct {
    uint32_t offset, size_bytes;
    tc_interval data;
} tc_state_pointer;

/* A vertex's state as it lies in tile memory, with the tables that it points to. */
typedef struct {
    uint32_t size_bytes;
    const uint8_t *bytes;
    const uint8_t *unknown; /* for each byte: 0xff if nothing sets it, and otherwise 0 */
    size_t n_pointers;
    tc_state_pointer *pointers;
} tc_state_image;

typedef struct tc_decoded tc_decoded;
typedef struct tc_probes tc_probes;

/* What a kernel's `code` points to. */
typedef struct {
    const tc_decoded *decoded;
    /* Lays out a placed vertex's state, to lie at `address`. False: out of memory. */
    bool (*bind)(const tc_vertex *vertex, uint32_t address, tc_arena *arena, tc_state_image *state);
    const tc_probes *probes; /* NULL unless coverage is wanted */
} tc_simulated_code;

/* Prepares code that has an entry, once for all its runs. NULL: out of memory. */
const tc_decoded *tc_simulator_decode(const tc_linked *linked, tc_arena *arena);

/* Code, constants and stacks fill a tile from its first address to this one, a multiple of 16. The
 * state follows them, and placement must leave room for it all. */
uint32_t tc_simulator_state_address(const tc_decoded *decoded);

extern const tc_executor tc_simulator;

#endif
