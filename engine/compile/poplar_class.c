/* Collects the members and constraints that a class's glue reports. */
#include "engine/compile/poplar_class.h"

#include "engine/compile/cxx_tokens.h"
#include "engine/compile/poplar_glue.h"
#include "engine/support/suggest.h"

#include <stdlib.h>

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

tc_poplar_class *tc_poplar_class_new(const tc_library *library, const char *name, tc_arena *arena)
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
    if (!described->name)
        return NULL;
    ((void (*)(tc_class_sink *))tc_library_function(library, TC_GLUE_DESCRIBE))(&c.sink);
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
    for (const tc_field *f = vertex->fields; f < vertex->fields + vertex->n_fields; f++)
        if (!f->is_optional && strcmp(f->name, member->name) == 0)
            return f;
    return NULL;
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
