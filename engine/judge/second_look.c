/* If the doubtful bytes do matter, the program runs a third time, as it did at first, so that the
 * findings name the race and not the places that its bytes reached. */
#include "engine/judge/second_look.h"

#include "engine/check/doubt.h"

static bool run_again(tc_model *model, size_t n_earlier_findings, tc_outcome *outcome)
{
    const tc_program *program = tc_machine_program(model->machine);
    tc_findings_truncate(program->findings, n_earlier_findings);
    if (!tc_machine_load(model->machine, program))
        return false;
    tc_model_run(model, outcome);
    return true;
}

bool tc_second_look_run(tc_model *model, tc_outcome *outcome)
{
    const tc_findings *findings = tc_machine_program(model->machine)->findings;
    const size_t n_earlier = findings->n_items;
    tc_model_run(model, outcome);
    if (outcome->was_stopped || !tc_doubts_exist(model->checker))
        return true;
    tc_doubts_follow(model->checker, true);
    const bool has_run = run_again(model, n_earlier, outcome);
    tc_doubts_follow(model->checker, false);
    const uint32_t kinds =
        tc_findings_kinds(findings->items + n_earlier, findings->n_items - n_earlier);
    return has_run &&
           (!(kinds & TC_KIND_BIT(TC_UNINITIALISED_READ)) || run_again(model, n_earlier, outcome));
}
