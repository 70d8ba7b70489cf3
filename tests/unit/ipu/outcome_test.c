/* Tests that cycles count as simulated only if all of them are. */
#include "engine/ipu/outcome.h"
#include "tests/unit/test.h"

TEST(any_estimate_makes_simulated_cycles_mixed)
{
    tc_activity activities[] = {{.is_simulated = true}, {.is_simulated = false}};
    const tc_step_outcome steps[] = {
        {.kind = TC_STEP_SYNC},
        {.kind = TC_STEP_COMPUTE, .cycles = 6, .n_activities = 1, .activities = activities},
        {.kind = TC_STEP_EXCHANGE, .cycles = 4},
        {.kind = TC_STEP_COMPUTE, .cycles = 6, .n_activities = 2, .activities = activities},
    };
    CHECK_EQUAL(tc_steps_cycles_origin(steps, 1), TC_CYCLES_ESTIMATED);
    CHECK_EQUAL(tc_steps_cycles_origin(steps, 2), TC_CYCLES_SIMULATED);
    CHECK_EQUAL(tc_steps_cycles_origin(steps, 3), TC_CYCLES_MIXED);
    CHECK_EQUAL(tc_steps_cycles_origin(steps + 2, 1), TC_CYCLES_ESTIMATED);
    CHECK_EQUAL(tc_steps_cycles_origin(steps + 3, 1), TC_CYCLES_MIXED);
}
