/* Turns the tallies and the rings into a profile and histories. */
#include "engine/isa/simulator/recorder.h"

#include "engine/ipu/program.h"

#include <stdlib.h>

/* A user's program may run a million vertices. So those that run alike share a profile, and past a
 * budget only those that have a finding keep their histories. */
static struct {
    const tc_decoded *decoded;
    const tc_simulation *simulation; /* the last one, which is of `decoded` */
    uint64_t n_issued;               /* that histories keep */
} so_far;

void tc_recorder_forget(void)
{
    memset(&so_far, 0, sizeof so_far);
}

bool tc_recorder_start(tc_recorder *recorder, const tc_decoded *decoded, const tc_program *program,
                       tc_arena *scratch)
{
    const size_t n_places = decoded->linked->n_instructions;
    *recorder =
        (tc_recorder){.decoded = decoded,
                      .program = program,
                      .arena = program->arena,
                      .n_earlier_findings = program->findings->n_items,
                      .most_kept = program->keeps_whole_history ? TC_HISTORY_MAX : TC_HISTORY_SHORT,
                      .counts = TC_NEW(scratch, uint64_t, n_places),
                      .tallies = TC_NEW(scratch, tc_place_tally, n_places),
                      .places = TC_NEW(scratch, uint32_t, n_places)};
    return recorder->counts && recorder->tallies && recorder->places;
}

bool tc_recorder_reserve(tc_recorder *recorder, uint32_t context, size_t count)
{
    tc_ring *ring = &recorder->rings[context];
    size_t capacity = TC_MAX(ring->capacity, TC_HISTORY_SHORT);
    while (capacity < recorder->most_kept && capacity < ring->n_issued + count)
        capacity *= 2;
    if (capacity == ring->capacity)
        return true;
    /* A ring that can still grow has not yet wrapped. */
    tc_ring_entry *entries = realloc(ring->entries, capacity * sizeof *entries);
    if (entries)
        *ring = (tc_ring){ring->n_issued, capacity, entries};
    recorder->arena->failed |= !entries;
    return entries != NULL;
}

void tc_recorder_add_line(tc_recorder *recorder, uint32_t place)
{
    recorder->tallies[place].line = recorder->n_lines;
    recorder->places[recorder->n_lines++] = place;
}

static tc_profile_line make_line(const tc_recorder *recorder, uint32_t place)
{
    const tc_linked *linked = recorder->decoded->linked;
    const tc_issue_group *group = &recorder->decoded->groups[place];
    const tc_place_tally *tally = &recorder->tallies[place];
    const uint64_t count = recorder->counts[place];
    const tc_loc at = linked->instructions[place].place.at;
    return (tc_profile_line){.address = linked->code_address + 4 * place,
                             .source = {at.file, at.line, false},
                             .text = group->text,
                             .calls = group->calls,
                             .is_supervisors = tally->supervisors_count == count,
                             .count = count,
                             .cycles = (count - tally->supervisors_count) * group->worker_cycles +
                                       tally->other_cycles};
}

static bool ran_like_the_last(const tc_recorder *recorder)
{
    if (!recorder->program->has_users_steps || so_far.decoded != recorder->decoded ||
        so_far.simulation->n_lines != recorder->n_lines)
        return false;
    for (size_t i = 0; i < recorder->n_lines; i++) {
        const tc_profile_line now = make_line(recorder, recorder->places[i]);
        const tc_profile_line *was = &so_far.simulation->lines[i];
        if (now.address != was->address || now.count != was->count || now.cycles != was->cycles ||
            now.is_supervisors != was->is_supervisors)
            return false;
    }
    return true;
}

static const tc_profile_line *make_profile(const tc_recorder *recorder)
{
    if (ran_like_the_last(recorder))
        return so_far.simulation->lines;
    tc_profile_line *lines = TC_NEW(recorder->arena, tc_profile_line, recorder->n_lines);
    for (size_t i = 0; lines && i < recorder->n_lines; i++)
        lines[i] = make_line(recorder, recorder->places[i]);
    return lines;
}

static const tc_ring_entry *kept_entry(const tc_ring *ring, size_t n_kept, size_t index)
{
    return &ring->entries[(ring->n_issued - n_kept + index) & (ring->capacity - 1)];
}

static tc_history make_history(const tc_recorder *recorder, uint32_t context)
{
    const tc_ring *ring = &recorder->rings[context];
    const size_t n_kept = (size_t)TC_MIN(ring->n_issued, ring->capacity);
    size_t n_writes = 0;
    for (size_t i = 0; i < n_kept; i++)
        n_writes += kept_entry(ring, n_kept, i)->group->n_writes;
    tc_issued *kept = TC_NEW(recorder->arena, tc_issued, n_kept);
    tc_register_write *writes = TC_NEW(recorder->arena, tc_register_write, n_writes);
    for (size_t i = 0; kept && writes && i < n_kept; i++) {
        const tc_ring_entry *entry = kept_entry(ring, n_kept, i);
        const tc_issue_group *group = entry->group;
        kept[i] = (tc_issued){recorder->tallies[group->place].line, entry->cycle, group->n_writes,
                              writes};
        for (size_t j = 0; j < group->n_writes; j++)
            *writes++ = (tc_register_write){group->writes[j], entry->written[j].bits,
                                            entry->written[j].unknown};
    }
    return (tc_history){context, ring->n_issued, n_kept, kept};
}

static bool keeps_histories(const tc_recorder *recorder)
{
    const tc_program *program = recorder->program;
    return !program->has_users_steps || program->keeps_whole_history ||
           so_far.n_issued < TC_HISTORIES_KEPT ||
           program->findings->n_items > recorder->n_earlier_findings;
}

static const tc_simulation *make_simulation(const tc_recorder *recorder, const tc_vertex *vertex)
{
    const uint32_t n_contexts = keeps_histories(recorder) ? TC_CONTEXTS_MAX : 0;
    tc_simulation *simulation = TC_NEW(recorder->arena, tc_simulation, 1);
    tc_history *histories = TC_NEW(recorder->arena, tc_history, n_contexts);
    if (!simulation || !histories)
        return NULL;
    *simulation = (tc_simulation){.kernel = vertex->kernel->name,
                                  .tile = vertex->tile,
                                  .is_resumed = vertex->row_call && vertex->row_call->has_returned,
                                  .n_lines = recorder->n_lines,
                                  .lines = make_profile(recorder),
                                  .histories = histories};
    for (uint32_t context = 0; context < n_contexts; context++) {
        if (!recorder->rings[context].n_issued)
            continue;
        histories[simulation->n_histories] = make_history(recorder, context);
        so_far.n_issued += histories[simulation->n_histories++].n_kept;
    }
    if (recorder->arena->failed)
        return NULL;
    so_far.decoded = recorder->decoded;
    return so_far.simulation = simulation;
}

const tc_simulation *tc_recorder_finish(const tc_recorder *recorder, const tc_vertex *vertex)
{
    const tc_simulation *simulation = make_simulation(recorder, vertex);
    for (uint32_t context = 0; context < TC_CONTEXTS_MAX; context++)
        free(recorder->rings[context].entries);
    return simulation;
}
