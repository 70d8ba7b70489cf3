#include "engine/exchange/assembler.h"
#include "tests/unit/test.h"

#define SYNC 0x41800003
#define RETURN 0x43a00000

static void check_row(tc_plan_row actual, tc_plan_row expected)
{
    for (size_t i = 0; i < TC_ROW_WORDS; i++)
        CHECK_EQUAL(actual.words[i], expected.words[i]);
}

TEST(a_lookup_in_each_count_regime)
{
    check_row(tc_assemble_sender(0, 1286, 3),
              (tc_plan_row){{SYNC, 0x40a00086, 0x78400001, RETURN}});
    check_row(tc_assemble_receiver(1286, 3),
              (tc_plan_row){{1, SYNC, 0x641c0000, 0x64008640, 0x61800000, 0x40a00007, RETURN}});
    check_row(tc_assemble_sender(736, 100, 52),
              (tc_plan_row){{SYNC, 0x40a0003e, 0x7e600002, RETURN}});
    check_row(tc_assemble_receiver(100, 52),
              (tc_plan_row){{1, SYNC, 0x641c0000, 0x61d00000, 0x64000640, 0x40a00038, RETURN}});
    check_row(tc_assemble_sender(32, 0, 4148),
              (tc_plan_row){{SYNC, 0x40a0006c, 0x7fe00001, 0x766fc001, RETURN}});
    check_row(tc_assemble_receiver(0, 4148),
              (tc_plan_row){{1, SYNC, 0x641c0000, 0x61980000, 0x67ffc640, 0x40a00038, RETURN}});
}

TEST(a_multicast_waits_for_its_nearest_mux)
{
    tc_plan_row rows[2];
    check_row(tc_assemble_multicast(736, (const uint32_t[]){100, 900}, 2, 52, rows),
              (tc_plan_row){{SYNC, 0x40a00021, 0x7e600003, RETURN}});
    check_row(rows[0],
              (tc_plan_row){{SYNC, 0x6414c020, 0x61d14000, 0x64000640, 0x40a00038, RETURN}});
    check_row(rows[1],
              (tc_plan_row){{SYNC, 0x64000020, 0x62214000, 0x64000640, 0x40a00038, RETURN}});
}

TEST(a_lone_receiver_gets_one_direction_and_a_short_row_is_padded)
{
    tc_plan_row row;
    check_row(tc_assemble_multicast(736, (const uint32_t[]){100}, 1, 2, &row),
              (tc_plan_row){{SYNC, 0x78200002, 0x40a00003, RETURN}});
}
