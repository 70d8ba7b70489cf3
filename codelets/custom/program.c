/* The harness of `program`. Its steps and its mapping say how the results are computed, so neither
 * is part of a golden line. */
#include "codelets/custom/program.h"

#include "codelets/custom/program_reference.h"
#include "codelets/custom/program_steps.h"
#include "codelets/custom/program_tensors.h"
#include "codelets/custom/reference_keys.h"
#include "codelets/custom/tensor_keys.h"

enum { TENSORS, STEPS };
enum { OWN = TC_PARAM_REQUIRED | TC_PARAM_NEWER | TC_PARAM_AFTER_ASSEMBLY };

static const tc_param params[] = {
    [TENSORS] = {.name = "tensors",
                 .kind = TC_PARAM_NODE,
                 .flags = OWN | TC_PARAM_UNHASHED,
                 .keys = tc_tensor_keys,
                 .n_keys = TC_FIELD_KEY_COUNT,
                 .help = "a list of tensors, each mapped to tiles"},
    [STEPS] = {.name = "steps",
               .kind = TC_PARAM_NODE,
               .flags = OWN | TC_PARAM_METHOD | TC_PARAM_SCOPED,
               .keys = tc_step_keys,
               .n_keys = TC_STEP_KEY_COUNT,
               .help = "a list of steps, each a compute, a copy or a repeat"},
    TC_REFERENCE_PARAMS,
};

static tc_case_state check(const tc_case *c, tc_arena *arena, tc_error *err)
{
    const tc_value *tensors = &c->values[TENSORS];
    const tc_device *device = tc_case_device(c);
    if (!tc_reference_check_keys(c, err) || !tc_program_tensors_check(tensors->node, arena, err))
        return TC_CASE_ERROR;
    if (device->has_quarter || !tc_field_keys_have_quarter(tensors->node))
        return TC_CASE_OK;
    tc_fail(err, tensors->at, "%s has no quarter", device->name);
    return TC_CASE_UNDEFINED;
}

static bool names_assembly(const tc_case *c)
{
    return c->values[STEPS].is_set && tc_program_steps_name_assembly(c, c->values[STEPS].node);
}

static bool build(const tc_case *c, uint64_t piece, tc_program *program, tc_error *err)
{
    (void)piece;
    const tc_value *apart = &c->values[TC_APART];
    program->has_users_steps = true;
    return tc_program_tensors_add(c, c->values[TENSORS].node, program, err) &&
           (!apart->is_set || tc_tensor_keys_keep_apart(program, apart->node, err)) &&
           tc_program_steps_add(c, c->values[STEPS].node, program, err) &&
           (!c->values[TC_REFERENCE].is_set || tc_program_reference_add(c, program, err));
}

static const tc_tensor_help tensors[] = {{"NAME", "each item of `tensors`"}};

const tc_codelet tc_codelet_program = {
    .name = "program",
    .help = "your own vertices on many tiles, with copies between them",
    .params = params,
    .n_params = TC_COUNT(params),
    .tensors = tensors,
    .n_tensors = TC_COUNT(tensors),
    .always_vet = true,
    .check = check,
    .names_assembly = names_assembly,
    .build = build,
};
