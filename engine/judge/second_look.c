/* If the doubtful bytes do matter, the program runs a third time, without following them, so that
 * the findings name the race and not the places that its bytes reached. */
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

static bool has_found(const tc_findings *findings, size_t n_earlier, tc_kind kind)
{
    return tc_findings_kinds(findings->items + n_earlier, findings->n_items - n_earlier) &
           TC_KIND_BIT(kind);
}

static bool is_simulated(const tc_program *program)
{
    for (size_t i = 0; i < program->n_steps; i++) {
        const tc_step *step = program->steps[i];
        for (size_t k = 0; step->vertices && k < step->n_vertices; k++)
            if (tc_kernel_is_simulated(step->vertices[k].kernel))
                return true;
    }
    return false;
}

bool tc_second_look_run(tc_model *model, tc_program *program, tc_outcome *outcome)
{
    const tc_findings *findings = program->findings;
    const size_t n_earlier = findings->n_items;
    tc_model_run(model, outcome);
    if (!has_found(findings, n_earlier, TC_WORKER_RACE) || outcome->was_stopped ||
        !is_simulated(program))
        return true;
    const bool has_doubts = tc_doubts_exist(model->checker);
    program->runs_in_lockstep = true;
    tc_doubts_follow(model->checker, has_doubts);
    const bool has_run = run_again(model, n_earlier, outcome);
    tc_doubts_follow(model->checker, false);
    if (!has_run || !has_doubts || !has_found(findings, n_earlier, TC_UNINITIALISED_READ))
        return has_run;
    return run_again(model, n_earlier, outcome);
}
