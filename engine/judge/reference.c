/* Runs a reference, and makes sure that its own faults are reported rather than believed. */
#include "engine/judge/reference.h"

#include "engine/host/constructors.h"
#include "engine/ipu/placement.h"

void tc_reference_forget_values(tc_program *program)
{
    for (size_t i = 0; i < program->n_tensors; i++)
        program->tensors[i]->expected = program->tensors[i]->wants = NULL;
}

static bool call_function(const tc_case *c, tc_program *program, bool *has_failed, tc_error *err)
{
    tc_error why;
    if (c->codelet->reference(c, program, &why))
        return true;
    if (why.is_system) {
        if (err)
            *err = why;
        return false;
    }
    *has_failed = true;
    tc_finding *finding = tc_findings_add(
        program->findings, TC_CRASH, "the reference, not the kernel, is at fault: %s", why.msg);
    tc_reference_forget_values(program);
    if (why.line)
        finding->source = (tc_source){tc_arena_string(program->arena, why.file, strlen(why.file)),
                                      why.line, false};
    return true;
}

/* A reference runs on the host, one worker after another, so neither alignment nor a word that two
 * workers share is a concern of its. Returns whether it is sound. */
static bool report_faults(const tc_findings *own, const tc_vertex *reference, tc_findings *findings)
{
    const tc_kernel *kernel = reference->kernel;
    const char *name = kernel->name;
    /* The kernel may have the same source, and then the same constructors. */
    const char *blame = tc_constructors_are_pending(kernel) ? " could not run"
                        : reference->is_portable_half ? ", which is the portable half, has a fault"
                                                      : ", not the kernel, is at fault";
    bool is_sound = true;
    for (const tc_finding *it = own->items; it < own->items + own->n_items; it++) {
        if (it->kind == TC_NOTE)
            tc_findings_add(findings, TC_NOTE, "in the reference '%s': %s", name, it->message);
        if (it->kind == TC_NOTE || it->kind == TC_MISALIGNED || it->kind == TC_WORKER_RACE)
            continue;
        tc_finding *finding = tc_findings_add(
            findings, it->kind == TC_TIMEOUT ? TC_TIMEOUT : TC_CRASH,
            "the reference '%s'%s (%s): %s", name, blame, tc_kinds[it->kind].name, it->message);
        finding->source = it->source;
        is_sound = false;
    }
    return is_sound;
}

static void take_results(tc_machine *machine, const tc_tensor *written, tc_tensor *tensor,
                         tc_arena *arena)
{
    const uint32_t size = tc_type_size(tensor->type);
    uint8_t *values = tc_tensor_expect(tensor, arena);
    uint8_t *authors = tc_arena_bytes(arena, tc_tensor_bytes(tensor));
    if (!values || !authors)
        return;
    tc_machine_read_tensor(machine, written, values, authors);
    tensor->expected_authors = authors;
    for (uint64_t i = 0; i < tensor->n_elems; i++)
        if (tc_element_get(tensor->type, authors + i * size, 0) == TC_BY_NOBODY)
            tc_tensor_want(tensor, arena, i, 1, TC_WANT_UNWRITTEN);
}

static bool place_gathered(const tc_program *program, tc_program *own)
{
    for (size_t i = 0; i < own->n_tensors; i++)
        own->tensors[i]->initial = tc_program_find_tensor(program, own->tensors[i]->name)->initial;
    return tc_placement_assign(own, &(uint64_t){0});
}

/* Returns whether it gave its results. */
static bool run_kernel(tc_program *program, tc_model *model)
{
    const tc_kernel *kernel = program->reference->kernel;
    tc_findings findings;
    tc_findings_start(&findings, program->arena);
    tc_program own = program->gathered ? *program->gathered : *program;
    own.findings = &findings;
    own.traps = false;
    own.n_steps = 0;
    own.steps = NULL;
    tc_program_add_vertex(&own, tc_program_add_step(&own, TC_STEP_COMPUTE, "reference"),
                          program->reference);
    if (kernel->note)
        tc_findings_add(program->findings, TC_NOTE, "%s", kernel->note);
    tc_outcome outcome = {.was_stopped = true};
    if (!program->gathered || place_gathered(program, &own)) {
        program->arena->failed |= !tc_machine_load(model->machine, &own);
        if (program->arena->failed)
            return false;
        tc_model_run(model, &outcome);
    }
    const bool is_sound =
        report_faults(&findings, program->reference, program->findings) && !outcome.was_stopped;
    for (size_t i = 0; is_sound && i < own.n_tensors; i++)
        if (tc_role_has_result(own.tensors[i]->role))
            take_results(model->machine, own.tensors[i],
                         tc_program_find_tensor(program, own.tensors[i]->name), program->arena);
    return is_sound;
}

bool tc_reference_compute(const tc_case *c, tc_program *program, tc_model *model, bool *has_failed,
                          tc_error *err)
{
    if (program->reference)
        *has_failed = !run_kernel(program, model);
    else if (c->codelet->reference && !call_function(c, program, has_failed, err))
        return false;
    return !program->arena->failed || tc_fail_memory(err);
}
