#include "tests/unit/judge/rig.h"

#include "tests/unit/test.h"

static tc_rig rig;

static uint64_t count_pieces(const tc_case *c)
{
    (void)c;
    return TC_MAX(rig.n_pieces, 1);
}

static bool build(const tc_case *c, uint64_t piece, tc_program *program, tc_error *err)
{
    (void)err;
    static tc_host_code code;
    static const tc_kernel kernel = {.name = "copy", .executor = &tc_host_executor, .code = &code};
    code.entry = piece + 1 == count_pieces(c) ? rig.entry : tc_test_copies;
    const uint64_t n = rig.n_elems ? rig.n_elems : 7;
    tc_tensor tensor = {.name = "x",
                        .type = TC_USHORT,
                        .rank = 1,
                        .shape = {n},
                        .piece_start = piece * n,
                        .whole_elems = rig.n_pieces * n,
                        .fill = {.kind = rig.seed ? TC_FILL_RANDOM : TC_FILL_IOTA, .first = 10}};
    tc_tensor *x = tc_program_add_local(program, &tensor, 3, 4);
    tensor.name = "y";
    tensor.role = TC_ROLE_OUT;
    tensor.made_from = x;
    tc_tensor *y = tc_program_add_local(program, &tensor, 3, 4);
    tc_field fields[] = {TC_POINTER_FIELD("x", TC_ROLE_IN, tc_span_block(x, 0)),
                         TC_POINTER_FIELD("y", TC_ROLE_OUT, tc_span_block(y, 0)),
                         TC_VALUE_FIELD("n", TC_UINT, n)};
    fields[0].overread_bytes = rig.overread_bytes;
    tc_step *step = tc_program_add_step(program, TC_STEP_COMPUTE, "copy");
    for (uint32_t i = 0; i < TC_MAX(rig.n_vertices, 1); i++)
        tc_program_add_vertex(program, step,
                              &(tc_vertex){.kernel = &kernel,
                                           .tile = 3,
                                           .n_workers = TC_MAX(rig.n_workers, 1),
                                           .cycles = 100,
                                           .n_fields = TC_COUNT(fields),
                                           .fields = fields});
    return true;
}

static bool reference(const tc_case *c, tc_program *program, tc_error *why)
{
    (void)c;
    tc_tensor *x = program->tensors[0], *y = program->tensors[1];
    if (rig.has_no_reference)
        return true;
    memcpy(tc_tensor_expect(y, program->arena), x->initial, tc_tensor_bytes(x));
    if (rig.leaves_first_unwritten)
        tc_tensor_want(y, program->arena, 0, 1, TC_WANT_UNWRITTEN);
    if (rig.reference_error)
        *why = *rig.reference_error;
    return !rig.reference_error;
}

tc_record tc_rig_judge(const tc_rig *wanted)
{
    static const tc_codelet codelet = {
        .name = "copy", .count_pieces = count_pieces, .build = build, .reference = reference};
    static tc_judge *judge; /* one for all tests, so that each also tests the reset */
    if (!judge)
        judge = tc_judge_new(&(tc_judge_options){0});
    REQUIRE(judge);
    rig = *wanted;
    const tc_value common[TC_COMMON_COUNT] = {
        [TC_COMMON_DEVICE].number = tc_device_find("ipu2") - tc_devices,
        [TC_COMMON_SEED].number = rig.seed,
        [TC_COMMON_TRAPS].number = rig.traps,
        [TC_COMMON_PART].number = 1,
        [TC_COMMON_PARTS].number = 1,
    };
    const tc_case c = {.id = "rig/copy",
                       .codelet = &codelet,
                       .common = common,
                       .expect = &rig.expect,
                       .wants_golden = true};
    tc_record record;
    REQUIRE(tc_judge_case(judge, &c, rig.golden, &record, NULL));
    return record;
}

const tc_finding *tc_rig_finding(const tc_record *record, tc_kind kind)
{
    size_t i = 0;
    while (i < record->n_findings && record->findings[i].kind != kind)
        i++;
    REQUIRE(i < record->n_findings);
    return &record->findings[i];
}
