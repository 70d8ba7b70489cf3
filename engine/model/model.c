/* Runs a program's steps in order, and adds up their cycles. */
#include "engine/model/model.h"

#include "engine/ipu/machine_state.h"
#include "engine/model/compute_set.h"
#include "engine/model/copies.h"
#include "engine/model/executor.h"
#include "engine/model/host_stack.h"
#include "engine/model/pages.h"

bool tc_model_open(tc_model *model)
{
    *model = (tc_model){0};
    if (!tc_host_stack_reserve())
        return false;
    *model = (tc_model){.machine = tc_machine_new(), .checker = tc_checker_new()};
    return model->machine && model->checker;
}

void tc_model_close(tc_model *model)
{
    tc_machine_free(model->machine);
    tc_checker_free(model->checker);
    *model = (tc_model){0};
}

static void reset_kernels(const tc_program *program)
{
    const tc_kernel *last = NULL;
    for (size_t i = 0; i < program->n_steps; i++) {
        for (size_t j = 0; j < program->steps[i]->n_vertices; j++) {
            const tc_kernel *kernel = program->steps[i]->vertices[j].kernel;
            if (kernel != last)
                kernel->executor->reset(kernel);
            last = kernel;
        }
    }
}

static void run_step(tc_model *model, const tc_step *step)
{
    tc_machine *machine = model->machine;
    *machine->step = (tc_step_outcome){.kind = step->kind, .name = step->name};
    machine->was_stopped |= step->is_refused;
    if (step->kind == TC_STEP_SYNC)
        machine->step->cycles = TC_SYNC_CYCLES;
    if (step->n_vertices)
        tc_compute_set_run(machine, model->checker, step, &model->has_tainted_process);
    if (step->n_copies)
        tc_copies_run(machine, step);
    if (step->exchange)
        machine->step->cycles += step->exchange(machine, step->context);
}

void tc_model_run(tc_model *model, tc_outcome *outcome)
{
    tc_machine *machine = model->machine;
    const tc_program *program = machine->program;
    *outcome = (tc_outcome){.steps = TC_NEW(program->arena, tc_step_outcome, program->n_steps),
                            .has_cycles = true,
                            .has_pages = program->has_users_steps};
    tc_pager *pager = outcome->has_pages ? tc_pager_new(program) : NULL;
    machine->outcome = outcome;
    tc_checker_start_program(model->checker, program);
    reset_kernels(program);
    while (outcome->n_steps < program->n_steps && !machine->was_stopped &&
           !program->arena->failed) {
        const tc_step *step = program->steps[outcome->n_steps];
        tc_checker_start_step(model->checker, outcome->n_steps);
        machine->step = &outcome->steps[outcome->n_steps++];
        run_step(model, step);
        if (pager && !program->arena->failed)
            tc_pager_end_step(pager, machine, step);
        outcome->cycles += machine->step->cycles;
    }
    model->n_steps_run = outcome->n_steps;
    outcome->cycles_origin = tc_steps_cycles_origin(outcome->steps, outcome->n_steps);
    outcome->was_stopped = machine->was_stopped;
    machine->outcome = NULL;
    machine->step = NULL;
}
