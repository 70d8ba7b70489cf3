#include "engine/ipu/mapping.h"

#include "tests/unit/test.h"

enum { TILES = 1472 };
static const uint64_t upstream_shape[] = {15, 812, 512};

static uint64_t slice_regions(const tc_mapping *mapping, uint32_t dim)
{
    const tc_strided whole = tc_strided_whole(mapping->rank, mapping->shape);
    return tc_mapping_count_regions(mapping, tc_strided_slice(whole, dim, 0, 1));
}

/* Worked out from poplibs' rules, and the first tiles with Boost 1.70's hash. */
TEST(upstreams_tensor_has_the_known_layout)
{
    static const struct {
        uint32_t columns, last_columns, parts, first_tile, last_tile, update_tile, fullest;
    } layouts[] = {{283, 17, 1470, 340, 337, 392, 4245},
                   {6, 6, 1280, 408, 215, 1139, 4872},
                   {9, 3, 1354, 908, 789, 302, 4608}};
    for (uint32_t dim = 0; dim < 3; dim++) {
        const tc_slice_window window = {1, {dim}, {1}};
        const tc_mapping m = tc_mapping_sliceable(3, upstream_shape, TC_HALF, &window, 0, TILES);
        CHECK_EQUAL(m.n_parts, layouts[dim].parts);
        CHECK_EQUAL(tc_mapping_columns(&m, 0), layouts[dim].columns);
        CHECK_EQUAL(tc_mapping_columns(&m, m.n_parts - 1), layouts[dim].last_columns);
        CHECK_EQUAL(m.n_rows * tc_mapping_columns(&m, 0), layouts[dim].fullest);
        CHECK_EQUAL(tc_mapping_tile(&m, 0), layouts[dim].first_tile);
        CHECK_EQUAL(tc_mapping_tile(&m, m.n_parts - 1), layouts[dim].last_tile);
        CHECK_EQUAL(slice_regions(&m, dim), layouts[dim].parts);
        const tc_mapping update = tc_mapping_resize(m, dim, 1);
        CHECK_EQUAL(tc_mapping_first_tile(3, update.shape, &window, TILES),
                    layouts[dim].update_tile);
    }
}

TEST(a_linear_mapping_scatters_a_slice_of_the_last_dimension)
{
    const tc_mapping m = tc_mapping_linear(3, upstream_shape, TC_HALF, TILES, 0);
    CHECK_EQUAL(slice_regions(&m, 0), 1);
    CHECK_EQUAL(slice_regions(&m, 1), 15);
    CHECK_EQUAL(slice_regions(&m, 2), 15 * 812);
}

TEST(a_linear_mapping_gives_whole_vectors_and_128_bytes)
{
    const uint64_t small = 63, large = 201;
    CHECK_EQUAL(tc_mapping_linear(1, &small, TC_HALF, TILES, 0).n_parts, 1);
    /* 51 vectors of 4 halves make three parts of 17. */
    const tc_mapping m = tc_mapping_linear(1, &large, TC_HALF, 4, 3);
    CHECK_EQUAL(m.n_parts, 3);
    CHECK_EQUAL(tc_mapping_columns(&m, 1), 68);
    CHECK_EQUAL(tc_mapping_columns(&m, 2), 65);
    CHECK_EQUAL(tc_mapping_tile(&m, 1), 0);
}

TEST(the_grain_is_rounded_to_words_and_then_evened_out)
{
    static const struct {
        tc_type type;
        uint32_t n_columns, grain, parts, columns;
    } rows[] = {{TC_FLOAT, 10, 8, 2, 5}, {TC_FLOAT, 12, 3, 4, 3}, {TC_HALF, 12, 3, 3, 4},
                {TC_UCHAR, 12, 3, 4, 3}, {TC_UCHAR, 16, 5, 2, 8}, {TC_HALF, 12, 0, 12, 1}};
    const tc_slice_window window = {1, {0}, {1}};
    for (size_t i = 0; i < TC_COUNT(rows); i++) {
        const uint64_t shape[] = {2, rows[i].n_columns};
        const tc_mapping m =
            tc_mapping_sliceable(2, shape, rows[i].type, &window, rows[i].grain, TILES);
        CHECK_EQUAL(m.n_parts, rows[i].parts);
        CHECK_EQUAL(m.part_columns, rows[i].columns);
    }
}

TEST(the_dimension_that_shrinks_most_is_outermost)
{
    const uint64_t shape[] = {4, 8, 3, 6};
    const tc_slice_window window = {3, {3, 0, 1}, {3, 2, 1}};
    const tc_mapping m = tc_mapping_sliceable(4, shape, TC_FLOAT, &window, 0, TILES);
    const uint32_t order[] = {1, 3, 0, 2};
    CHECK(memcmp(m.order, order, sizeof order) == 0);
}

TEST(a_shorter_last_part_is_a_variable_of_its_own)
{
    const tc_slice_window window = {1, {0}, {1}};
    const uint64_t even[] = {1, 8}, uneven[] = {1, 7};
    const tc_mapping one = tc_mapping_sliceable(2, even, TC_FLOAT, &window, 0, 4);
    const tc_mapping two = tc_mapping_sliceable(2, uneven, TC_FLOAT, &window, 0, 4);
    CHECK_EQUAL(slice_regions(&one, 0), 1);
    CHECK_EQUAL(slice_regions(&two, 0), 2);
}

static void check_bijection(const tc_mapping *m)
{
    const tc_strided whole = tc_strided_whole(m->rank, m->shape);
    uint64_t n_elems = 0, run, ignored;
    for (uint32_t part = 0; part < m->n_parts; part++) {
        const uint64_t size = m->n_rows * tc_mapping_columns(m, part);
        for (uint64_t offset = 0; offset < size; offset++, n_elems++) {
            const uint64_t index = tc_mapping_locate(m, part, offset, &run);
            REQUIRE(index < tc_strided_count(&whole) && offset + run <= size);
            const tc_mapped found = tc_mapping_find(m, index);
            REQUIRE(found.part == part && found.offset == offset && offset + found.run <= size);
            run = TC_MAX(run, found.run);
            REQUIRE(tc_mapping_locate(m, part, offset + run - 1, &ignored) == index + run - 1);
        }
    }
    CHECK_EQUAL(n_elems, tc_strided_count(&whole));
    CHECK(m->n_parts <= m->n_tiles);
}

TEST(every_element_lies_in_exactly_one_place)
{
    tc_random random = {4};
    for (int trial = 0; trial < 300; trial++) {
        const uint32_t rank = tc_random_below(&random, 5),
                       n_tiles = 1 + tc_random_below(&random, 9);
        const tc_type type = (tc_type)tc_random_below(&random, TC_TYPE_COUNT);
        uint64_t shape[TC_RANK_MAX] = {0};
        tc_slice_window window = {0};
        for (uint32_t dim = 0; dim < rank; dim++) {
            shape[dim] = tc_random_below(&random, 8);
            window.dims[window.n_dims] = dim;
            window.sizes[window.n_dims] = tc_random_below(&random, (uint32_t)shape[dim] + 1);
            window.n_dims += tc_random_below(&random, 2);
        }
        const tc_mapping linear = tc_mapping_linear(rank, shape, type, n_tiles, 0);
        const tc_mapping sliceable =
            tc_mapping_sliceable(rank, shape, type, &window, tc_random_below(&random, 6), n_tiles);
        check_bijection(&linear);
        check_bijection(&sliceable);
    }
}
