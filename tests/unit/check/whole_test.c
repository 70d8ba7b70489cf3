/* Tests that taking whole accesses without marks changes nothing that the checker reports. */
#include "engine/check/state.h"
#include "engine/check/whole.h"
#include "engine/support/random.h"
#include "engine/support/text.h"
#include "tests/unit/check/tile_rig.h"
#include "tests/unit/test.h"

static void make_random_access(tc_tile_rig *rig, uint32_t line, tc_random *random)
{
    const tc_tensor *const tensors[] = {rig->x, rig->y, rig->z};
    const tc_tensor *tensor = tensors[tc_random_below(random, 3)];
    const uint32_t context = tc_random_below(random, 3), shape = tc_random_below(random, 10);
    const int32_t offset = shape == 0 ? 4 : shape == 1 ? -4 : 0;
    const uint32_t size_bytes = shape == 2 ? 4 : shape == 3 ? RIG_BYTES + 1 : RIG_BYTES;
    const bool is_store = tc_random_below(random, 4) ? tensor == rig->y : tensor != rig->y;
    (is_store ? tc_tile_rig_store : tc_tile_rig_load)(rig, context, tensor, offset, size_bytes,
                                                      line);
}

static void describe(const tc_tile_rig *rig, tc_text *out)
{
    for (size_t i = 0; i < rig->findings.n_items; i++)
        tc_text_printf(out, "%s\n", rig->findings.items[i].message);
    for (size_t i = 0; i < rig->step.n_ranges; i++) {
        const tc_range *r = &rig->step.ranges[i];
        tc_text_printf(out, "%u %u %u %u %d %d %u %u %u\n", r->tile, r->worker, r->tensor, r->block,
                       r->is_write, (int)r->start, r->length, r->stride, r->count);
    }
    const tc_tensor *const tensors[] = {rig->x, rig->y, rig->z};
    for (size_t i = 0; i < TC_COUNT(tensors); i++) {
        for (int32_t at = -4; at < RIG_BYTES + 4; at += 2) {
            const uint8_t author = tc_tile_rig_author(rig, tensors[i], at);
            const uint32_t address = tensors[i]->blocks->address + (uint32_t)at;
            tc_text_printf(out, " %u:%u", author,
                           author < TC_BY_WORKER
                               ? 0
                               : tc_checker_last_store(rig->checker, RIG_TILE, address, NULL).line);
        }
    }
}

/* Returns whether the vertex ended without marks. */
static bool play(uint64_t seed, bool marks_at_once, tc_text *out)
{
    tc_random random = {seed};
    tc_tile_rig *rig = tc_tile_rig_start(TC_INT);
    if (marks_at_once)
        tc_whole_mark(rig->checker);
    for (uint32_t line = tc_random_below(&random, 5); line > 0; line--) {
        const uint32_t event = tc_random_below(&random, 12);
        if (event == 0)
            tc_tile_rig_next_vertex(rig);
        else if (event == 1)
            tc_checker_order(rig->checker, 1);
        make_random_access(rig, line, &random);
    }
    const bool was_unmarked = rig->checker->is_unmarked;
    tc_tile_rig_end(rig);
    describe(rig, out);
    return was_unmarked && rig->step.n_ranges > 0;
}

TEST(findings_ranges_and_authors_are_those_that_marks_give)
{
    unsigned n_unmarked = 0;
    for (uint64_t seed = 0; seed < 2000; seed++) {
        tc_text lazy = {0}, eager = {0};
        n_unmarked += play(seed, false, &lazy);
        CHECK(!play(seed, true, &eager));
        CHECK_TEXT(tc_text_string(&lazy), tc_text_string(&eager));
        tc_text_free(&lazy);
        tc_text_free(&eager);
    }
    CHECK(n_unmarked > 200);
}

TEST(a_whole_access_still_breaks_each_rule)
{
    tc_tile_rig *rig = tc_tile_rig_start(TC_INT);
    tc_tile_rig_load(rig, 0, rig->y, 0, RIG_BYTES, 1);
    CHECK_EQUAL(tc_tile_rig_end(rig), TC_KIND_BIT(TC_UNINITIALISED_READ));

    rig = tc_tile_rig_start(TC_INT);
    tc_tile_rig_store(rig, 0, rig->x, 0, RIG_BYTES, 1);
    CHECK_EQUAL(tc_tile_rig_end(rig), TC_KIND_BIT(TC_INPUT_MODIFIED));

    rig = tc_tile_rig_start(TC_INT);
    tc_tile_rig_load(rig, 0, rig->z, 0, RIG_BYTES, 1);
    tc_tile_rig_store(rig, 1, rig->z, 0, RIG_BYTES, 2);
    CHECK_EQUAL(tc_tile_rig_end(rig), TC_KIND_BIT(TC_WORKER_RACE));
    CHECK_CONTAINS(rig->findings.items->message, "worker 0 at tile.S:1 loads");
}
