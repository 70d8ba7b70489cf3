/* Adds up each tile's blocks and vertices. */
#include "engine/ipu/tile_total.h"

#include <inttypes.h>

typedef struct {
    tc_tile_total total;
    size_t n_kernels;
    const tc_kernel **kernels;
    const tc_row_call *row_call; /* of the last vertex */
} tally;

const tc_vertex *tc_tile_total_find_host_vertex(const tc_program *program)
{
    for (size_t i = 0; i < program->n_steps; i++)
        for (size_t j = 0; j < program->steps[i]->n_vertices; j++)
            if (!program->steps[i]->vertices[j].state)
                return &program->steps[i]->vertices[j];
    return NULL;
}

/* A tile has one copy of a kernel, however many of its vertices use it. */
static void add_vertex(tally *tile, const tc_vertex *vertex, tc_arena *arena)
{
    const tc_kernel *kernel = vertex->kernel;
    /* Steps that share a row call are turns of one vertex, which has one state. */
    if (!vertex->row_call || vertex->row_call != tile->row_call)
        tile->total.state_bytes += vertex->state_bytes;
    tile->row_call = vertex->row_call;
    for (size_t i = 0; i < tile->n_kernels; i++)
        if (tile->kernels[i] == kernel)
            return;
    tile->total.code_bytes +=
        (uint64_t)kernel->footprint.code_bytes + kernel->footprint.constant_bytes;
    const tc_kernel **kernels =
        tc_arena_grow(arena, tile->kernels, tile->n_kernels, sizeof(const tc_kernel *));
    if (!kernels)
        return;
    kernels[tile->n_kernels++] = kernel;
    tile->kernels = kernels;
}

tc_tile_total tc_tile_total_of_fullest(const tc_program *program)
{
    const uint32_t n_tiles = tc_program_count_used_tiles(program);
    tally *tiles = TC_NEW(program->arena, tally, n_tiles);
    if (program->arena->failed || tc_tile_total_find_host_vertex(program))
        return (tc_tile_total){0};
    for (size_t i = 0; i < program->n_tensors; i++) {
        const tc_tensor *tensor = program->tensors[i];
        for (size_t j = 0; j < tensor->n_blocks; j++)
            tiles[tensor->blocks[j].tile].total.data_bytes +=
                tensor->blocks[j].n_elems * tc_type_size(tensor->type);
    }
    for (size_t i = 0; i < program->n_steps; i++) {
        const tc_step *step = program->steps[i];
        for (size_t j = 0; !step->is_repeat && j < step->n_vertices; j++)
            add_vertex(&tiles[step->vertices[j].tile], &step->vertices[j], program->arena);
    }
    tc_tile_total fullest = {0};
    for (uint32_t tile = 0; tile < n_tiles; tile++) {
        if (tc_tile_total_bytes(tiles[tile].total) > tc_tile_total_bytes(fullest)) {
            fullest = tiles[tile].total;
            fullest.tile = tile;
        }
    }
    fullest.is_known = true;
    return fullest;
}

tc_phrase tc_tile_total_describe(tc_tile_total total)
{
    tc_phrase phrase = {""};
    tc_phrase_add(&phrase,
                  "tile %" PRIu32 " has %" PRIu64 " byte%s of data, %" PRIu64
                  " of vertex state and %" PRIu64 " of code",
                  total.tile, total.data_bytes, tc_plural(total.data_bytes), total.state_bytes,
                  total.code_bytes);
    return phrase;
}
