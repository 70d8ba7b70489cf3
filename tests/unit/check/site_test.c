#include "engine/check/site.h"
#include "tests/unit/test.h"

static tc_source find_line(const void *file, uint32_t place, bool may_guess)
{
    return (tc_source){file, 100 + place, may_guess};
}

TEST(each_body_of_code_keeps_its_own_sites)
{
    tc_arena arena = {0};
    tc_sites sites = {0};
    const tc_line_map c = {"k.c", 10, find_line, NULL}, assembly = {"k.S", 3, find_line, NULL};
    const tc_site first = tc_sites_add(&sites, c, &arena);
    const tc_site second = tc_sites_add(&sites, assembly, &arena);
    CHECK_EQUAL(tc_sites_add(&sites, c, &arena), first);
    CHECK_TEXT(tc_sites_find_line(&sites, first + 9, false).file, "k.c");
    CHECK_TEXT(tc_sites_find_line(&sites, second, false).file, "k.S");
    CHECK_EQUAL(tc_sites_find_line(&sites, second + 2, false).line, 102);
    CHECK(tc_sites_find_line(&sites, second, true).is_approximate);
    CHECK(!tc_sites_find_line(&sites, second + 3, true).file);
    CHECK(!tc_sites_find_line(&sites, TC_NO_SITE, true).file);

    CHECK_EQUAL(tc_sites_add(&sites, (tc_line_map){"huge", UINT32_MAX, find_line, NULL}, &arena),
                TC_NO_SITE);
    CHECK(arena.failed);
    tc_arena_free(&arena);
}
