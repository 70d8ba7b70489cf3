/* custom: a user's kernel over fields that the spec declares, on one tile. */
#include "codelets/custom/fields.h"
#include "codelets/custom/parts.h"
#include "codelets/custom/program.h"
#include "codelets/custom/reference_keys.h"
#include "codelets/custom/tensor_keys.h"
#include "engine/compile/poplar_class.h"
#include "engine/isa/simulator/simulator.h"

#include <inttypes.h>
#include <strings.h>

enum { FIELDS, WORKERS };

/* What of these shapes the results is hashed with the tensors and the state. */
static const tc_param params[] = {
    [FIELDS] = {.name = "fields",
                .kind = TC_PARAM_NODE,
                .flags = TC_PARAM_REQUIRED | TC_PARAM_UNHASHED,
                .keys = tc_field_keys,
                .n_keys = TC_FIELD_KEY_COUNT,
                .help = "a list of tensors and state, in the order of the kernel's struct"},
    [WORKERS] = {.name = "workers",
                 .kind = TC_PARAM_INT,
                 .flags = TC_PARAM_UNHASHED,
                 .fallback = "1",
                 .min = 1,
                 .max = TC_WORKERS_MAX,
                 .words = tc_every_worker,
                 .help = "how many workers run the kernel"},
    TC_REFERENCE_PARAMS,
};

static bool check_keys(const tc_case *c, tc_arena *arena, tc_error *err)
{
    const tc_value *fields = &c->values[FIELDS];
    if (!c->common[TC_COMMON_SOURCE].is_set)
        return tc_fail(err, c->at,
                       "a custom test needs 'source', the kernel's file, and 'entry' or 'class'");
    if (!tc_reference_check_keys(c, err) || !tc_fields_check_list(fields->node, err))
        return false;
    tc_value keys[TC_FIELD_KEY_COUNT];
    for (size_t i = 0; i < fields->node->n_items; i++)
        if (!tc_params_parse_map(tc_field_keys, TC_FIELD_KEY_COUNT, fields->node->items[i],
                                 "a field", arena, keys, err))
            return false;
    return true;
}

static tc_case_state check(const tc_case *c, tc_arena *arena, tc_error *err)
{
    const tc_value *workers = &c->values[WORKERS];
    const tc_device *device = tc_case_device(c);
    if (!check_keys(c, arena, err))
        return TC_CASE_ERROR;
    if (!workers->is_word && workers->number > device->n_workers)
        tc_fail(err, workers->at,
                "%s has only %" PRIu32 " worker; `workers: all` fits every device", device->name,
                device->n_workers);
    else if (!device->has_quarter && tc_field_keys_have_quarter(c->values[FIELDS].node))
        tc_fail(err, c->values[FIELDS].at, "%s has no quarter", device->name);
    else
        return TC_CASE_OK;
    return TC_CASE_UNDEFINED;
}

static const char *identify_state(const tc_vertex *vertex, tc_arena *arena)
{
    uint64_t hash = 0;
    for (const tc_field *field = vertex->fields; field < vertex->fields + vertex->n_fields;
         field++) {
        hash = tc_custom_hash_parts(field, hash);
        if (!field->values)
            continue;
        hash = tc_hash_text(field->name, hash + field->type);
        hash = tc_hash_short(field->values, field->n_values * tc_type_size(field->type), hash);
    }
    return tc_arena_printf(arena, "%016" PRIx64, hash);
}

static bool may_be_output(const tc_node *field, const char *name, const tc_poplar_class *described)
{
    const tc_node *role = tc_node_get(field, tc_field_keys[TC_KEY_ROLE].name);
    const tc_member *member =
        described ? tc_poplar_member(described, name, TC_NOWHERE, NULL) : NULL;
    if (role && role->text)
        return strcasecmp(role->text, "in") != 0 && strcasecmp(role->text, "scratch") != 0;
    return member && (member->role == TC_MEMBER_OUT || member->role == TC_MEMBER_INOUT);
}

static bool expects_every_output(const tc_case *c, const tc_kernel *kernel)
{
    const tc_node *list = c->values[FIELDS].node;
    for (size_t i = 0; i < list->n_items; i++) {
        const char *name = tc_node_get(list->items[i], tc_field_keys[TC_KEY_NAME].name)->text;
        if (may_be_output(list->items[i], name, tc_poplar_class_of(kernel)) &&
            !tc_case_expected(c, name))
            return false;
    }
    return c->expect->n_tensors > 0;
}

static bool find_portable_half(const tc_case *c, const tc_kernel *kernel, tc_program *program,
                               const tc_kernel **half, tc_error *err)
{
    const tc_kernel_request request = tc_reference_request(c);
    const tc_kind wanted = c->expect->finding;
    const bool wants_fault =
        wanted != TC_NOTE && wanted != TC_MISMATCH && wanted != TC_OUTPUT_UNWRITTEN;
    if (c->values[TC_REFERENCE].is_set || wants_fault || expects_every_output(c, kernel))
        return true;
    tc_phrase why = {""};
    const tc_portable_half found = tc_loader_portable_half(c->loader, &request, &why);
    if (found == TC_HALF_ABSENT)
        tc_findings_add(program->findings, TC_NOTE,
                        "the kernel has no portable half to be compared with, as it does not "
                        "compile without __IPU__ (%s); add 'reference' or 'expect'",
                        why.text);
    else if (found == TC_HALF_SAME && !tc_paths_count_assembly(request.source))
        tc_findings_add(
            program->findings, TC_NOTE,
            "the source has no code under __IPU__, so its reference is the same code as "
            "the host runs it, and a fault in that code cannot show as a mismatch");
    return found == TC_HALF_ABSENT || (*half = tc_loader_kernel(c->loader, &request, err)) != NULL;
}

/* Unless the spec names a reference, that of a class's assembly is its compute(), and that of the
 * IPU path is the portable half. `*compute` stays NULL if there is no such reference. */
static bool find_compute(const tc_case *c, const tc_kernel *kernel, tc_program *program,
                         const tc_kernel **compute, tc_error *err)
{
    const tc_kernel_request request = tc_reference_request(c);
    if (request.is_for_ipu && tc_paths_have_compiled(request.source))
        return find_portable_half(c, kernel, program, compute, err);
    if (!request.is_class || !tc_paths_count_assembly(request.source))
        return true;
    if (!c->expect->n_tensors || !tc_loader_lacks_compute(c->loader, &request))
        return (*compute = tc_loader_kernel(c->loader, &request, err)) != NULL;
    tc_findings_add(program->findings, TC_NOTE,
                    "'source' does not define compute(), so the results are compared only with "
                    "'expect'");
    return true;
}

static bool add_reference(const tc_case *c, tc_vertex vertex, tc_program *program, tc_error *err)
{
    const tc_kernel_request request = tc_reference_request(c);
    const tc_kernel *tested = vertex.kernel;
    vertex.kernel = tc_loader_kernel(c->loader, &request, err);
    if (vertex.kernel == tested && tested->executor == &tc_simulator)
        return tc_fail(err, request.name->at,
                       "the assembly '%.80s' would be compared with itself; name another function, "
                       "or add the C file that defines this one to 'source'",
                       tested->name);
    vertex.named_at = request.name->at;
    vertex.n_workers = 1;
    vertex.is_portable_half = request.is_for_ipu && !c->values[TC_REFERENCE].is_set;
    vertex.fields =
        tc_arena_copy(program->arena, vertex.fields, vertex.n_fields * sizeof *vertex.fields);
    program->reference = tc_arena_copy(program->arena, &vertex, sizeof vertex);
    for (size_t i = 0; !c->values[TC_REFERENCE].is_set && i < program->n_tensors; i++)
        program->tensors[i]->reference_name =
            request.is_for_ipu ? "the portable half" : "compute()";
    return vertex.kernel && tc_loader_note_overlap(c->loader, tested, vertex.kernel, program, err);
}

static bool build(const tc_case *c, uint64_t piece, tc_program *program, tc_error *err)
{
    (void)piece;
    const tc_value *workers = &c->values[WORKERS], *apart = &c->values[TC_APART];
    tc_vertex vertex = {.n_workers = workers->is_word ? program->device->n_workers
                                                      : (uint32_t)workers->number};
    const tc_kernel_request request = tc_case_kernel_request(c);
    vertex.kernel = tc_loader_kernel(c->loader, &request, err);
    vertex.named_at = request.name->at;
    const tc_kernel *compute = NULL;
    if (!vertex.kernel || !find_compute(c, vertex.kernel, program, &compute, err) ||
        !tc_fields_read(c,
                        &(tc_field_list){c->values[FIELDS].node, workers, compute, program->arena},
                        program, &vertex, err) ||
        (apart->is_set && !tc_tensor_keys_keep_apart(program, apart->node, err)))
        return false;
    program->identity = identify_state(&vertex, program->arena);
    tc_program_add_vertex(program, tc_program_add_step(program, TC_STEP_COMPUTE, "kernel"),
                          &vertex);
    if (tc_reference_is_python(c))
        return tc_reference_add_python(c, vertex.fields, vertex.n_fields, program, err);
    return !(compute || c->values[TC_REFERENCE].is_set) || add_reference(c, vertex, program, err);
}

static const tc_tensor_help tensors[] = {{"NAME", "each field that has a role"}};

static const tc_codelet custom = {
    .name = "custom",
    .help = "your own C, assembly or Poplar C++ kernel, over the fields that the test declares",
    .params = params,
    .n_params = TC_COUNT(params),
    .tensors = tensors,
    .n_tensors = TC_COUNT(tensors),
    .check = check,
    .build = build,
};

const tc_codelet *const tc_family_custom[] = {&custom, &tc_codelet_program, NULL};
