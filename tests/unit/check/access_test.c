#include "engine/check/access.h"
#include "engine/check/fault.h"
#include "tests/unit/check/tile_rig.h"
#include "tests/unit/test.h"

#define BIT(kind) TC_KIND_BIT(TC_##kind)

TEST(six_interleaved_workers_that_keep_to_their_words_pass)
{
    static const uint32_t order[] = {3, 0, 5, 1, 4, 2};
    tc_tile_rig *rig = tc_tile_rig_start(TC_HALF);
    for (int32_t round = 0; round < RIG_BYTES; round += 24) {
        for (int32_t half = 0; half < 4; half += 2) {
            for (size_t i = 0; i < 6; i++)
                tc_tile_rig_load(rig, order[i], rig->x, round + 4 * (int32_t)order[i] + half, 2, 1);
            for (size_t i = 6; i-- > 0;)
                tc_tile_rig_store(rig, order[i], rig->y, round + 4 * (int32_t)order[i] + half, 2,
                                  2);
        }
    }
    CHECK_EQUAL(rig->contexts[4].loads, 8);
    CHECK_EQUAL(rig->contexts[4].stores, 8);
    CHECK_EQUAL(tc_tile_rig_end(rig), 0);
    REQUIRE(rig->step.n_ranges == 12);
    for (const tc_range *range = rig->step.ranges; range < rig->step.ranges + 12; range++) {
        CHECK_EQUAL(range->tile, RIG_TILE);
        CHECK_EQUAL(range->start, 4 * range->worker);
        CHECK(range->length == 4 && range->stride == 24 && range->count == 4);
    }
    CHECK_EQUAL(tc_tile_rig_author(rig, rig->y, 24 + 4 * 5), TC_BY_WORKER + 5);
    CHECK_EQUAL(tc_checker_last_store(rig->checker, RIG_TILE, rig->y->blocks->address, NULL).line,
                2);
}

TEST(each_rule_names_the_context_the_line_and_the_element)
{
    static const struct {
        size_t tensor;
        int32_t offset;
        uint32_t size_bytes;
        bool is_store;
        tc_kind kind;
        const char *message;
    } rows[] = {
        {0, RIG_BYTES, 4, false, TC_OUT_OF_BOUNDS_READ,
         "worker 4 at tile.S:17 loads 4 bytes from x[24], just past the end of its 24 elements"},
        {1, -8, 4, true, TC_OUT_OF_BOUNDS_WRITE,
         "worker 4 at tile.S:17 stores 4 bytes to y[-2], 8 bytes before the start of its 24 "
         "elements"},
        {0, 8, 8, true, TC_INPUT_MODIFIED,
         "worker 4 at tile.S:17 stores 8 bytes to x[2], which is an input"},
        {1, 4, 4, false, TC_UNINITIALISED_READ,
         "worker 4 at tile.S:17 loads 4 bytes from y[1], which nothing has written"},
        {2, 4, 8, false, TC_MISALIGNED, "worker 4 at tile.S:17 loads 8 bytes from z[1], whose"},
    };
    for (size_t i = 0; i < TC_COUNT(rows); i++) {
        tc_tile_rig *rig = tc_tile_rig_start(TC_FLOAT);
        (rows[i].is_store ? tc_tile_rig_store : tc_tile_rig_load)(
            rig, 4, rig->program.tensors[rows[i].tensor], rows[i].offset, rows[i].size_bytes, 17);
        REQUIRE(tc_tile_rig_end(rig) == TC_KIND_BIT(rows[i].kind));
        CHECK_CONTAINS(rig->findings.items->message, rows[i].message);
        CHECK(rig->findings.items->tile == RIG_TILE && rig->findings.items->worker == 4);
        CHECK_EQUAL(rig->findings.items->source.line, 17);
    }
}

TEST(a_wild_access_is_left_to_the_executor_to_report)
{
    tc_tile_rig *rig = tc_tile_rig_start(TC_FLOAT);
    const tc_device *device = rig->program.device;
    const tc_access wild[] = {{device->first_address - 4, 4, 4, false, .site = rig->first_site + 1},
                              {device->end_address - 4, 8, 4, true, .site = rig->first_site + 2},
                              {INT64_MAX, SIZE_MAX, 1, true, .site = rig->first_site + 3}};
    for (size_t i = 0; i < TC_COUNT(wild); i++)
        CHECK(!tc_access_check(&rig->contexts[0], &wild[i]));
    CHECK_EQUAL(rig->findings.n_items, 0);
    tc_fault_wild(&rig->contexts[TC_SUPERVISOR], &wild[1], NULL);
    CHECK_EQUAL(tc_tile_rig_end(rig), BIT(OUT_OF_BOUNDS_WRITE));
    CHECK_CONTAINS(rig->findings.items->message,
                   "the supervisor at tile.S:2 stores 8 bytes from z[");
}

TEST(interleaved_merges_are_each_their_own_contexts)
{
    tc_tile_rig *rig = tc_tile_rig_start(TC_HALF);
    for (uint32_t worker = 6; worker-- > 0;)
        tc_tile_rig_load(rig, worker, rig->y, 4 * (int32_t)worker, 4, 10 + worker);
    for (uint32_t worker = 0; worker < 6; worker++)
        if (worker != 2)
            tc_tile_rig_store(rig, worker, rig->y, 4 * (int32_t)worker, 4, 20);
    /* Worker 3 ends while worker 2 may still store. */
    tc_checker_end_context(&rig->contexts[3]);
    CHECK_EQUAL(rig->findings.n_items, 0);
    CHECK_EQUAL(tc_tile_rig_end(rig), BIT(UNINITIALISED_READ));
    CHECK_EQUAL(rig->findings.n_items, 1);
    CHECK_CONTAINS(rig->findings.items->message, "worker 2 at tile.S:12 loads 4 bytes from y[4]");
}

TEST(one_contexts_merge_excuses_no_other_contexts_store)
{
    tc_tile_rig *rig = tc_tile_rig_start(TC_HALF);
    rig->fields[1].span.n_elems--;
    tc_tile_rig_next_vertex(rig);
    tc_tile_rig_load(rig, 1, rig->y, RIG_BYTES - 4, 4, 1);
    tc_tile_rig_store(rig, 0, rig->y, RIG_BYTES - 4, 4, 2);
    CHECK(tc_tile_rig_end(rig) & BIT(OUT_OF_BOUNDS_WRITE));
}
