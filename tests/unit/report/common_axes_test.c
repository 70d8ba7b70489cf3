#include "tools/report/common_axes.h"

#include "tests/unit/test.h"

#include <stdio.h>

static void add_sizes(tc_common_axes *axes, const int *sizes, tc_arena *arena)
{
    for (; *sizes >= 0; sizes++) {
        char id[32];
        snprintf(id, sizeof id, "k/t/n=%d", *sizes);
        tc_common_axes_add(axes, id, arena);
    }
}

TEST(a_remainder_is_named_only_if_more_than_the_least_size_shows_it)
{
    static const struct {
        int failed[8], passed[4];
        const char *words;
    } rows[] = {
        {{1, 2, 3, 7, 25, -1}, {0, -1}, "n >= 1"},
        {{1, 2, 3, 7, 25, -1}, {0, 4, -1}, "n not a multiple of 4"},
    };
    for (size_t i = 0; i < TC_COUNT(rows); i++) {
        tc_arena arena = {0};
        tc_common_axes failed = {0}, all = {0};
        tc_text words = {0};
        add_sizes(&failed, rows[i].failed, &arena);
        add_sizes(&all, rows[i].failed, &arena);
        add_sizes(&all, rows[i].passed, &arena);
        tc_common_axes_describe(&failed, &all, &words);
        CHECK_TEXT(tc_text_string(&words), rows[i].words);
        tc_text_free(&words);
        tc_arena_free(&arena);
    }
}
