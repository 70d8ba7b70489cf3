/* Keeps the shadow in step with the program: rights when a vertex starts, and ranges and authors
 * when a tile's work ends. */
#include "engine/check/checker.h"

#include "engine/check/doubt.h"
#include "engine/check/merge.h"
#include "engine/check/ranges.h"
#include "engine/check/state.h"
#include "engine/check/static_data.h"
#include "engine/check/whole.h"
#include "engine/ipu/guard.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

tc_checker *tc_checker_new(void)
{
    tc_checker *checker = calloc(1, sizeof *checker);
    if (checker && (checker->shadow = tc_shadow_new()))
        return checker;
    free(checker);
    return NULL;
}

void tc_checker_free(tc_checker *checker)
{
    if (!checker)
        return;
    tc_shadow_free(checker->shadow);
    tc_arena_free(&checker->static_data.arena);
    free(checker);
}

static bool spans_tiles(const tc_program *program)
{
    const tc_block *first = NULL;
    for (size_t i = 0; i < program->n_tensors; i++) {
        for (size_t j = 0; j < program->tensors[i]->n_blocks; j++) {
            const tc_block *block = &program->tensors[i]->blocks[j];
            first = first ? first : block;
            if (block->tile != first->tile)
                return true;
        }
    }
    return false;
}

bool tc_checker_spans_tiles(const tc_checker *checker)
{
    return checker->spans_tiles;
}

void tc_checker_start_program(tc_checker *checker, const tc_program *program)
{
    checker->program = program;
    checker->sites = (tc_sites){0};
    checker->n_known = 0;
    checker->spans_tiles = program->has_users_steps || spans_tiles(program);
    checker->stores = (tc_store_log){0};
    tc_doubts_start_program(checker);
}

tc_site tc_checker_add_code(tc_checker *checker, tc_line_map map)
{
    return tc_sites_add(&checker->sites, map, checker->program->arena);
}

void tc_checker_start_step(tc_checker *checker, size_t number)
{
    checker->stores.step = number;
}

void tc_checker_open_tile(tc_checker *checker, tc_memory *memory, uint32_t tile)
{
    checker->tile = tile;
    checker->memory = memory;
    checker->vertices = NULL;
    checker->merges = NULL;
    checker->n_vertices = checker->n_merges = 0;
    checker->windows = (tc_windows){0};
    checker->has_past_marks = checker->is_unmarked = false;
    tc_static_data_forget(checker);
}

void tc_checker_add_areas(tc_checker *checker, const tc_area *areas, size_t n_areas)
{
    tc_whole_mark(checker);
    tc_windows *windows = &checker->windows;
    tc_window *items = TC_NEW(checker->program->arena, tc_window, windows->n_items + n_areas);
    tc_field *fields = TC_NEW(checker->program->arena, tc_field, n_areas);
    if (!items || !fields)
        return;
    memcpy(items, windows->items, windows->n_items * sizeof *items);
    windows->items = checker->vertices[checker->n_vertices - 1].items = items;
    uint8_t *authors = tc_checker_tile(checker)->authors;
    for (size_t i = 0; i < n_areas; i++) {
        const tc_interval bounds = areas[i].bounds;
        fields[i] = (tc_field){.name = areas[i].name,
                               .role = areas[i].may_store ? TC_ROLE_INOUT : TC_ROLE_IN};
        items[windows->n_items++] =
            (tc_window){.field = &fields[i], .bounds = bounds, .reach = bounds};
        memset(authors + bounds.start, TC_BY_HOST, bounds.end - bounds.start);
        tc_shadow_grant(checker->shadow, bounds, authors, areas[i].may_store);
    }
    tc_doubts_withhold(checker);
}

/* The next vertex uses the same addresses for its own areas, and that is no race. */
static void forget_areas(tc_checker *checker)
{
    tc_windows *windows = &checker->windows;
    while (windows->n_items && !windows->items[windows->n_items - 1].span.tensor) {
        const tc_interval reach = windows->items[--windows->n_items].reach;
        if (checker->has_past_marks)
            tc_shadow_gather(checker->shadow, reach);
        tc_shadow_clear(checker->shadow, reach);
        tc_memory_soil(checker->memory, checker->tile, reach.start, reach.end);
    }
}

void tc_checker_start_vertex(tc_checker *checker, const tc_vertex *vertex)
{
    tc_arena *arena = checker->program->arena;
    tc_whole_mark(checker);
    tc_static_data_leave(checker);
    forget_areas(checker);
    for (size_t i = 0; i < checker->windows.n_items; i++)
        tc_shadow_retire(checker->shadow, checker->windows.items[i].reach);
    checker->has_past_marks |= checker->windows.n_items > 0;
    checker->n_vertices_seen++;

    tc_windows *vertices =
        tc_arena_grow(arena, checker->vertices, checker->n_vertices, sizeof *vertices);
    const tc_windows windows = checker->windows =
        vertices ? tc_windows_of(vertex, arena) : (tc_windows){0};
    if (!vertices)
        return;
    vertices[checker->n_vertices++] = windows;
    checker->vertices = vertices;
    for (size_t i = 0; i < windows.n_items; i++)
        assert(tc_span_tile(windows.items[i].span) == checker->tile);
    tc_whole_start_vertex(checker);
    tc_doubts_withhold(checker);
}

const tc_window *tc_checker_window_at(const tc_context *context, uint32_t address)
{
    const tc_window *window = tc_windows_near(context->checker->windows, address);
    return window && window->span.tensor && address >= window->bounds.start &&
                   address <= window->bounds.end
               ? window
               : NULL;
}

tc_context tc_checker_start_context(tc_checker *checker, uint32_t number)
{
    const uint32_t me = 1u << number;
    return (tc_context){.shadow = checker->shadow,
                        .me = me * TC_EACH_BYTE,
                        .others = (TC_MARK_CONTEXTS & ~me) * TC_EACH_BYTE,
                        .stamp = tc_stamp_make(checker->n_vertices_seen, number, TC_NO_SITE),
                        .checker = checker,
                        .number = number,
                        .first_merge = checker->n_merges};
}

void tc_checker_end_context(const tc_context *context)
{
    tc_merge_finish_all(context);
}

void tc_checker_order(tc_checker *checker, uint8_t contexts)
{
    tc_whole_mark(checker);
    for (size_t i = 0; i < checker->windows.n_items; i++)
        tc_shadow_settle(checker->shadow, checker->windows.items[i].reach,
                         contexts & TC_MARK_CONTEXTS);
    checker->has_past_marks = true;
    tc_doubts_withhold(checker);
}

/* Of the several contexts that stored to a byte. */
static uint32_t last_writer(const tc_shadow *shadow, uint32_t address, uint32_t writers)
{
    const tc_stamp stamps[] = {shadow->last_stores[address / 4], shadow->overtaken_stores[address]};
    for (size_t i = 0; i < TC_COUNT(stamps); i++)
        if (writers >> tc_stamp_context(stamps[i]) & 1)
            return tc_stamp_context(stamps[i]);
    return (uint32_t)__builtin_ctz(writers);
}

static void record_authors(const tc_shadow *shadow, tc_interval reach, uint8_t *authors)
{
    for (uint32_t at = reach.start, end; at < reach.end; at = end) {
        end = tc_shadow_run_end(shadow->writers, at, reach.end);
        const uint32_t writers = shadow->writers[at] & TC_MARK_CONTEXTS;
        if (writers & (writers - 1))
            for (; at < end; at++)
                authors[at] = (uint8_t)(TC_BY_WORKER + last_writer(shadow, at, writers));
        else if (writers)
            memset(authors + at, TC_BY_WORKER + __builtin_ctz(writers), end - at);
    }
}

/* A merged byte that still holds poison may have been written with that value, or only kept. A
 * neighbour that was put back is as it was. */
static void record_merges(const tc_checker *checker)
{
    const tc_tile_storage *tile = tc_checker_tile(checker);
    for (size_t i = 0; i < checker->n_merges; i++) {
        const tc_merged_word *merge = &checker->merges[i];
        for (uint32_t byte = 0, at = merge->address; byte < 4; byte++, at++)
            if (merge->neighbours >> byte & 1 && tile->bytes[at] == merge->were[byte])
                tile->authors[at] = merge->authors[byte];
            else if (merge->unwritten >> byte & 1 && tile->authors[at] &&
                     tile->bytes[at] == tc_poison_bits(TC_UCHAR))
                tile->authors[at] = (uint8_t)(TC_BY_MERGE + merge->context);
    }
}

static bool has_code_with_cycles(const tc_checker *checker)
{
    for (size_t i = 0; i < checker->sites.n_maps; i++)
        if (checker->sites.maps[i].describe)
            return true;
    return false;
}

static void close_unmarked_window(tc_checker *checker, const tc_window *window,
                                  tc_step_outcome *step)
{
    if (window->whole_use == TC_UNUSED)
        return;
    tc_ranges_add_whole(window, checker->program->arena, step);
    if (window->whole_use == TC_LOADED_WHOLE)
        return;
    const tc_interval bounds = window->bounds;
    memset(tc_checker_tile(checker)->authors + bounds.start,
           TC_BY_WORKER + (int)tc_stamp_context(window->whole_stamp), bounds.end - bounds.start);
    tc_memory_soil(checker->memory, checker->tile, bounds.start, bounds.end);
}

static void close_window(tc_checker *checker, const tc_window *window, tc_step_outcome *step)
{
    if (checker->has_past_marks)
        tc_shadow_gather(checker->shadow, window->reach);
    if (tc_ranges_collect(checker->shadow, window, checker->program->arena, step))
        record_authors(checker->shadow, window->reach, tc_checker_tile(checker)->authors);
    if (checker->spans_tiles)
        tc_store_log_add(&checker->stores, checker->shadow, checker->tile, window->reach,
                         has_code_with_cycles(checker), checker->program->arena);
    tc_shadow_clear(checker->shadow, window->reach);
    tc_memory_soil(checker->memory, checker->tile, window->reach.start, window->reach.end);
}

void tc_checker_close_tile(tc_checker *checker, tc_step_outcome *step)
{
    forget_areas(checker);
    checker->stores.vertices = checker->program->has_users_steps ? checker->vertices : NULL;
    checker->stores.n_vertices = checker->n_vertices;
    checker->stores.now = tc_stamp_make(checker->n_vertices_seen, 0, TC_NO_SITE);
    for (size_t i = 0; i < checker->n_vertices; i++)
        for (size_t j = 0; j < checker->vertices[i].n_items; j++)
            (checker->is_unmarked ? close_unmarked_window
                                  : close_window)(checker, &checker->vertices[i].items[j], step);
    record_merges(checker);
}

tc_store tc_checker_find_store(const tc_checker *checker, uint32_t tile, uint32_t address)
{
    const tc_shadow *shadow = checker->shadow;
    return checker->spans_tiles
               ? tc_store_log_find(&checker->stores, tile, address)
               : (tc_store){.site = tc_stamp_site(shadow->last_stores[address / 4]),
                            .cycle = shadow->store_cycles[address / 4]};
}

tc_source tc_checker_last_store(const tc_checker *checker, uint32_t tile, uint32_t address,
                                tc_phrase *clause)
{
    const tc_store store = tc_checker_find_store(checker, tile, address);
    if (clause)
        *clause = tc_sites_describe(&checker->sites, store.site, store.cycle);
    return tc_sites_find_line(&checker->sites, store.site, false);
}

tc_moment tc_checker_last_store_moment(const tc_checker *checker, uint32_t tile, uint32_t address)
{
    const tc_store store = tc_checker_find_store(checker, tile, address);
    return tc_sites_moment(&checker->sites, store.site, store.cycle);
}
