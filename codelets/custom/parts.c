/* Walks a `value` and its member's shape together, and lists each number with its path. */
#include "codelets/custom/parts.h"

#include "codelets/custom/layout_key.h"
#include "engine/compile/c_struct.h"
#include "engine/compile/packing.h"
#include "engine/numeric/element.h"
#include "engine/support/suggest.h"

#include <inttypes.h>

typedef struct {
    const tc_shape *whole;
    tc_field *field;
    tc_arena *arena;
    tc_error *err;
} reader;

static bool read_value(const reader *r, const tc_shape *shape, const char *path,
                       const tc_node *node);

static bool is_number(const tc_node *node)
{
    bool is_integer;
    return node->text && tc_data_is_number(node->text, &is_integer);
}

bool tc_custom_is_plain_value(const tc_node *value)
{
    if (value->kind != TC_NODE_LIST)
        return is_number(value);
    for (size_t i = 0; i < value->n_items; i++)
        if (!is_number(value->items[i]))
            return false;
    return true;
}

static bool add_part(tc_field *field, tc_part part, tc_arena *arena, tc_error *err)
{
    tc_part *parts = tc_arena_grow(arena, field->parts, field->n_parts, sizeof *parts);
    if (!parts)
        return tc_fail_memory(err);
    parts[field->n_parts++] = part;
    field->parts = parts;
    return true;
}

/* Both ADD and Mode::ADD name it. */
static const tc_enumerator *find_enumerator(const tc_shape *shape, const char *text,
                                            tc_suggest *suggest)
{
    const char *name = strrchr(text, ':') ? strrchr(text, ':') + 1 : text;
    tc_suggest_start(suggest, name);
    for (size_t i = 0; i < shape->n_enumerators; i++) {
        if (strcmp(shape->enumerators[i].name, name) == 0)
            return &shape->enumerators[i];
        tc_suggest_offer(suggest, shape->enumerators[i].name);
    }
    return NULL;
}

/* An integer is read in 64 bits, so that the error for a large one can give its member's range. */
static bool encode(const reader *r, const tc_node *node, tc_part *part)
{
    if (tc_types[part->type].type_class == TC_FLOATING)
        return tc_data_encode_scalar(node, part->type, r->field->metadata, &part->bits, r->err) ||
               tc_fail(r->err, node->at,
                       "'%s' is a %s, which cannot hold '%.80s'; give a number within its range",
                       part->path, tc_types[part->type].name, node->text);
    for (size_t i = 0; i < 2; i++) {
        part->type = i ? TC_ULONGLONG : TC_LONGLONG;
        if (tc_data_encode_scalar(node, part->type, 0, &part->bits, NULL))
            return true;
    }
    return tc_fail(r->err, node->at,
                   "'%s' is an integer, which cannot hold '%.80s'; give a whole number", part->path,
                   node->text);
}

static bool read_number(const reader *r, const tc_shape *shape, const char *path,
                        const tc_node *node)
{
    if (!node->text)
        return tc_fail(r->err, node->at, "'%s' is one %s, so it takes no list or mapping", path,
                       shape->n_enumerators ? "enum" : "number");
    tc_part part = {path, shape->type, .at = node->at};
    tc_suggest suggest;
    const tc_enumerator *named = find_enumerator(shape, node->text, &suggest);
    if (named)
        part.bits = named->value;
    else if (shape->n_enumerators && !is_number(node))
        return tc_fail(r->err, node->at, "the enum of '%s' has no enumerator '%.80s'; %s", path,
                       node->text, tc_suggest_hint(&suggest));
    return (named || encode(r, node, &part)) && tc_pack_check_number(shape, &part, r->err) &&
           add_part(r->field, part, r->arena, r->err);
}

static const tc_shape *innermost(const tc_shape *shape, uint64_t *count)
{
    for (*count = 1; shape->kind == TC_SHAPE_ARRAY; shape = shape->element)
        *count *= shape->n_elems;
    return shape;
}

static bool is_flat(const tc_node *list)
{
    for (size_t i = 0; i < list->n_items; i++)
        if (list->items[i]->kind != TC_NODE_SCALAR)
            return false;
    return true;
}

static const char *index_into(const reader *r, const char *path, uint64_t index)
{
    return path ? tc_arena_printf(r->arena, "%s[%" PRIu64 "]", path, index) : NULL;
}

/* One list for all of an array's dimensions, in row-major order. */
static bool read_flat(const reader *r, const tc_shape *shape, const char *path,
                      const tc_node *const **next)
{
    if (shape->kind != TC_SHAPE_ARRAY)
        return read_value(r, shape, path, *(*next)++);
    for (uint64_t i = 0; i < shape->n_elems; i++)
        if (!read_flat(r, shape->element, index_into(r, path, i), next))
            return false;
    return true;
}

static bool read_array(const reader *r, const tc_shape *shape, const char *path,
                       const tc_node *node)
{
    const bool is_vector = shape->kind == TC_SHAPE_VECTOR;
    if (node->kind != TC_NODE_LIST)
        return is_vector ? tc_fail(r->err, node->at, "'%s' is a Vector, so it takes a list", path)
                         : tc_fail(r->err, node->at,
                                   "'%s' is an array of %" PRIu64 ", so it takes a list", path,
                                   shape->n_elems);
    uint64_t n_numbers;
    if (innermost(shape, &n_numbers)->kind == TC_SHAPE_NUMBER && node->n_items == n_numbers &&
        is_flat(node) && n_numbers != shape->n_elems)
        return read_flat(r, shape, path, &(const tc_node *const *){node->items});
    if (!is_vector && node->n_items != shape->n_elems)
        return tc_fail(r->err, node->at,
                       "'%s' has %zu value%s here, but it is an array of %" PRIu64
                       "; give that many, with null for any that is to stay unwritten",
                       path, node->n_items, tc_plural(node->n_items), shape->n_elems);
    for (size_t i = 0; i < node->n_items; i++)
        if (!read_value(r, shape->element, index_into(r, path, i), node->items[i]))
            return false;
    return true;
}

static const char *member_of(const reader *r, const char *path, const char *name)
{
    return tc_arena_printf(r->arena, "%s.%s", path, name);
}

/* As in C, a list sets only the first member of a union. */
static bool read_in_order(const reader *r, const tc_shape *shape, const char *path,
                          const tc_node *node)
{
    size_t count = 0;
    for (size_t i = 0; i < shape->n_members; i++)
        count += !shape->members[i].is_alternative;
    if (node->n_items != count)
        return tc_fail(r->err, node->at,
                       "'%s' has %zu value%s here, but it is a struct of %zu; give that many, or a "
                       "mapping that names the members",
                       path, node->n_items, tc_plural(node->n_items), count);
    const tc_node *const *next = node->items;
    for (const tc_shape_member *m = shape->members; m < shape->members + shape->n_members; m++)
        if (!m->is_alternative && !read_value(r, m->shape, member_of(r, path, m->name), *next++))
            return false;
    return true;
}

static bool read_struct(const reader *r, const tc_shape *shape, const char *path,
                        const tc_node *node)
{
    if (node->kind == TC_NODE_LIST)
        return read_in_order(r, shape, path, node);
    if (node->kind != TC_NODE_MAP)
        return tc_fail(r->err, node->at, "'%s' is a struct, so it takes a mapping, such as {%s%s}",
                       path, shape->n_members ? shape->members->name : "",
                       shape->n_members ? ": ..." : "");
    for (size_t i = 0; i < node->n_items; i++) {
        const char *inner = member_of(r, path, node->keys[i]->text);
        tc_shape_member member;
        if (!inner)
            return tc_fail_memory(r->err);
        if (!tc_shape_follow(r->whole, inner, node->keys[i]->at, &member, r->err) ||
            !read_value(r, member.shape, inner, node->items[i]))
            return false;
    }
    return true;
}

static bool read_value(const reader *r, const tc_shape *shape, const char *path,
                       const tc_node *node)
{
    if (!path)
        return tc_fail_memory(r->err);
    if (tc_node_is_null(node))
        return true;
    if (shape->kind == TC_SHAPE_OPAQUE)
        return tc_fail(r->err, node->at,
                       "'%s' cannot be bound: its type, %.80s, is none that a spec can give a "
                       "value; leave it out",
                       path, shape->spelling);
    return (shape->kind == TC_SHAPE_NUMBER   ? read_number
            : shape->kind == TC_SHAPE_STRUCT ? read_struct
                                             : read_array)(r, shape, path, node);
}

/* `type` may repeat what the member has. As elsewhere, an enum takes any integer. */
static bool check_type(const tc_shape *shape, const tc_value *keys, tc_error *err)
{
    const tc_value *type = &keys[TC_KEY_TYPE];
    const tc_shape *number =
        innermost(shape->kind == TC_SHAPE_VECTOR ? shape->element : shape, &(uint64_t){0});
    if (!type->is_explicit)
        return true;
    if (number->kind != TC_SHAPE_NUMBER)
        return tc_fail(err, type->at,
                       "'%s' takes the types of its parts from the source; leave 'type' out",
                       keys[TC_KEY_NAME].text);
    return type->number == number->type ||
           (number->n_enumerators && tc_types[type->number].type_class != TC_FLOATING) ||
           tc_fail(err, type->at, "'%s' has type %s here, but %s in the source; leave 'type' out",
                   keys[TC_KEY_NAME].text, type->text, tc_types[number->type].name);
}

bool tc_custom_parts_field(const tc_shape *whole, const tc_value keys[TC_FIELD_KEY_COUNT],
                           tc_arena *arena, tc_field *field, tc_error *err)
{
    const tc_value *name = &keys[TC_KEY_NAME], *layout = &keys[TC_KEY_LAYOUT];
    const tc_node *value = keys[TC_KEY_VALUE].node;
    const tc_shape_member *head = tc_shape_find(whole, name->text, tc_path_head(name->text));
    const bool is_vector = head && head->shape->kind == TC_SHAPE_VECTOR;
    if (is_vector && strcmp(head->name, name->text) != 0)
        return tc_fail(err, name->at,
                       "'%s' is a Vector, whose length comes from its 'value'; give it whole",
                       head->name);
    *field = (tc_field){.name = name->text,
                        .kind = TC_FIELD_PARTS,
                        .type = TC_UCHAR,
                        .metadata = tc_custom_metadata(keys),
                        .is_vector = is_vector,
                        .n_values = is_vector ? value->n_items : 0};
    if (layout->is_set && !is_vector)
        return tc_fail(err, layout->at,
                       "field '%.80s' lies in the state itself, so it takes no 'layout'; remove it",
                       name->text);
    tc_shape_member member;
    return tc_shape_follow(whole, name->text, name->at, &member, err) &&
           tc_custom_check_state_keys(keys, err) && check_type(member.shape, keys, err) &&
           read_value(&(reader){whole, field, arena, err}, member.shape, name->text, value) &&
           tc_custom_layout(layout, &keys[TC_KEY_ALIGN], arena, field, err);
}

const tc_node *tc_custom_plain_value(const tc_shape *whole, const tc_field *field, tc_arena *arena)
{
    const tc_shape_member *member = tc_shape_find(whole, field->name, strlen(field->name));
    if (!member || member->shape->width_bits)
        return NULL;
    uint64_t count = field->n_values;
    const tc_shape *number =
        field->is_vector ? member->shape->element : innermost(member->shape, &count);
    tc_node *nodes = TC_NEW(arena, tc_node, field->n_parts + 1);
    const tc_node **items = TC_NEW(arena, const tc_node *, field->n_parts);
    if (number->kind != TC_SHAPE_NUMBER || count != field->n_parts || !nodes || !items)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        const tc_part *part = &field->parts[i];
        const tc_element_text text = tc_element_value(part->type, field->metadata, part->bits);
        nodes[i] = (tc_node){.at = part->at, .text = tc_arena_printf(arena, "%s", text.text)};
        items[i] = &nodes[i];
    }
    nodes[count] = (tc_node){TC_NODE_LIST, .at = field->at, .n_items = count, .items = items};
    return arena->failed ? NULL : number == member->shape ? nodes : &nodes[count];
}

/* A field that has a `type` and plain numbers is matched by its place, whatever its name. Only a
 * list for an array is not, since such a field would be a pointer. */
static bool needs_shape(const tc_shape *whole, const tc_value *keys)
{
    const char *name = keys[TC_KEY_NAME].text;
    const tc_node *value = keys[TC_KEY_VALUE].node;
    const tc_shape_member *member = tc_shape_find(whole, name, tc_path_head(name));
    if (!member)
        return !keys[TC_KEY_TYPE].is_set || value->kind == TC_NODE_MAP;
    if (member->shape->kind == TC_SHAPE_OPAQUE)
        return false;
    return !keys[TC_KEY_TYPE].is_set || !tc_custom_is_plain_value(value) ||
           (value->kind == TC_NODE_LIST && member->shape->kind == TC_SHAPE_ARRAY &&
            !member->shape->has_pointer);
}

bool tc_custom_struct_field(const tc_case *c, const tc_kernel *kernel,
                            tc_value keys[TC_FIELD_KEY_COUNT], tc_program *program, tc_field *field,
                            tc_error *err)
{
    const tc_shape *whole = tc_c_struct_shape(kernel);
    if (!whole || !keys[TC_KEY_VALUE].is_set || !needs_shape(whole, keys))
        return tc_custom_field(c, keys, program, field, err);
    if (!tc_custom_parts_field(whole, keys, program->arena, field, err))
        return false;
    /* One number is the same field, with the same hash, whether or not the spec gives its type. */
    const tc_node *plain = tc_custom_plain_value(whole, field, program->arena);
    const tc_shape *shape = tc_shape_find(whole, field->name, tc_path_head(field->name))->shape;
    if (!plain || shape->kind != TC_SHAPE_NUMBER || shape->size_bytes != tc_type_size(shape->type))
        return true;
    keys[TC_KEY_VALUE].node = plain;
    if (!keys[TC_KEY_TYPE].is_set)
        keys[TC_KEY_TYPE] = (tc_value){.is_set = true, .number = shape->type};
    return tc_custom_field(c, keys, program, field, err);
}

static bool join(tc_field *first, const tc_field *next, tc_arena *arena, tc_error *err)
{
    if (first->kind != TC_FIELD_PARTS || next->kind != TC_FIELD_PARTS)
        return tc_fail(err, next->at, "two fields set '%s'; give only one", first->name);
    for (size_t i = 0; i < next->n_parts; i++)
        if (!add_part(first, next->parts[i], arena, err))
            return false;
    return true;
}

bool tc_custom_join_parts(tc_vertex *vertex, tc_arena *arena, tc_error *err)
{
    tc_field *end = vertex->fields;
    for (tc_field *f = vertex->fields; f < vertex->fields + vertex->n_fields; f++) {
        if (f->kind == TC_FIELD_PARTS &&
            !(f->name = tc_arena_string(arena, f->name, tc_path_head(f->name))))
            return tc_fail_memory(err);
        tc_field *first = vertex->fields;
        while (first < end && strcmp(first->name, f->name) != 0)
            first++;
        if (first == end)
            *end++ = *f;
        else if (!join(first, f, arena, err))
            return false;
    }
    vertex->n_fields = (size_t)(end - vertex->fields);
    return true;
}

uint64_t tc_custom_hash_parts(const tc_field *field, uint64_t hash)
{
    if (field->kind != TC_FIELD_PARTS)
        return hash;
    uint64_t sum = field->n_values;
    for (const tc_part *part = field->parts; part < field->parts + field->n_parts; part++) {
        const bool is_floating = tc_types[part->type].type_class == TC_FLOATING;
        sum += tc_hash_short(&part->bits, sizeof part->bits,
                             tc_hash_text(part->path, is_floating ? part->type : TC_INT));
    }
    return tc_hash_short(&sum, sizeof sum, tc_hash_text(field->name, hash));
}
