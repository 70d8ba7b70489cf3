/* custom: a user's kernel over fields that the spec declares, on one tile. */
#include "codelets/custom/class_keys.h"
#include "codelets/custom/parts.h"
#include "engine/isa/simulator/simulator.h"
#include "engine/support/suggest.h"

#include <inttypes.h>
#include <strings.h>

enum { FIELDS_MAX = 256 };
enum { FIELDS, WORKERS, REFERENCE, REFERENCE_SOURCE, APART };

static const char *const every_worker[] = {"all", NULL};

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
                 .words = every_worker,
                 .help = "how many workers run the kernel"},
    [REFERENCE] =
        {.name = "reference",
         .kind = TC_PARAM_TEXT,
         .flags = TC_PARAM_UNHASHED,
         .help = "a function of the kernel's form that computes the right results, as one worker"},
    [REFERENCE_SOURCE] = {.name = "reference-source",
                          .kind = TC_PARAM_NODE,
                          .flags = TC_PARAM_UNHASHED | TC_PARAM_FILES,
                          .help = "the reference's file, or a list of files; default: `source`"},
    [APART] =
        {.name = "apart",
         .kind = TC_PARAM_NODE,
         .flags = TC_PARAM_UNHASHED,
         .help = "two tensors that must lie in different memory elements, or a list of such pairs"},
};

static bool has_quarter(const tc_node *fields)
{
    tc_type type;
    for (size_t i = 0; i < fields->n_items; i++) {
        const tc_node *name = tc_node_get(fields->items[i], tc_field_keys[TC_KEY_TYPE].name);
        if (name && name->text && tc_type_find(name->text, &type) && type == TC_QUARTER)
            return true;
    }
    return false;
}

static bool check_keys(const tc_case *c, tc_arena *arena, tc_error *err)
{
    const tc_value *fields = &c->values[FIELDS], *reference_source = &c->values[REFERENCE_SOURCE];
    if (!c->common[TC_COMMON_SOURCE].is_set)
        return tc_fail(err, c->at,
                       "a custom test needs 'source', the kernel's file, and 'entry' or 'class'");
    if (reference_source->is_set && !c->values[REFERENCE].is_set)
        return tc_fail(err, reference_source->at,
                       "'reference-source' needs 'reference', the function's name");
    if (fields->node->kind != TC_NODE_LIST || fields->node->n_items > FIELDS_MAX)
        return tc_fail(err, fields->at,
                       "'fields' is a list of up to %d mappings, such as [{name: x, role: in, "
                       "type: float, shape: 8}]",
                       FIELDS_MAX);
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
    else if (!device->has_quarter && has_quarter(c->values[FIELDS].node))
        tc_fail(err, c->values[FIELDS].at, "%s has no quarter", device->name);
    else
        return TC_CASE_OK;
    return TC_CASE_UNDEFINED;
}

static bool read_fields(const tc_case *c, const tc_poplar_class *portable, tc_program *program,
                        tc_vertex *vertex, tc_error *err)
{
    const tc_node *list = c->values[FIELDS].node;
    const tc_poplar_class *described = tc_poplar_class_of(vertex->kernel);
    if (described && !tc_custom_check_workers(described, &c->values[WORKERS], program->device, err))
        return false;
    if (!(vertex->fields = TC_NEW(program->arena, tc_field, list->n_items)))
        return tc_fail_memory(err);
    for (; vertex->n_fields < list->n_items; vertex->n_fields++) {
        tc_value keys[TC_FIELD_KEY_COUNT];
        if (!tc_params_parse_map(tc_field_keys, TC_FIELD_KEY_COUNT, list->items[vertex->n_fields],
                                 "a field", program->arena, keys, err))
            return false;
        const tc_value *name = &keys[TC_KEY_NAME];
        for (size_t i = 0; i < vertex->n_fields; i++)
            if (strcmp(vertex->fields[i].name, name->text) == 0)
                return tc_fail(err, name->at, "two fields are named '%.80s'; rename one",
                               name->text);
        tc_field *field = &vertex->fields[vertex->n_fields];
        if (described ? !tc_custom_class_field(c, described, portable, keys, program, field, err)
                      : !tc_custom_struct_field(c, vertex->kernel, keys, program, field, err))
            return false;
        field->at = name->at;
    }
    vertex->has_users_fields = true;
    return tc_custom_join_parts(vertex, program->arena, err);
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

static const tc_tensor *find_named(const tc_program *program, const tc_node *name, tc_error *err)
{
    const tc_tensor *tensor = tc_program_find_tensor(program, name->text);
    if (tensor)
        return tensor;
    tc_suggest suggest;
    tc_suggest_start(&suggest, name->text);
    for (size_t i = 0; i < program->n_tensors; i++)
        tc_suggest_offer(&suggest, program->tensors[i]->name);
    tc_fail(err, name->at, "'%.80s' is not a tensor of this test; %s", name->text,
            tc_suggest_hint(&suggest));
    return NULL;
}

static bool keep_apart(tc_program *program, const tc_node *node, tc_error *err)
{
    const bool is_list = node->kind == TC_NODE_LIST && node->n_items > 0;
    if (is_list && node->items[0]->kind == TC_NODE_LIST) {
        for (size_t i = 0; i < node->n_items; i++)
            if (!keep_apart(program, node->items[i], err))
                return false;
        return true;
    }
    if (!is_list || node->n_items != 2 || !node->items[0]->text || !node->items[1]->text ||
        strcmp(node->items[0]->text, node->items[1]->text) == 0)
        return tc_fail(err, node->at,
                       "'apart' names two tensors, as in [x, y], or is a list of such pairs");
    const tc_tensor *a = find_named(program, node->items[0], err);
    const tc_tensor *b = a ? find_named(program, node->items[1], err) : NULL;
    tc_program_keep_apart(program, a, b);
    return b != NULL;
}

static tc_kernel_request request_reference(const tc_case *c)
{
    tc_kernel_request request = tc_case_kernel_request(c);
    request.is_reference = true;
    if (c->values[REFERENCE_SOURCE].is_set)
        request.source = &c->values[REFERENCE_SOURCE];
    if (c->values[REFERENCE].is_set) {
        request.name = &c->values[REFERENCE];
        request.is_class = false;
    }
    return request;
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
    const tc_kernel_request request = request_reference(c);
    const tc_kind wanted = c->expect->finding;
    const bool wants_fault =
        wanted != TC_NOTE && wanted != TC_MISMATCH && wanted != TC_OUTPUT_UNWRITTEN;
    if (c->values[REFERENCE].is_set || wants_fault || expects_every_output(c, kernel))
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
    const tc_kernel_request request = request_reference(c);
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
    const tc_kernel_request request = request_reference(c);
    const tc_kernel *tested = vertex.kernel;
    vertex.kernel = tc_loader_kernel(c->loader, &request, err);
    if (vertex.kernel == tested && tested->executor == &tc_simulator)
        return tc_fail(err, request.name->at,
                       "the assembly '%.80s' would be compared with itself; name another function, "
                       "or add the C file that defines this one to 'source'",
                       tested->name);
    vertex.named_at = request.name->at;
    vertex.n_workers = 1;
    vertex.is_portable_half = request.is_for_ipu && !c->values[REFERENCE].is_set;
    vertex.fields =
        tc_arena_copy(program->arena, vertex.fields, vertex.n_fields * sizeof *vertex.fields);
    program->reference = tc_arena_copy(program->arena, &vertex, sizeof vertex);
    for (size_t i = 0; !c->values[REFERENCE].is_set && i < program->n_tensors; i++)
        program->tensors[i]->reference_name =
            request.is_for_ipu ? "the portable half" : "compute()";
    return vertex.kernel && tc_loader_note_overlap(c->loader, tested, vertex.kernel, program, err);
}

static bool build(const tc_case *c, uint64_t piece, tc_program *program, tc_error *err)
{
    (void)piece;
    const tc_value *workers = &c->values[WORKERS], *apart = &c->values[APART];
    tc_vertex vertex = {.n_workers = workers->is_word ? program->device->n_workers
                                                      : (uint32_t)workers->number};
    const tc_kernel_request request = tc_case_kernel_request(c);
    vertex.kernel = tc_loader_kernel(c->loader, &request, err);
    vertex.named_at = request.name->at;
    const tc_kernel *compute = NULL;
    if (!vertex.kernel || !find_compute(c, vertex.kernel, program, &compute, err) ||
        !read_fields(c, compute ? tc_poplar_class_of(compute) : NULL, program, &vertex, err) ||
        (apart->is_set && !keep_apart(program, apart->node, err)))
        return false;
    program->identity = identify_state(&vertex, program->arena);
    tc_program_add_vertex(program, tc_program_add_step(program, TC_STEP_COMPUTE, "kernel"),
                          &vertex);
    return !(compute || c->values[REFERENCE].is_set) || add_reference(c, vertex, program, err);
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

const tc_codelet *const tc_family_custom[] = {&custom, NULL};
