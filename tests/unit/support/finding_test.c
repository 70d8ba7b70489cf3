#include "engine/support/finding.h"
#include "tests/unit/test.h"

TEST(a_flood_of_one_kind_is_counted_and_hides_no_other)
{
    tc_arena arena = {0};
    static tc_findings findings;
    tc_findings_start(&findings, &arena);
    for (int i = 0; i < 1000; i++)
        tc_findings_add(&findings, TC_MISMATCH, "number %d", i / 2);
    tc_findings_add(&findings, TC_NOTE, "a remark");
    tc_findings_add(&findings, TC_CRASH, "the end");

    CHECK_EQUAL(findings.n_items, TC_FINDINGS_PER_KIND + 2);
    CHECK_EQUAL(findings.items[0].count, 2);
    CHECK_EQUAL(findings.items[TC_FINDINGS_PER_KIND - 1].count,
                1000 - 2 * (TC_FINDINGS_PER_KIND - 1));
    CHECK_EQUAL(tc_findings_kinds(findings.items, findings.n_items),
                TC_KIND_BIT(TC_MISMATCH) | TC_KIND_BIT(TC_CRASH));
    tc_arena_free(&arena);
}
