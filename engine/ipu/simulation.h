/* What the simulator saw of one vertex, instruction by instruction. */
#ifndef TC_IPU_SIMULATION_H
#define TC_IPU_SIMULATION_H

#include "engine/ipu/device.h"
#include "engine/support/finding.h"

enum {
    TC_HISTORY_SHORT = 64,    /* instructions that a failing case keeps for each context */
    TC_HISTORY_MAX = 1 << 20, /* and that `--trace-level full` keeps */
    TC_HISTORIES_KEPT =
        1 << 18,              /* in all, by the vertices of a user's program that have no finding */
    TC_GROUP_WRITES_MAX = 10, /* registers that one bundle can write */
};

/* An instruction or a bundle that ran, with its totals over all contexts. */
typedef struct {
    uint32_t address;
    tc_source source;
    const char *text;  /* "add $m0, $m0, 1", or "{main; aux}" */
    const char *calls; /* "in SCALE, called at k.S:40"; NULL outside macros */
    bool is_supervisors;
    uint64_t count, cycles; /* tile cycles, of which a worker's instruction takes six */
} tc_profile_line;

typedef struct {
    uint8_t number; /* registers.h */
    uint32_t bits;
    uint32_t unknown; /* the bits that come from something unwritten */
} tc_register_write;

typedef struct {
    uint32_t line;  /* an index into the profile */
    uint64_t cycle; /* in tile cycles from the vertex's start */
    uint32_t n_writes;
    const tc_register_write *writes;
} tc_issued;

typedef struct {
    uint32_t worker;   /* or TC_SUPERVISOR */
    uint64_t n_issued; /* in all */
    size_t n_kept;
    const tc_issued *kept; /* the last ones, oldest first */
} tc_history;

typedef struct {
    const char *kernel;
    uint32_t tile;
    bool is_resumed; /* this is the part of the vertex that follows its exchange row */
    size_t n_lines, n_histories;
    const tc_profile_line *lines; /* in the order in which they first ran */
    const tc_history *histories; /* one for each context that ran, the supervisor's last; or none */
} tc_simulation;

#endif
