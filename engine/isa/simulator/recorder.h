/* Counts what runs, and keeps each context's latest instructions, for the trace. */
#ifndef TC_ISA_SIMULATOR_RECORDER_H
#define TC_ISA_SIMULATOR_RECORDER_H

#include "engine/isa/simulator/decode.h"

typedef struct {
    uint64_t count, cycles;
    uint32_t line; /* in the profile */
    bool is_supervisors;
} tc_place_tally;

typedef struct {
    uint32_t place;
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
    tc_arena *arena;
    size_t most_kept;
    tc_place_tally *tallies; /* for each place */
    uint32_t n_lines;
    uint32_t *places; /* of the profile's lines */
    tc_ring rings[TC_CONTEXTS_MAX];
} tc_recorder;

/* These three fail only for lack of memory, which shows in the arena. */
bool tc_recorder_start(tc_recorder *recorder, const tc_decoded *decoded, const tc_program *program);
/* Makes room for a context's next `count` groups. */
bool tc_recorder_reserve(tc_recorder *recorder, uint32_t context, size_t count);
const tc_simulation *tc_recorder_finish(const tc_recorder *recorder, const tc_vertex *vertex);

/* After the group at `place` has run, from `cycle` on. */
TC_ALWAYS_INLINE void tc_recorder_add(tc_recorder *recorder, const tc_core *core,
                                      const tc_issue_group *group, uint32_t place, uint64_t cycle,
                                      uint32_t cycles)
{
    tc_place_tally *tally = &recorder->tallies[place];
    if (!TC_LIKELY(tally->count++)) {
        tally->is_supervisors = core->context.number == TC_SUPERVISOR;
        recorder->places[tally->line = recorder->n_lines++] = place;
    }
    tally->cycles += cycles;
    tc_ring *ring = &recorder->rings[core->context.number];
    tc_ring_entry *entry = &ring->entries[ring->n_issued++ & (ring->capacity - 1)];
    entry->place = place;
    entry->cycle = cycle;
    for (size_t i = 0; i < group->n_writes; i++)
        entry->written[i] = core->registers[group->writes[i]];
}

#endif
