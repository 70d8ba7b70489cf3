/* Works out where the cycles of a program's steps come from. */
#include "engine/ipu/outcome.h"

/* A total with an estimate in it is an estimate. */
const tc_cycles_origin_info tc_cycles_origins[TC_CYCLES_ORIGIN_COUNT] = {
    [TC_CYCLES_ESTIMATED] = {"estimate", "estimated", "estimated cycles"},
    [TC_CYCLES_SIMULATED] = {"simulator", "simulated", "simulated cycles"},
    [TC_CYCLES_MIXED] = {"estimate", "part simulated and part estimated",
                         "cycles (part simulated and part estimated)"},
};

tc_cycles_origin tc_steps_cycles_origin(const tc_step_outcome *steps, size_t n_steps)
{
    bool has_simulated = false, has_estimated = false;
    for (const tc_step_outcome *step = steps; step < steps + n_steps; step++) {
        has_estimated |= step->cycles > 0 && (step->n_events > 0 || step->n_activities == 0);
        for (size_t i = 0; i < step->n_activities; i++)
            *(step->activities[i].is_simulated ? &has_simulated : &has_estimated) = true;
    }
    return !has_simulated  ? TC_CYCLES_ESTIMATED
           : has_estimated ? TC_CYCLES_MIXED
                           : TC_CYCLES_SIMULATED;
}
