#include "codelets/custom/reference.h"

#include "engine/ipu/machine.h"

/* A reference runs on the host, so alignment is no concern of its. Returns whether it is sound. */
static bool report_faults(const tc_findings *own, const char *name, tc_findings *findings)
{
    bool is_sound = true;
    for (const tc_finding *it = own->items; it < own->items + own->n_items; it++) {
        if (it->kind == TC_MISALIGNED)
            continue;
        tc_finding *finding =
            tc_findings_add(findings, it->kind == TC_TIMEOUT ? TC_TIMEOUT : TC_CRASH,
                            "the reference '%s', not the kernel, is at fault (%s): %s", name,
                            tc_kinds[it->kind].name, it->message);
        finding->source = it->source;
        is_sound = false;
    }
    return is_sound;
}

static void take_results(tc_machine *machine, tc_tensor *tensor, tc_arena *arena)
{
    const uint32_t size = tc_type_size(tensor->type);
    uint8_t *values = tc_tensor_expect(tensor, arena);
    uint8_t *authors = tc_arena_bytes(arena, tc_tensor_bytes(tensor));
    if (!values || !authors)
        return;
    tc_machine_read_tensor(machine, tensor, values, authors);
    for (uint64_t i = 0; i < tensor->n_elems; i++)
        if (tc_element_get(tensor->type, authors + i * size, 0) == TC_BY_NOBODY)
            tc_tensor_want(tensor, arena, i, 1, TC_WANT_UNWRITTEN);
}

void tc_custom_reference(const tc_case *c, tc_program *program)
{
    (void)c;
    const tc_vertex *vertex = program->context;
    if (!vertex)
        return;
    tc_findings findings;
    tc_findings_start(&findings, program->arena);
    tc_program own = *program;
    own.findings = &findings;
    own.traps = false;
    own.n_steps = 0;
    own.steps = NULL;
    tc_program_add_vertex(&own, tc_program_add_step(&own, TC_STEP_COMPUTE, "reference"), vertex);
    if (vertex->kernel->note)
        tc_findings_add(program->findings, TC_NOTE, "%s", vertex->kernel->note);

    tc_machine *machine = tc_machine_new();
    program->arena->failed |= !machine || !tc_machine_load(machine, &own);
    if (!program->arena->failed) {
        tc_outcome outcome;
        tc_machine_run(machine, &outcome);
        const bool is_sound = report_faults(&findings, vertex->kernel->name, program->findings);
        for (size_t i = 0; is_sound && !outcome.was_stopped && i < program->n_tensors; i++)
            if (tc_role_has_result(program->tensors[i]->role))
                take_results(machine, program->tensors[i], program->arena);
    }
    tc_machine_free(machine);
}
