/* Works out once in which order a function's other arcs follow, and which points they feed. */
#include "engine/coverage/flow.h"

#include <stdlib.h>

typedef struct {
    uint32_t from, to;
    uint32_t point; /* if it is a way out of a branch */
    uint64_t count;
} arc;

/* An arc that is the last unknown one of a block. */
typedef struct {
    uint32_t arc, block;
} deduction;

typedef struct {
    uint32_t point, block;
} line_block;

typedef struct {
    uint64_t n_entries, n_exits;
} block;

struct tc_flow {
    tc_flow *next;
    uint64_t *counters;
    size_t n_counters, n_arcs, n_blocks, n_deductions, n_lines;
    arc *arcs;         /* the function's, and last one from its exit to its entry */
    uint32_t *counted; /* the arc of each counter */
    deduction *deductions;
    line_block *lines; /* by point */
    block *blocks;
};

/* The unknown arcs form a tree, which is taken apart from its leaves. The XOR of a block's unknown
 * arcs is that arc, once only one is left. */
static bool plan_deductions(tc_flow *flow, const tc_noted_function *function, tc_arena *scratch)
{
    uint32_t *n_unknown = TC_NEW(scratch, uint32_t, flow->n_blocks);
    uint32_t *unknown = TC_NEW(scratch, uint32_t, flow->n_blocks);
    if (!n_unknown || !unknown)
        return false;
    for (uint32_t i = 0; i < flow->n_arcs; i++) {
        if (i < function->n_arcs && function->arcs[i].has_counter) {
            flow->counted[flow->n_counters++] = i;
            continue;
        }
        const uint32_t ends[] = {flow->arcs[i].from, flow->arcs[i].to};
        for (size_t j = 0; j < TC_COUNT(ends); j++) {
            n_unknown[ends[j]]++;
            unknown[ends[j]] ^= i;
        }
    }
    for (uint32_t first = 0; first < flow->n_blocks; first++) {
        for (uint32_t leaf = first; n_unknown[leaf] == 1;) {
            const uint32_t last = unknown[leaf];
            flow->deductions[flow->n_deductions++] = (deduction){last, leaf};
            n_unknown[leaf] = 0;
            leaf ^= flow->arcs[last].from ^ flow->arcs[last].to;
            n_unknown[leaf]--;
            unknown[leaf] ^= last;
        }
    }
    return flow->n_counters + flow->n_deductions == flow->n_arcs;
}

static int by_point(const void *left, const void *right)
{
    const line_block *a = left, *b = right;
    return (a->point > b->point) - (a->point < b->point);
}

static void find_lines(tc_flow *flow, const tc_noted_function *function, tc_coverage *coverage)
{
    for (const tc_block_line *it = function->lines; it < function->lines + function->n_lines;
         it++) {
        const uint32_t point = tc_coverage_point(coverage, it->file, it->line, 0, 0);
        if (point != TC_NO_POINT)
            flow->lines[flow->n_lines++] = (line_block){point, it->block};
    }
    qsort(flow->lines, flow->n_lines, sizeof *flow->lines, by_point);
}

/* A branch is on the last line of its block, or of the nearest earlier block that has one. */
static const tc_block_line **find_last_lines(const tc_noted_function *function, tc_arena *scratch)
{
    const tc_block_line **last = TC_NEW(scratch, const tc_block_line *, function->n_blocks);
    for (size_t i = 0; last && i < function->n_lines; i++)
        last[function->lines[i].block] = &function->lines[i];
    for (size_t i = 1; last && i < function->n_blocks; i++)
        last[i] = last[i] ? last[i] : last[i - 1];
    return last;
}

static void find_branches(tc_flow *flow, const tc_noted_function *function, tc_coverage *coverage,
                          tc_arena *scratch)
{
    const tc_block_line **last_lines = find_last_lines(function, scratch);
    tc_map n_on_line = {0};
    const tc_arc *arcs = function->arcs;
    for (size_t first = 0, end = 0; last_lines && first < function->n_arcs; first = end) {
        uint32_t n_ways = 0;
        for (; end < function->n_arcs && arcs[end].from == arcs[first].from; end++)
            n_ways += !arcs[end].is_fake;
        const tc_block_line *at = last_lines[arcs[first].from];
        if (n_ways < 2 || !at)
            continue;
        const uint32_t line = tc_coverage_point(coverage, at->file, at->line, 0, 0);
        void **known = tc_map_place(&n_on_line, (tc_map_key){NULL, &line, sizeof line}, scratch);
        if (!known || (!*known && !(*known = TC_NEW(scratch, uint32_t, 1))))
            return;
        const uint32_t branch = ++*(uint32_t *)*known;
        for (uint32_t i = (uint32_t)first, way = 0; i < end; i++)
            if (!arcs[i].is_fake)
                flow->arcs[i].point =
                    tc_coverage_point(coverage, at->file, at->line, branch, way++);
    }
}

bool tc_flows_add(tc_flows *flows, const tc_noted_function *function, uint64_t *counters,
                  tc_arena *scratch)
{
    tc_arena *arena = flows->coverage->arena;
    const size_t n_arcs = function->n_arcs + 1;
    tc_flow flow = {.next = flows->first,
                    .n_arcs = n_arcs,
                    .n_blocks = TC_MAX(function->n_blocks, TC_EXIT_BLOCK + 1),
                    .arcs = TC_NEW(arena, arc, n_arcs),
                    .counted = TC_NEW(arena, uint32_t, function->n_counters),
                    .deductions = TC_NEW(arena, deduction, n_arcs),
                    .lines = TC_NEW(arena, line_block, function->n_lines)};
    flow.counters = counters;
    flow.blocks = TC_NEW(arena, block, flow.n_blocks);
    if (arena->failed)
        return false;
    if (!function->is_artificial)
        find_lines(&flow, function, flows->coverage);
    if (!flow.n_lines)
        return !arena->failed;
    for (size_t i = 0; i < function->n_arcs; i++)
        flow.arcs[i] = (arc){function->arcs[i].from, function->arcs[i].to, TC_NO_POINT, 0};
    flow.arcs[function->n_arcs] = (arc){TC_EXIT_BLOCK, TC_ENTRY_BLOCK, TC_NO_POINT, 0};
    find_branches(&flow, function, flows->coverage, scratch);
    if (!plan_deductions(&flow, function, scratch))
        return false;
    flows->first = tc_arena_copy(arena, &flow, sizeof flow);
    return !arena->failed && !scratch->failed;
}

static void set_count(const tc_flow *flow, uint32_t number, uint64_t count)
{
    arc *it = &flow->arcs[number];
    it->count = count;
    flow->blocks[it->from].n_exits += count;
    flow->blocks[it->to].n_entries += count;
}

static void solve(const tc_flow *flow)
{
    memset(flow->blocks, 0, flow->n_blocks * sizeof *flow->blocks);
    for (size_t i = 0; i < flow->n_counters; i++)
        set_count(flow, flow->counted[i], flow->counters[i]);
    for (const deduction *it = flow->deductions; it < flow->deductions + flow->n_deductions; it++) {
        const block *known = &flow->blocks[it->block];
        set_count(flow, it->arc,
                  flow->arcs[it->arc].from == it->block ? known->n_entries - known->n_exits
                                                        : known->n_exits - known->n_entries);
    }
}

/* A line counts as often as its busiest block. */
static void add_hits(const tc_flow *flow, tc_hits *hits)
{
    for (const arc *it = flow->arcs; it < flow->arcs + flow->n_arcs; it++)
        tc_hits_add(hits, it->point, it->count);
    uint64_t most = 0;
    for (const line_block *it = flow->lines, *end = it + flow->n_lines; it < end; it++) {
        most = TC_MAX(most, flow->blocks[it->block].n_entries);
        if (it + 1 == end || it[1].point != it->point) {
            tc_hits_add(hits, it->point, most);
            most = 0;
        }
    }
}

void tc_flows_collect(const tc_flows *flows, bool are_whole)
{
    for (const tc_flow *flow = flows->first; flow; flow = flow->next) {
        uint64_t any = 0;
        for (size_t i = 0; i < flow->n_counters; i++)
            any |= flow->counters[i];
        if (!any)
            continue;
        if (are_whole) {
            solve(flow);
            add_hits(flow, &flows->coverage->hits);
        }
        memset(flow->counters, 0, flow->n_counters * sizeof *flow->counters);
    }
}
