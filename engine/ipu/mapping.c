/* Works out which tile gets which elements of a tensor that is to be sliced. */
#include "engine/ipu/mapping.h"

#include <assert.h>

enum { VECTOR_BYTES = 8, WORD_BYTES = 4, LINEAR_MIN_BYTES = 128 };

static tc_mapping unmapped(uint32_t rank, const uint64_t *shape, uint32_t n_tiles,
                           uint32_t first_tile)
{
    tc_mapping mapping = {.rank = rank, .n_tiles = n_tiles, .first_tile = first_tile, .n_rows = 1};
    memcpy(mapping.shape, shape, rank * sizeof *shape);
    const tc_strided whole = tc_strided_whole(rank, shape);
    mapping.n_columns = tc_strided_count(&whole);
    return mapping;
}

tc_mapping tc_mapping_linear(uint32_t rank, const uint64_t *shape, tc_type type, uint32_t n_tiles,
                             uint32_t first_tile)
{
    tc_mapping mapping = unmapped(rank, shape, n_tiles, first_tile);
    mapping.grain = VECTOR_BYTES / tc_type_size(type);
    const uint64_t n_grains = tc_ceil_div(mapping.n_columns, mapping.grain);
    if (n_grains == 0)
        return mapping;
    const uint64_t most_parts = TC_MAX(1, n_grains / (LINEAR_MIN_BYTES / VECTOR_BYTES));
    const uint64_t part_grains = tc_ceil_div(n_grains, TC_MIN(most_parts, n_tiles));
    mapping.n_parts = (uint32_t)tc_ceil_div(n_grains, part_grains);
    return mapping;
}

/* Boost 1.70's hash_combine for 64 bits. */
static uint64_t hash_combine(uint64_t hash, uint64_t value)
{
    const uint64_t multiplier = UINT64_C(0xc6a4a7935bd1e995), mixed = value * multiplier;
    return (hash ^ (mixed ^ mixed >> 47) * multiplier) * multiplier + 0xe6546b64;
}

uint32_t tc_mapping_first_tile(uint32_t rank, const uint64_t *shape, const tc_slice_window *window,
                               uint32_t n_tiles)
{
    uint64_t hash = 0x9e3779b9;
    for (uint32_t dim = 0; dim < rank; dim++)
        hash = hash_combine(hash, shape[dim]);
    for (uint32_t i = 0; i < window->n_dims; i++)
        hash = hash_combine(hash, window->dims[i]);
    for (uint32_t i = 0; i < window->n_dims; i++)
        hash = hash_combine(hash, window->sizes[i]);
    return (uint32_t)(hash % n_tiles);
}

/* The dimension that a slice shrinks most comes first, which leaves the least for the others to
 * do. Ties keep the window's order. */
static void order_dimensions(tc_mapping *mapping, const tc_slice_window *window)
{
    bool is_sliced[TC_RANK_MAX] = {false};
    for (uint32_t i = 0; i < window->n_dims; i++) {
        uint32_t place = 0;
        for (uint32_t j = 0; j < window->n_dims; j++) {
            const uint64_t own = window->sizes[i] * mapping->shape[window->dims[j]];
            const uint64_t other = window->sizes[j] * mapping->shape[window->dims[i]];
            place += other < own || (other == own && j < i);
        }
        mapping->order[place] = window->dims[i];
        is_sliced[window->dims[i]] = true;
    }
    mapping->n_sliced = window->n_dims;
    for (uint32_t dim = 0, place = window->n_dims; dim < mapping->rank; dim++)
        if (!is_sliced[dim])
            mapping->order[place++] = dim;
}

static void view_as_matrix(tc_mapping *mapping)
{
    const tc_strided ordered =
        tc_strided_permute(tc_strided_whole(mapping->rank, mapping->shape), mapping->order);
    uint32_t inverse[TC_RANK_MAX] = {0};
    mapping->n_rows = mapping->n_columns = 1;
    for (uint32_t place = 0; place < mapping->rank; place++) {
        inverse[mapping->order[place]] = place;
        if (place < mapping->n_sliced)
            mapping->n_rows *= ordered.shape[place];
        else
            mapping->n_columns *= ordered.shape[place];
    }
    mapping->to_tensor = tc_strided_flatten(ordered);
    mapping->to_matrix = tc_strided_flatten(
        tc_strided_permute(tc_strided_whole(ordered.rank, ordered.shape), inverse));
}

tc_mapping tc_mapping_sliceable(uint32_t rank, const uint64_t *shape, tc_type type,
                                const tc_slice_window *window, uint64_t min_grain, uint32_t n_tiles)
{
    const uint32_t first_tile = tc_mapping_first_tile(rank, shape, window, n_tiles);
    tc_mapping mapping = unmapped(rank, shape, n_tiles, first_tile);
    if (window->n_dims == 0 || mapping.n_columns == 0)
        return tc_mapping_linear(rank, shape, type, n_tiles, first_tile);
    order_dimensions(&mapping, window);
    view_as_matrix(&mapping);

    const uint32_t size = tc_type_size(type);
    uint64_t most_columns = TC_MAX(tc_ceil_div(mapping.n_columns, n_tiles), min_grain);
    if (window->n_dims == 1 && size < WORD_BYTES && min_grain * size >= WORD_BYTES)
        most_columns = tc_round_up(most_columns, WORD_BYTES / size);
    mapping.n_parts = (uint32_t)tc_ceil_div(mapping.n_columns, most_columns);
    mapping.part_columns = tc_ceil_div(mapping.n_columns, mapping.n_parts);
    return mapping;
}

tc_mapping tc_mapping_resize(tc_mapping mapping, uint32_t dim, uint64_t extent)
{
    mapping.shape[dim] = extent;
    if (mapping.n_sliced)
        view_as_matrix(&mapping);
    return mapping;
}

uint32_t tc_mapping_tile(const tc_mapping *mapping, uint32_t part)
{
    return (mapping->first_tile + part) % mapping->n_tiles;
}

static uint64_t first_column(const tc_mapping *mapping, uint32_t part)
{
    if (mapping->n_sliced)
        return TC_MIN(part * mapping->part_columns, mapping->n_columns);
    const uint64_t n_grains = tc_ceil_div(mapping->n_columns, mapping->grain);
    return TC_MIN(part * n_grains / mapping->n_parts * mapping->grain, mapping->n_columns);
}

uint64_t tc_mapping_columns(const tc_mapping *mapping, uint32_t part)
{
    return first_column(mapping, part + 1) - first_column(mapping, part);
}

static uint32_t part_of_column(const tc_mapping *mapping, uint64_t column)
{
    if (mapping->n_sliced)
        return (uint32_t)(column / mapping->part_columns);
    const uint64_t n_grains = tc_ceil_div(mapping->n_columns, mapping->grain);
    return (uint32_t)(((column / mapping->grain + 1) * mapping->n_parts - 1) / n_grains);
}

tc_mapped tc_mapping_find(const tc_mapping *mapping, uint64_t index)
{
    uint64_t run = UINT64_MAX;
    if (mapping->n_sliced)
        index = tc_strided_locate(&mapping->to_matrix, index, &run);
    const uint64_t row = index / mapping->n_columns, column = index % mapping->n_columns;
    const uint32_t part = part_of_column(mapping, column);
    const uint64_t width = tc_mapping_columns(mapping, part);
    const uint64_t inside = column - first_column(mapping, part);
    return (tc_mapped){part, row * width + inside, TC_MIN(run, width - inside)};
}

uint64_t tc_mapping_locate(const tc_mapping *mapping, uint32_t part, uint64_t offset, uint64_t *run)
{
    const uint64_t width = tc_mapping_columns(mapping, part);
    assert(width > 0);
    const uint64_t row = offset / width, inside = offset % width;
    uint64_t index = row * mapping->n_columns + first_column(mapping, part) + inside;
    *run = UINT64_MAX;
    if (mapping->n_sliced)
        index = tc_strided_locate(&mapping->to_tensor, index, run);
    *run = TC_MIN(*run, width - inside);
    return index;
}

/* A place in the variables laid end to end, with a gap where one ends and the next begins. */
static uint64_t place_in_variables(const tc_mapping *mapping, tc_mapped element)
{
    const bool is_second_variable =
        mapping->n_sliced && tc_mapping_columns(mapping, element.part) < mapping->part_columns;
    return first_column(mapping, element.part) * mapping->n_rows + element.offset +
           is_second_variable;
}

uint64_t tc_mapping_count_regions(const tc_mapping *mapping, tc_strided view)
{
    view = tc_strided_flatten(view);
    const uint64_t n_elems = tc_strided_count(&view);
    uint64_t n_regions = 0, region_end = UINT64_MAX, run;
    for (uint64_t i = 0; i < n_elems; i += run) {
        const tc_mapped element = tc_mapping_find(mapping, tc_strided_locate(&view, i, &run));
        const uint64_t place = place_in_variables(mapping, element);
        run = TC_MIN(run, element.run);
        n_regions += place != region_end;
        region_end = place + run;
    }
    return n_regions;
}
