/* Collects the members and constraints that a class's glue reports. */
#include "engine/compile/poplar_class.h"

#include "engine/compile/cxx_tokens.h"
#include "engine/compile/poplar_glue.h"
#include "engine/compile/study.h"
#include "engine/support/suggest.h"

#include <stdlib.h>

struct tc_poplar_types {
    const char *library_path, *function;
    tc_debug_data *debug; /* NULL: it is not kept */
    tc_arena *arena;
    const tc_shape *shape;
};

typedef struct {
    tc_class_sink sink; /* first, so that a pointer to it is one to the whole */
    tc_arena *arena;
    tc_poplar_class *described;
} collector;

static void add_member(tc_class_sink *sink, const tc_member *member)
{
    const collector *c = (const collector *)sink;
    tc_poplar_class *to = c->described;
    tc_member *members = tc_arena_grow(c->arena, to->members, to->n_members, sizeof *members);
    if (!members)
        return;
    members[to->n_members++] = *member;
    to->members = members;
}

static void add_constraint(tc_class_sink *sink, const char *text)
{
    const collector *c = (const collector *)sink;
    tc_poplar_class *to = c->described;
    tc_constraint *all = tc_arena_grow(c->arena, to->constraints, to->n_constraints, sizeof *all);
    if (!all)
        return;
    all[to->n_constraints++] = (tc_constraint){.text = text};
    to->constraints = all;
}

/* The name may be that of another class's bit-field, and of a plain member here. */
static void add_bit_field(tc_class_sink *sink, const char *name)
{
    tc_poplar_class *to = ((const collector *)sink)->described;
    if (!tc_poplar_member(to, name, TC_NOWHERE, NULL))
        to->bit_field = name;
}

static bool take(tc_token *token, const char *text)
{
    if (!tc_token_is(*token, text))
        return false;
    *token = tc_token_next(*token);
    return true;
}

/* Reads `elem(*name)` or `elem(**name)`. */
static const tc_member *read_side(const tc_poplar_class *described, tc_token *token,
                                  bool *is_about_data)
{
    if (!take(token, "elem") || !take(token, "(") || !take(token, "*"))
        return NULL;
    const bool means_rows = take(token, "*");
    for (const tc_member *m = described->members; m < described->members + described->n_members;
         m++) {
        if (!take(token, m->name))
            continue;
        *is_about_data &=
            means_rows || (m->form != TC_MEMBER_ROWS && m->form != TC_MEMBER_ELEMENTS);
        return take(token, ")") ? m : NULL;
    }
    return NULL;
}

static void parse_constraint(const tc_poplar_class *described, tc_constraint *constraint)
{
    tc_token token = tc_token_next(tc_token_before(constraint->text));
    constraint->is_about_data = true;
    const tc_member *a = read_side(described, &token, &constraint->is_about_data);
    if (!a || !take(&token, "!") || !take(&token, "="))
        return;
    const tc_member *b = read_side(described, &token, &constraint->is_about_data);
    if (b && token.kind == TC_TOKEN_END) {
        constraint->a = a;
        constraint->b = b;
    }
}

static int by_offset(const void *left, const void *right)
{
    const tc_member *a = left, *b = right;
    return a->offset != b->offset ? (a->offset > b->offset) - (a->offset < b->offset)
                                  : strcmp(a->name, b->name);
}

/* The function that describes a class takes a pointer to it, for this. */
static const tc_debug_entry *find_class(const tc_debug_data *debug, const char *function)
{
    for (const tc_debug_entry *it = debug->entries; it < debug->entries + debug->n_entries; it++) {
        if (it->kind != TC_DEBUG_FUNCTION || !it->name || strcmp(it->name, function) != 0)
            continue;
        const tc_debug_entry *parameter = tc_functions_parameter(it, 1);
        if (parameter && parameter->type)
            return tc_debug_plain(tc_debug_plain(parameter->type)->type);
    }
    return NULL;
}

const tc_shape *tc_poplar_shape(const tc_poplar_class *described, tc_loc at, tc_error *err)
{
    tc_poplar_types *types = described->types;
    tc_arena scratch = {0};
    tc_debug_data own = {0}, *debug = types->debug ? types->debug : &own;
    if (!types->shape &&
        (debug->entries ||
         tc_study_cached_data(types->library_path, types->debug ? types->arena : &scratch, debug,
                              err))) {
        const tc_debug_entry *type = find_class(debug, types->function);
        if (!type || type->is_declaration)
            tc_fail(err, at,
                    "the compiler does not describe the members of %s, so only plain numbers can "
                    "be given to them; try CXX=clang++",
                    described->name);
        else if (!(types->shape = tc_shape_new(type, types->arena)))
            tc_fail_memory(err);
    }
    tc_arena_free(&scratch);
    return types->shape;
}

/* A bit-field has no address, so the glue cannot measure it. */
static void add_bit_field_members(collector *c)
{
    const tc_shape *shape = tc_poplar_shape(c->described, TC_NOWHERE, &(tc_error){0});
    if (!shape)
        return;
    c->described->bit_field = NULL;
    for (const tc_shape_member *m = shape->members; m < shape->members + shape->n_members; m++)
        if (m->shape->width_bits)
            add_member(&c->sink, &(tc_member){.name = m->name,
                                              .offset = (uint32_t)(m->offset_bits / 8),
                                              .size_bytes = (uint32_t)tc_ceil_div(
                                                  m->offset_bits % 8 + m->shape->width_bits, 8),
                                              .form = TC_MEMBER_BIT_FIELD,
                                              .role = TC_MEMBER_STATE,
                                              .type = m->shape->type,
                                              .layout = TC_MEMBER_NO_LAYOUT,
                                              .row_layout = TC_MEMBER_NO_LAYOUT});
}

tc_poplar_class *tc_poplar_class_new(const tc_library *library, const char *name, tc_arena *arena)
{
    return tc_poplar_class_from(library, TC_GLUE_DESCRIBE, NULL, name, arena);
}

tc_poplar_class *tc_poplar_class_from(const tc_library *library, const char *function,
                                      tc_debug_data *debug, const char *name, tc_arena *arena)
{
    tc_poplar_class *described = TC_NEW(arena, tc_poplar_class, 1);
    if (!described)
        return NULL;
    collector c = {{.add_member = add_member,
                    .add_constraint = add_constraint,
                    .add_bit_field = add_bit_field},
                   arena,
                   described};
    described->name = tc_arena_string(arena, name, strlen(name));
    const tc_poplar_types types = {library->path, function, debug, arena, NULL};
    described->types = tc_arena_copy(arena, &types, sizeof types);
    if (!described->name || !described->types)
        return NULL;
    ((void (*)(tc_class_sink *, void *))tc_library_function(library, function))(&c.sink, NULL);
    if (described->bit_field)
        add_bit_field_members(&c);
    described->size_bytes = c.sink.size_bytes;
    described->align = c.sink.align;
    described->is_multi_vertex = c.sink.is_multi_vertex;
    described->is_supervisor = c.sink.is_supervisor;
    if (described->n_members)
        qsort(described->members, described->n_members, sizeof *described->members, by_offset);
    for (size_t i = 0; i < described->n_constraints; i++)
        parse_constraint(described, &described->constraints[i]);
    return arena->failed ? NULL : described;
}

const tc_poplar_class *tc_poplar_class_of(const tc_kernel *kernel)
{
    return kernel->adapt == tc_poplar_adapt || kernel->adapt == tc_poplar_adapt_reference
               ? kernel->context
               : NULL;
}

const tc_field *tc_poplar_field(const tc_vertex *vertex, const tc_member *member)
{
    return tc_vertex_find_field(vertex, member->name);
}

uint32_t tc_poplar_workers(const tc_poplar_class *described, const tc_device *device)
{
    const bool starts_workers = described->is_supervisor && described->symbol;
    return described->is_multi_vertex || starts_workers ? device->n_workers : 1;
}

const tc_member *tc_poplar_member(const tc_poplar_class *described, const char *name, tc_loc at,
                                  tc_error *err)
{
    for (size_t i = 0; i < described->n_members; i++)
        if (strcmp(described->members[i].name, name) == 0)
            return &described->members[i];
    tc_suggest suggest;
    tc_suggest_start(&suggest, name);
    for (size_t i = 0; i < described->n_members; i++)
        tc_suggest_offer(&suggest, described->members[i].name);
    tc_fail(err, at, "%s has no field '%.80s'; %s", described->name, name,
            described->n_members ? tc_suggest_hint(&suggest) : "it has no fields at all");
    return NULL;
}
