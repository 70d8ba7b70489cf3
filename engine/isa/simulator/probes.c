/* An instruction counts for its own line, and for each line that called a macro on the way to it.
 */
#include "engine/isa/simulator/probes.h"

#include <stdlib.h>

/* Keeps the branches of compiled code apart from those that the host counts on the same line. */
enum { FIRST_COMPILED_BRANCH = 101, NESTING_MAX = 32 };

/* Neighbouring instructions of one line. They count as often as the first of them that ran. */
typedef struct {
    uint32_t point, first, end;
    bool is_compiled; /* the busiest stretch of such a line counts, and not all together */
} stretch;

typedef struct {
    uint32_t place, jumps, falls; /* and the points of its two ways */
} branch;

struct tc_probes {
    tc_hits *hits;
    size_t n_stretches, n_branches;
    stretch *stretches; /* by point */
    branch *branches;
};

typedef struct {
    tc_probes *probes;
    tc_coverage *coverage;
    tc_arena *arena;
    size_t depth;
    size_t
        open[NESTING_MAX]; /* the last instruction's stretches, from its outermost call inwards */
    uint32_t n_on_line;    /* branches */
} builder;

static uint32_t point_at(const builder *b, tc_loc at, uint32_t number, uint32_t way)
{
    return tc_coverage_point(b->coverage, at.file, at.line, number, way);
}

static void open_stretch(builder *b, size_t level, stretch it)
{
    tc_probes *probes = b->probes;
    stretch *all = tc_arena_grow(b->arena, probes->stretches, probes->n_stretches, sizeof it);
    b->depth = all ? level + 1 : 0;
    b->n_on_line = 0;
    if (!all)
        return;
    probes->stretches = all;
    b->open[level] = probes->n_stretches;
    all[probes->n_stretches++] = it;
}

/* `group` is where the instruction, or its bundle, is counted. */
static void add_to_lines(builder *b, const tc_linked_instruction *it, uint32_t group)
{
    const tc_code_place *chain[NESTING_MAX];
    size_t n_levels = 0;
    for (const tc_code_place *at = &it->place; at && n_levels < NESTING_MAX; at = at->caller)
        chain[n_levels++] = at;
    for (size_t level = 0; level < n_levels; level++) {
        const uint32_t point = point_at(b, chain[n_levels - 1 - level]->at, 0, 0);
        stretch *open = level < b->depth ? &b->probes->stretches[b->open[level]] : NULL;
        if (open && open->point == point)
            open->end = group + 1;
        else
            open_stretch(b, level, (stretch){point, group, group + 1, it->action != NULL});
    }
    b->depth = TC_MIN(b->depth, n_levels);
}

/* A `rpt` with a register for its count jumps if that is 0. */
static bool can_go_both_ways(const tc_linked_instruction *it)
{
    const tc_operand *first = it->form->operands;
    return it->form->flags & TC_CONTROL && !(it->form->flags & TC_NO_RETURN) &&
           first->kind == TC_OPERAND_M && first->use & TC_READS && it->operands[0] != TC_MZERO;
}

static void add_branch(builder *b, const tc_linked_instruction *it, uint32_t group)
{
    tc_probes *probes = b->probes;
    const uint32_t number = (it->action ? FIRST_COMPILED_BRANCH : 1) + b->n_on_line++;
    const uint32_t jumps = point_at(b, it->place.at, number, 0);
    const uint32_t falls = point_at(b, it->place.at, number, 1);
    branch *all = tc_arena_grow(b->arena, probes->branches, probes->n_branches, sizeof *all);
    if (!all)
        return;
    probes->branches = all;
    all[probes->n_branches++] = (branch){group, jumps, falls};
}

static bool is_filler(const tc_linked_instruction *it)
{
    return !it->action && it->text &&
           (strcmp(it->text, "nop") == 0 || strcmp(it->text, "fnop") == 0);
}

static int by_point(const void *left, const void *right)
{
    const stretch *a = left, *b = right;
    return (a->point > b->point) - (a->point < b->point);
}

const tc_probes *tc_probes_new(const tc_linked_instruction *instructions, size_t n_instructions,
                               tc_coverage *coverage, tc_arena *arena)
{
    builder b = {.probes = TC_NEW(arena, tc_probes, 1), .coverage = coverage, .arena = arena};
    bool follows_an_end = false; /* where alignment is padded with instructions that never run */
    for (uint32_t place = 0; !arena->failed && place < n_instructions; place++) {
        const tc_linked_instruction *it = &instructions[place];
        if (!it->form || (it->action && it->action->is_in_library) ||
            (follows_an_end && is_filler(it)))
            continue;
        follows_an_end = it->form->flags & TC_NO_RETURN;
        const uint32_t group = place - (place && it[-1].starts_bundle);
        add_to_lines(&b, it, group);
        if (can_go_both_ways(it))
            add_branch(&b, it, group);
    }
    coverage->arena->failed |= arena->failed;
    if (arena->failed)
        return NULL;
    b.probes->hits = &coverage->hits;
    if (b.probes->n_stretches)
        qsort(b.probes->stretches, b.probes->n_stretches, sizeof(stretch), by_point);
    return b.probes;
}

static uint64_t count_of(const stretch *it, const uint64_t *counts)
{
    for (uint32_t place = it->first; place < it->end; place++)
        if (counts[place])
            return counts[place];
    return 0;
}

void tc_probes_collect(const tc_probes *probes, const tc_recorder *recorder)
{
    uint64_t most = 0;
    for (size_t i = 0; i < probes->n_stretches; i++) {
        const stretch *it = &probes->stretches[i];
        const uint64_t count = count_of(it, recorder->counts);
        most = it->is_compiled ? TC_MAX(most, count) : most + count;
        if (i + 1 == probes->n_stretches || it[1].point != it->point) {
            tc_hits_add(probes->hits, it->point, most);
            most = 0;
        }
    }
    for (size_t i = 0; i < probes->n_branches; i++) {
        const branch *it = &probes->branches[i];
        const uint64_t n_jumps = recorder->tallies[it->place].n_jumps;
        tc_hits_add(probes->hits, it->jumps, n_jumps);
        tc_hits_add(probes->hits, it->falls, recorder->counts[it->place] - n_jumps);
    }
}
