/* Reads the notes file (.gcno) in which gcc 9 or later, or clang, gives each function's flow graph.
 */
#ifndef TC_COVERAGE_NOTES_H
#define TC_COVERAGE_NOTES_H

#include "engine/support/arena.h"

/* Makes clang write the format of gcc 11, whatever its own version is. */
#define TC_NOTES_FLAGS_OF_CLANG "-Xclang -coverage-version=B11*"

enum { TC_ENTRY_BLOCK, TC_EXIT_BLOCK };

typedef struct {
    uint32_t from, to;
    bool has_counter; /* the function's counters are those of such arcs, in order */
    bool is_fake;     /* it stands for a call that does not return */
} tc_arc;

typedef struct {
    uint32_t block, line;
    const char *file;
} tc_block_line;

typedef struct {
    const char *name; /* its symbol */
    bool is_artificial;
    size_t n_blocks, n_arcs, n_counters, n_lines;
    tc_arc *arcs;         /* those from one block are together */
    tc_block_line *lines; /* those of one block are in order */
} tc_noted_function;

typedef struct {
    size_t n_functions;
    tc_noted_function *functions;
} tc_flow_notes;

/* Any bytes are safe. The result points into them. False if they are not such a file, or if the
 * arena fails. */
bool tc_flow_notes_read(const void *bytes, size_t size_bytes, tc_arena *arena,
                        tc_flow_notes *notes);

#endif
