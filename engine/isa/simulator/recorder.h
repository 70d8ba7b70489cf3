/* Counts what runs, and keeps each context's latest instructions, for the trace. */
#ifndef TC_ISA_SIMULATOR_RECORDER_H
#define TC_ISA_SIMULATOR_RECORDER_H

#include "engine/isa/simulator/decode.h"

typedef struct {
    uint64_t supervisors_count;
    uint64_t other_cycles; /* all but those that the table gives a worker */
    uint64_t n_jumps;
    uint32_t line; /* in the profile */
} tc_place_tally;

typedef struct {
    const tc_issue_group *group;
    uint64_t cycle;
    tc_word written[TC_GROUP_WRITES_MAX];
} tc_ring_entry;

typedef struct {
    uint64_t n_issued;
    size_t capacity; /* a power of two */
    tc_ring_entry *entries;
} tc_ring;

typedef struct {
    const tc_decoded *decoded;
    const tc_program *program;
    tc_arena *arena; /* the program's */
    size_t most_kept, n_earlier_findings;
    uint64_t *counts; /* for each place; apart from the rest, since every instruction adds to one */
    tc_place_tally *tallies;
    uint32_t n_lines;
    uint32_t *places; /* of the profile's lines */
    tc_ring rings[TC_CONTEXTS_MAX];
} tc_recorder;

/* Before each program. */
void tc_recorder_forget(void);
/* These three fail only for lack of memory, which shows in an arena. `scratch` lasts for the
 * vertex. */
bool tc_recorder_start(tc_recorder *recorder, const tc_decoded *decoded, const tc_program *program,
                       tc_arena *scratch);
/* Makes room for a context's next `count` groups. */
bool tc_recorder_reserve(tc_recorder *recorder, uint32_t context, size_t count);
/* Frees the rings too. */
const tc_simulation *tc_recorder_finish(const tc_recorder *recorder, const tc_vertex *vertex);

TC_COLD void tc_recorder_add_line(tc_recorder *recorder, uint32_t place);

static inline tc_ring_entry *tc_ring_next(const tc_ring *ring)
{
    return &ring->entries[ring->n_issued & (ring->capacity - 1)];
}

/* Counts a group that has run. */
TC_ALWAYS_INLINE void tc_recorder_count(tc_recorder *recorder, uint32_t place)
{
    if (!TC_LIKELY(recorder->counts[place]++))
        tc_recorder_add_line(recorder, place);
}

/* Keeps a group that has run from `cycle` on. The caller picks the entry, and counts it in the
 * ring. Most groups write few registers, and a spare copy is cheaper than a test. */
TC_ALWAYS_INLINE void tc_recorder_keep(tc_ring_entry *entry, const tc_core *core,
                                       const tc_issue_group *group, uint64_t cycle, bool is_simple)
{
    const size_t n_usual = is_simple ? 2 : 5;
    entry->group = group;
    entry->cycle = cycle;
#pragma GCC unroll 5
    for (size_t i = 0; i < n_usual; i++)
        entry->written[i] = core->registers[group->writes[i]];
    for (size_t i = n_usual; !is_simple && i < group->n_writes; i++)
        entry->written[i] = core->registers[group->writes[i]];
}

#endif
