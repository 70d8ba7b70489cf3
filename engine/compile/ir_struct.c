/* Turns the IR's metadata into the entries that a library's debug data would give. */
#include "engine/compile/ir_struct.h"

#include "engine/compile/poplar_glue.h"
#include "engine/host/c_state.h"
#include "engine/ir/ir.h"
#include "engine/isa/state/state.h"

#include <stdlib.h>

enum { POINTER_BYTES = 4 };

typedef struct {
    tc_ir_job job;
    const tc_lowering_request *request;
    tc_ir_module *module;
    tc_map entries; /* by their nodes' numbers */
    const tc_debug_entry *function;
} reader;

/* The first row whose text is in a node gives its kind. */
static const struct {
    const char *text;
    tc_debug_kind kind;
} kinds[] = {
    {"DW_TAG_member", TC_DEBUG_MEMBER},         {"DW_TAG_inheritance", TC_DEBUG_MEMBER},
    {"DW_TAG_typedef", TC_DEBUG_TYPEDEF},       {"DW_TAG_pointer_type", TC_DEBUG_POINTER},
    {"reference_type", TC_DEBUG_POINTER},       {"DW_TAG_array_type", TC_DEBUG_ARRAY},
    {"DW_TAG_structure_type", TC_DEBUG_STRUCT}, {"DW_TAG_class_type", TC_DEBUG_STRUCT},
    {"DW_TAG_union_type", TC_DEBUG_UNION},      {"DW_TAG_enumeration_type", TC_DEBUG_ENUM},
    {"!DIDerivedType(", TC_DEBUG_QUALIFIER},    {"!DISubrange(", TC_DEBUG_DIMENSION},
    {"!DIEnumerator(", TC_DEBUG_ENUMERATOR},    {"DW_ATE_boolean", TC_DEBUG_BOOL},
    {"DW_ATE_complex_float", TC_DEBUG_COMPLEX}, {"DW_ATE_float", TC_DEBUG_FLOAT},
    {"DW_ATE_signed", TC_DEBUG_SIGNED},         {"DW_ATE_", TC_DEBUG_UNSIGNED},
};

static bool has(const reader *r, const char *node, const char *text)
{
    return tc_ir_node_field(r->module, node, text) != NULL;
}

static uint64_t number_in(const reader *r, const char *node, const char *key)
{
    const char *digits = tc_ir_node_field(r->module, node, key);
    return digits ? strtoull(digits, NULL, 10) : 0;
}

/* The next node of a list such as "!{null, !3, !4}", or NULL. */
static const char *next_item(const char *at)
{
    at = at ? at + strcspn(at, "!}") : NULL;
    return at && *at == '!' ? at + 1 : NULL;
}

static tc_debug_entry *read_entry(reader *r, const char *node);

/* A type of its own may be listed in several places, so only those that are none are linked. */
static void read_children(reader *r, const char *node, tc_debug_entry *parent)
{
    const tc_debug_entry **link = &parent->child;
    const char *list = tc_ir_node_field(r->module, node, "elements: !");
    for (const char *item = next_item(tc_ir_node_field(r->module, list, "!{")); item;
         item = next_item(item)) {
        tc_debug_entry *child = has(r, item, "!DISubprogram(") ? NULL : read_entry(r, item);
        if (!child || (child->kind != TC_DEBUG_MEMBER && child->kind != TC_DEBUG_DIMENSION &&
                       child->kind != TC_DEBUG_ENUMERATOR))
            continue;
        tc_debug_entry *own = TC_IR_NEW(&r->job, tc_debug_entry, 1);
        *own = *child;
        *link = own;
        link = &own->sibling;
    }
}

static tc_debug_entry *read_entry(reader *r, const char *node)
{
    if (!node)
        return NULL;
    void **known =
        tc_ir_place(&r->job, &r->entries, (tc_map_key){NULL, node, strspn(node, "0123456789")});
    if (*known)
        return *known;
    tc_debug_entry *entry = *known = TC_IR_NEW(&r->job, tc_debug_entry, 1);
    for (size_t i = 0; i < TC_COUNT(kinds) && !entry->kind; i++)
        entry->kind = has(r, node, kinds[i].text) ? kinds[i].kind : TC_DEBUG_OTHER;
    if (!entry->kind)
        return entry;
    const char *name = tc_ir_node_field(r->module, node, "name: \"");
    entry->name = name ? TC_IR_PRINTF(&r->job, "%.*s", (int)strcspn(name, "\""), name) : NULL;
    entry->is_declaration = has(r, node, "DIFlagFwdDecl") || has(r, node, "DIFlagStaticMember");
    entry->is_const = has(r, node, "DW_TAG_const_type");
    entry->size_bytes = number_in(r, node, " size: ") / 8;
    entry->width_bits = has(r, node, "DIFlagBitField") ? number_in(r, node, " size: ") : 0;
    entry->offset_bits = number_in(r, node, " offset: ");
    entry->n_elems = has(r, node, "count: -1") ? 0 : number_in(r, node, "count: ");
    entry->value = number_in(r, node, " value: ");
    entry->type = read_entry(r, tc_ir_node_field(r->module, node, "baseType: !"));
    read_children(r, node, entry);
    return entry;
}

static const tc_debug_entry *read_function(reader *r, const tc_ir_global *global)
{
    const tc_ir_function function = tc_ir_read_function(r->module, global);
    const char *type = tc_ir_node_field(r->module, function.location, " type: !");
    const char *list =
        tc_ir_node_field(r->module, tc_ir_node_field(r->module, type, "types: !"), "!{");
    if (!list)
        return NULL;
    tc_debug_entry *entries = TC_IR_NEW(&r->job, tc_debug_entry, 1 + function.n_parameters);
    entries[0] = (tc_debug_entry){.kind = TC_DEBUG_FUNCTION};
    const tc_debug_entry **link = &entries[0].child;
    /* The result's type comes first. */
    const char *item = next_item(list + strcspn(list, ",}"));
    for (size_t i = 0; item && i < function.n_parameters; i++, item = next_item(item)) {
        entries[1 + i] = (tc_debug_entry){.kind = TC_DEBUG_PARAMETER,
                                          .name = function.parameters[i].name,
                                          .type = read_entry(r, item)};
        *link = &entries[1 + i];
        link = &entries[1 + i].sibling;
    }
    return entries;
}

/* The glue of a C++ function passes it to another in the first call that it makes. */
static const char *name_behind_glue(reader *r, const tc_ir_global *glue)
{
    const tc_ir_block *block = tc_ir_read_function(r->module, glue).blocks;
    for (size_t i = 0; i < block->n_instructions; i++)
        if (strcmp(block->instructions[i].opcode, "call") == 0 && block->instructions[i].n_operands)
            return block->instructions[i].operands->name;
    return NULL;
}

static void find_function(void *context)
{
    reader *r = context;
    const tc_lowering_request *request = r->request;
    tc_ir_module **modules = TC_IR_NEW(&r->job, tc_ir_module *, request->n_units);
    const char *name = request->entries->function;
    for (size_t i = 0; i < request->n_units; i++) {
        r->module = modules[i] =
            tc_ir_module_index(&r->job, request->units[i].path, request->units[i].ir);
        const tc_ir_global *glue = tc_ir_module_find(r->module, TC_GLUE_ADDRESS);
        name = glue ? name_behind_glue(r, glue) : name;
    }
    for (size_t i = 0; name && !r->function && i < request->n_units; i++) {
        const tc_ir_global *global = tc_ir_module_find(r->module = modules[i], name);
        r->function = global && global->is_function ? read_function(r, global) : NULL;
    }
}

static tc_c_struct *describe(const tc_debug_entry *function, tc_arena *arena)
{
    tc_c_struct *found = tc_c_struct_new(&(tc_debug_data){0}, function, arena);
    if (found)
        found->pointer_bytes = POINTER_BYTES;
    return found;
}

tc_c_struct *tc_ir_struct_read(const tc_lowering_request *request, tc_arena *scratch,
                               tc_arena *lasting, tc_error *err)
{
    reader r = {.job = {.arena = scratch, .err = err}, .request = request};
    if (!tc_ir_attempt(&r.job, find_function, &r))
        return NULL;
    tc_c_struct *found = describe(r.function, lasting);
    if (!found)
        tc_fail_memory(err);
    return found;
}

typedef struct {
    reader r;
    const tc_lowering_unit *unit;
    void (*visit)(void *context, const char *name, const tc_c_struct *state);
    void *context;
} visitor;

static void visit_kernels(void *context)
{
    visitor *v = context;
    tc_ir_module *module = v->r.module = tc_ir_module_index(&v->r.job, v->unit->path, v->unit->ir);
    for (size_t i = 0; i < module->n_globals; i++) {
        const tc_ir_global *it = module->globals[i];
        if (!it->is_function || it->is_internal)
            continue;
        const tc_ir_function function = tc_ir_read_function(module, it);
        if (function.n_parameters == 3 && function.result.type->kind == TC_IR_VOID)
            v->visit(v->context, it->name,
                     tc_ir_need(&v->r.job, describe(read_function(&v->r, it), v->r.job.arena)));
    }
}

bool tc_ir_struct_visit_kernels(const tc_lowering_unit *unit, tc_arena *arena,
                                void (*visit)(void *context, const char *name,
                                              const tc_c_struct *state),
                                void *context, tc_error *err)
{
    visitor v = {{.job = {.arena = arena, .err = err}}, unit, visit, context};
    return tc_ir_attempt(&v.r.job, visit_kernels, &v);
}

/* C has no place for a quarter's metadata, and has the count of its rows before their address. */
static void add_members(tc_device_state *state, const tc_field *field, uint32_t offset,
                        tc_arena *arena)
{
    const tc_tensor *tensor = tc_field_tensor(field);
    const tc_type type = tensor ? tensor->type : field->type;
    const bool is_pointer = field->kind != TC_FIELD_VALUE && field->kind != TC_FIELD_PARTS;
    if (field->kind == TC_FIELD_ROWS) {
        const tc_field *count = tc_arena_copy(
            arena, &TC_VALUE_FIELD(field->name, TC_UINT, field->n_rows), sizeof *count);
        state->members[state->n_members++] =
            (tc_state_member){.field = count, .offset = offset, .type = TC_UINT};
        offset += POINTER_BYTES;
    }
    state->members[state->n_members++] = (tc_state_member){
        .field = field,
        .offset = offset,
        .type = is_pointer && type == TC_QUARTER ? TC_UCHAR : type,
        .layout = is_pointer ? &tc_layouts[TC_LAYOUT_ONE_PTR] : NULL,
        .row_layout = field->kind == TC_FIELD_ROWS ? &tc_layouts[TC_LAYOUT_SPAN] : NULL};
}

tc_case_state tc_ir_struct_adapt(tc_vertex *vertex, tc_program *program, tc_error *err)
{
    if (tc_c_struct_adapt(vertex, program, err) != TC_CASE_OK)
        return TC_CASE_ERROR;
    tc_device_state state = {.members =
                                 TC_NEW(program->arena, tc_state_member, 2 * vertex->n_fields)};
    size_t end = 0;
    for (const tc_field *f = vertex->fields; state.members && f < vertex->fields + vertex->n_fields;
         f++) {
        add_members(&state, f, (uint32_t)tc_c_state_member_offset(f, end, POINTER_BYTES),
                    program->arena);
        end = tc_c_state_end(f, end, POINTER_BYTES);
    }
    state.size_bytes = (uint32_t)tc_round_up(end, 8);
    return tc_state_adopt(vertex, &state, program, err);
}
