/* Adds up a profile's instructions by the source line that they came from. */
#ifndef TC_TRACE_SOURCE_LINES_H
#define TC_TRACE_SOURCE_LINES_H

#include "engine/trace/record.h"

/* A line of a macro counts apart for each place that calls it. */
typedef struct {
    const tc_profile_line *first; /* of its instructions, by address */
    size_t n_instructions;        /* several for `ldconst`, or inside `.rept` */
    uint64_t count, cycles;       /* over all of them */
} tc_source_line;

typedef struct {
    size_t n_items;
    tc_source_line *items; /* by address */
    uint64_t cycles;       /* of them all */
} tc_source_lines;

/* None if memory ran out, which shows in the arena. */
tc_source_lines tc_source_lines_of(const tc_record_profile *profile, tc_arena *arena);

/* A copy with the most cycles first. */
tc_source_lines tc_source_lines_by_cycles(tc_source_lines lines, tc_arena *arena);

#endif
