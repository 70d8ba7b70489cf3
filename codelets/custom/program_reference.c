/* Python gets every tensor by name. A function in C gets those that its struct names, gathered on
 * one tile. */
#include "codelets/custom/program_reference.h"

#include "codelets/custom/reference_keys.h"
#include "engine/compile/c_struct.h"

static bool add_python(const tc_case *c, tc_program *program, tc_error *err)
{
    tc_field *fields = TC_NEW(program->arena, tc_field, program->n_tensors);
    if (!fields)
        return tc_fail_memory(err);
    for (size_t i = 0; i < program->n_tensors; i++)
        fields[i].name = program->tensors[i]->name;
    return tc_reference_add_python(c, fields, program->n_tensors, program, err);
}

static bool gather(const tc_c_member *member, tc_program *program, tc_error *err)
{
    tc_vertex *reference = program->reference;
    const tc_tensor *tensor =
        tc_program_need_tensor(program, member->path, reference->named_at, err);
    if (!tensor)
        return tc_fail(
            err, reference->named_at,
            "each member of the reference's struct points to the tensor of its name, but %s",
            err->msg);
    const tc_tensor whole = {.name = tensor->name,
                             .type = tensor->type,
                             .metadata = tensor->metadata,
                             .role = tensor->role,
                             .rank = 1,
                             .shape = {tensor->n_elems}};
    tc_tensor *twin = tc_program_add_local(program->gathered, &whole, 0, 0);
    if (!twin)
        return tc_fail_memory(err);
    tc_field *field = &reference->fields[reference->n_fields++];
    *field = tc_field_of_tensor(twin, program->arena);
    field->type = twin->type;
    field->at = reference->named_at;
    return true;
}

static bool check_outputs(const tc_program *program, tc_error *err)
{
    for (size_t i = 0; i < program->n_tensors; i++)
        if (tc_role_has_result(program->tensors[i]->role) &&
            !tc_program_find_tensor(program->gathered, program->tensors[i]->name))
            return tc_fail(err, program->reference->named_at,
                           "the reference's struct has no member for the output '%.80s'; add a "
                           "pointer of that name",
                           program->tensors[i]->name);
    return true;
}

/* Once for each kernel that differs from the one before it. */
static bool note_overlaps(const tc_case *c, tc_program *program, tc_error *err)
{
    const tc_kernel *last = NULL;
    for (size_t i = 0; i < program->n_steps; i++) {
        const tc_step *step = program->steps[i];
        for (size_t j = 0; !step->is_repeat && j < step->n_vertices; j++) {
            const tc_kernel *kernel = step->vertices[j].kernel;
            if (kernel != last && !tc_loader_note_overlap(c->loader, kernel,
                                                          program->reference->kernel, program, err))
                return false;
            last = kernel;
        }
    }
    return true;
}

static bool add_compiled(const tc_case *c, tc_program *program, tc_error *err)
{
    const tc_kernel_request request = tc_reference_request(c);
    if (!request.source->is_set)
        return tc_fail(err, request.name->at,
                       "give the reference's file, as in 'reference: ref.py:%.80s', or for C under "
                       "'reference-source'",
                       request.name->text);
    const tc_kernel *kernel = tc_loader_kernel(c->loader, &request, err);
    if (!kernel)
        return false;
    const tc_c_struct *declared = kernel->takes_struct ? kernel->context : NULL;
    if (!declared || declared->why_wrong || declared->why_unknown)
        return tc_fail(
            err, request.name->at,
            "a program's reference is in Python, or it is a C function of a kernel's form, "
            "whose struct has a pointer named after each tensor that it uses");
    tc_arena *arena = program->arena;
    const tc_vertex vertex = {.kernel = kernel,
                              .named_at = request.name->at,
                              .n_workers = 1,
                              .fields = TC_NEW(arena, tc_field, declared->n_members),
                              .has_users_fields = true};
    const tc_program gathered = {.arena = arena,
                                 .device = program->device,
                                 .n_tiles = 1,
                                 .fp_mode = program->fp_mode,
                                 .prng_seed = program->prng_seed};
    program->reference = tc_arena_copy(arena, &vertex, sizeof vertex);
    program->gathered = tc_arena_copy(arena, &gathered, sizeof gathered);
    if (arena->failed)
        return tc_fail_memory(err);
    for (size_t i = 0; i < declared->n_members; i++)
        if (!gather(&declared->members[i], program, err))
            return false;
    return check_outputs(program, err) && note_overlaps(c, program, err);
}

bool tc_program_reference_add(const tc_case *c, tc_program *program, tc_error *err)
{
    return tc_reference_is_python(c) ? add_python(c, program, err) : add_compiled(c, program, err);
}
