/* Adds up the profiles of each kernel's vertices, and keeps the histories that best explain a
 * failure. */
#include "engine/judge/capture_assembly.h"

#include <string.h>

/* How likely a vertex is to explain a failure. */
typedef enum { UNNAMED, ON_A_NAMED_TILE, RAN_A_NAMED_LINE, WAS_STOPPED } vertex_rank;

typedef struct {
    tc_simulated_vertex vertex;
    uint32_t step, profile;
    uint32_t *line_numbers; /* its lines' places in the summed profile; NULL if they are the same */
    vertex_rank rank;
    bool is_kept;
} candidate;

typedef struct {
    size_t n_items;
    candidate *items;
} candidate_list;

static candidate_list list_candidates(const tc_outcome *outcome, tc_arena *arena)
{
    candidate_list list = {0};
    for (size_t i = 0; i < outcome->n_steps; i++) {
        for (size_t j = 0; j < outcome->steps[i].n_simulated; j++) {
            if (!(list.items = tc_arena_grow(arena, list.items, list.n_items, sizeof *list.items)))
                return (candidate_list){0};
            list.items[list.n_items++] =
                (candidate){.vertex = outcome->steps[i].simulated[j], .step = (uint32_t)i};
        }
    }
    return list;
}

/* Returns the number of different kernels. */
static uint32_t number_profiles(candidate_list list, tc_arena *arena)
{
    const tc_kernel **kernels = TC_NEW(arena, const tc_kernel *, list.n_items);
    uint32_t n_kernels = 0;
    for (candidate *it = list.items; kernels && it < list.items + list.n_items; it++) {
        while (it->profile < n_kernels && kernels[it->profile] != it->vertex.kernel)
            it->profile++;
        if (it->profile == n_kernels)
            kernels[n_kernels++] = it->vertex.kernel;
    }
    return n_kernels;
}

static uint32_t slot_of(const tc_profile_line *line)
{
    return line->address / 4;
}

static void add_up_lines(candidate_list list, uint32_t number, tc_arena *arena,
                         tc_record_profile *profile)
{
    uint32_t first_slot = UINT32_MAX, last_slot = 0;
    for (const candidate *it = list.items; it < list.items + list.n_items; it++) {
        for (size_t i = 0; it->profile == number && i < it->vertex.simulation->n_lines; i++) {
            first_slot = TC_MIN(first_slot, slot_of(&it->vertex.simulation->lines[i]));
            last_slot = TC_MAX(last_slot, slot_of(&it->vertex.simulation->lines[i]));
        }
    }
    const size_t n_slots = first_slot <= last_slot ? last_slot - first_slot + 1 : 0;
    uint32_t *places = TC_NEW(arena, uint32_t, n_slots); /* from 1; 0 if it has not run yet */
    tc_profile_line *sums = NULL;
    uint32_t n_sums = 0;
    for (candidate *it = list.items; it < list.items + list.n_items; it++) {
        const tc_simulation *simulation = it->vertex.simulation;
        if (it->profile != number)
            continue;
        const size_t n_numbers = simulation->n_histories ? simulation->n_lines : 0;
        if (!places || !(it->line_numbers = TC_NEW(arena, uint32_t, n_numbers)))
            return;
        for (size_t i = 0; i < simulation->n_lines; i++) {
            const tc_profile_line *line = &simulation->lines[i];
            uint32_t *place = &places[slot_of(line) - first_slot];
            if (*place && sums) {
                sums[*place - 1].count += line->count;
                sums[*place - 1].cycles += line->cycles;
            } else if ((sums = tc_arena_grow(arena, sums, n_sums, sizeof *sums))) {
                sums[n_sums++] = *line;
                *place = n_sums;
            } else {
                return;
            }
            if (n_numbers)
                it->line_numbers[i] = *place - 1;
        }
    }
    profile->lines = sums;
    profile->n_lines = n_sums;
}

static void keep_profiles(candidate_list list, tc_arena *arena, tc_record *record)
{
    const uint32_t n_profiles = number_profiles(list, arena);
    tc_record_profile *profiles = TC_NEW(arena, tc_record_profile, n_profiles);
    bool *needs_sum = TC_NEW(arena, bool, n_profiles);
    if (arena->failed)
        return;
    for (const candidate *it = list.items; it < list.items + list.n_items; it++) {
        tc_record_profile *profile = &profiles[it->profile];
        const tc_simulation *simulation = it->vertex.simulation;
        needs_sum[it->profile] = profile->kernel != NULL;
        *profile = (tc_record_profile){it->vertex.kernel->name,
                                       profile->n_vertices + !simulation->is_resumed,
                                       simulation->n_lines, simulation->lines};
    }
    for (uint32_t i = 0; i < n_profiles; i++)
        if (needs_sum[i])
            add_up_lines(list, i, arena, &profiles[i]);
    record->profiles = profiles;
    record->n_profiles = n_profiles;
}

static bool ran_line(const tc_simulation *simulation, tc_source source)
{
    for (size_t i = 0; source.file && i < simulation->n_lines; i++) {
        const tc_source ran = simulation->lines[i].source;
        if (ran.line == source.line && ran.file && strcmp(ran.file, source.file) == 0)
            return true;
    }
    return false;
}

static vertex_rank rank_by_findings(const candidate *it, const tc_record *record)
{
    const tc_simulation *simulation = it->vertex.simulation;
    vertex_rank rank = UNNAMED;
    for (size_t i = 0; i < record->n_findings && rank < RAN_A_NAMED_LINE; i++) {
        const tc_finding *finding = &record->findings[i];
        if (!finding->is_note && finding->tile == (int32_t)simulation->tile &&
            (!finding->has_step || finding->step == it->step))
            rank = ran_line(simulation, finding->source) ? RAN_A_NAMED_LINE : ON_A_NAMED_TILE;
    }
    return rank;
}

static void choose_for_failure(candidate_list list, const tc_record *record)
{
    for (candidate *it = list.items; it < list.items + list.n_items; it++)
        it->rank = rank_by_findings(it, record);
    if (record->outcome.was_stopped)
        list.items[list.n_items - 1].rank = WAS_STOPPED;
    size_t n_kept = 0;
    for (int rank = WAS_STOPPED; rank >= UNNAMED; rank--) {
        /* A user's program has many vertices, which would only hide those at fault. */
        if (rank == UNNAMED && n_kept && record->outcome.has_pages)
            break;
        for (size_t i = 0; i < list.n_items && n_kept < TC_FAILING_VERTICES_KEPT; i++) {
            const bool is_chosen = list.items[i].rank == (vertex_rank)rank &&
                                   list.items[i].vertex.simulation->n_histories;
            list.items[i].is_kept |= is_chosen;
            n_kept += is_chosen;
        }
    }
}

/* The histories, with their lines numbered as in the summed profile. */
static const tc_history *renumber(const candidate *it, tc_arena *arena)
{
    const tc_simulation *simulation = it->vertex.simulation;
    if (!it->line_numbers)
        return simulation->histories;
    tc_history *histories =
        tc_arena_copy(arena, simulation->histories, simulation->n_histories * sizeof *histories);
    for (size_t i = 0; histories && i < simulation->n_histories; i++) {
        tc_issued *kept =
            tc_arena_copy(arena, histories[i].kept, histories[i].n_kept * sizeof *kept);
        for (size_t j = 0; kept && j < histories[i].n_kept; j++)
            kept[j].line = it->line_numbers[kept[j].line];
        histories[i].kept = kept;
    }
    return histories;
}

void tc_capture_assembly(tc_record *record, bool keeps_all, tc_arena *arena)
{
    const candidate_list list = list_candidates(&record->outcome, arena);
    if (list.n_items == 0)
        return;
    keep_profiles(list, arena, record);
    if (arena->failed || !(keeps_all || record->status == TC_FAIL))
        return;
    if (!keeps_all)
        choose_for_failure(list, record);
    tc_record_vertex *vertices = TC_NEW(arena, tc_record_vertex, list.n_items);
    for (const candidate *it = list.items; vertices && it < list.items + list.n_items; it++)
        if (keeps_all || it->is_kept)
            vertices[record->n_vertices++] =
                (tc_record_vertex){it->step, it->vertex.simulation->tile, it->profile,
                                   it->vertex.simulation->n_histories, renumber(it, arena)};
    record->vertices = vertices;
}
