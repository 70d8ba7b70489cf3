#include "engine/batch/ordinals.h"
#include "tests/unit/test.h"

static tc_ordinals set_of(const uint64_t *items, size_t n_items)
{
    tc_ordinals set = {0};
    for (size_t i = 0; i < n_items; i++)
        REQUIRE(tc_ordinals_add(&set, items[i], NULL));
    tc_ordinals_sort(&set);
    return set;
}

TEST(sets_are_sorted_and_subtracted)
{
    tc_ordinals set = set_of((const uint64_t[]){9, UINT64_MAX, 3, 9, 0}, 5);
    tc_ordinals others = set_of((const uint64_t[]){4, 3, 0}, 3), none = {0};
    tc_ordinals_subtract(&set, &none);
    CHECK_EQUAL(tc_ordinals_count(&set), 4);
    tc_ordinals_subtract(&set, &others);
    REQUIRE(tc_ordinals_count(&set) == 2);
    CHECK_EQUAL(tc_ordinals_items(&set)[0], 9);
    CHECK_EQUAL(tc_ordinals_items(&set)[1], UINT64_MAX);
    tc_ordinals_free(&set);
    tc_ordinals_free(&others);
}
