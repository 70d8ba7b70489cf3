/* Builds shapes from debug data, and finds parts in them. */
#include "engine/compile/shape.h"

#include "engine/compile/c_type.h"
#include "engine/numeric/element.h"
#include "engine/support/suggest.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

typedef enum { AS_WHOLE, AS_OWN_MEMBER, AS_INNER_PART } depth;

static tc_shape *make(const tc_debug_entry *type, depth level, tc_arena *arena);

static bool is_instance_of(const tc_debug_entry *type, const char *template_name)
{
    const size_t length = strlen(template_name);
    return type->name && strncmp(type->name, template_name, length) == 0 &&
           type->name[length] == '<';
}

static const tc_debug_entry *type_of_child(const tc_debug_entry *entry, tc_debug_kind kind)
{
    for (const tc_debug_entry *it = entry->child; it; it = it->sibling)
        if (it->kind == kind && !it->is_declaration)
            return it->type;
    return NULL;
}

static void add_enumerators(tc_shape *shape, const tc_debug_entry *type, tc_arena *arena)
{
    for (const tc_debug_entry *it = type->child; it; it = it->sibling) {
        if (it->kind != TC_DEBUG_ENUMERATOR || !it->name)
            continue;
        tc_enumerator *all =
            tc_arena_grow(arena, shape->enumerators, shape->n_enumerators, sizeof *all);
        if (!all)
            return;
        all[shape->n_enumerators++] =
            (tc_enumerator){tc_arena_string(arena, it->name, strlen(it->name)),
                            tc_element_extend(shape->type, it->value)};
        shape->enumerators = all;
    }
}

/* An array of several dimensions is one entry, with a child for each. */
static void add_dimensions(tc_shape *shape, const tc_debug_entry *array,
                           const tc_debug_entry *dimension, tc_arena *arena)
{
    tc_shape *inner =
        dimension->sibling ? TC_NEW(arena, tc_shape, 1) : make(array->type, AS_INNER_PART, arena);
    if (!inner)
        return;
    if (dimension->sibling) {
        inner->spelling = shape->spelling;
        add_dimensions(inner, array, dimension->sibling, arena);
    }
    shape->kind = dimension->n_elems ? TC_SHAPE_ARRAY : TC_SHAPE_OPAQUE;
    shape->element = inner;
    shape->n_elems = dimension->n_elems;
    shape->size_bytes = inner->size_bytes * dimension->n_elems;
    shape->has_pointer = inner->has_pointer;
}

static void append(tc_shape *shape, tc_shape_member member, tc_arena *arena)
{
    tc_shape_member *all = tc_arena_grow(arena, shape->members, shape->n_members, sizeof *all);
    if (!all || !member.name)
        return;
    all[shape->n_members++] = member;
    shape->members = all;
    shape->has_pointer |= member.shape->has_pointer;
}

/* `at` says where `type` lies in the shape. */
static void add_members(tc_shape *shape, const tc_debug_entry *type, tc_shape_member at,
                        depth level, tc_arena *arena)
{
    for (const tc_debug_entry *it = type->child; it; it = it->sibling) {
        if (!tc_debug_is_stored_member(it) || !tc_debug_plain(it->type))
            continue;
        tc_shape_member member = at;
        member.offset_bits += it->offset_bits;
        at.is_alternative |= type->kind == TC_DEBUG_UNION;
        if (!it->name) {
            add_members(shape, tc_debug_plain(it->type), member, level, arena);
            continue;
        }
        tc_shape *inner = make(it->type, level, arena);
        if (!inner)
            return;
        inner->width_bits = (uint32_t)TC_MIN(it->width_bits, 64);
        member.name = tc_arena_string(arena, it->name, strlen(it->name));
        member.shape = inner;
        append(shape, member, arena);
    }
}

static void add_class(tc_shape *shape, const tc_debug_entry *type, depth level, tc_arena *arena)
{
    if (is_instance_of(type, "Vector") && level == AS_OWN_MEMBER &&
        (shape->element = make(type_of_child(type, TC_DEBUG_TYPE_ARGUMENT), AS_INNER_PART, arena)))
        shape->kind = TC_SHAPE_VECTOR;
    static const char *const fields[] = {"Vector", "Input", "Output", "InOut"};
    for (size_t i = 0; level != AS_WHOLE && i < TC_COUNT(fields); i++)
        if (is_instance_of(type, fields[i]))
            return;
    shape->kind = TC_SHAPE_STRUCT;
    add_members(shape, type, (tc_shape_member){0},
                level == AS_WHOLE ? AS_OWN_MEMBER : AS_INNER_PART, arena);
    /* std::array and the stand-ins for vector types wrap an array, whose name no user knows. */
    if (level != AS_WHOLE && shape->n_members == 1 &&
        shape->members->shape->kind == TC_SHAPE_ARRAY &&
        (is_instance_of(type, "array") || is_instance_of(type, "lanes") ||
         is_instance_of(type, "halves"))) {
        const uint64_t size_bytes = shape->size_bytes;
        *shape = *shape->members->shape;
        shape->size_bytes = size_bytes;
    }
}

static tc_shape *make(const tc_debug_entry *type, depth level, tc_arena *arena)
{
    const tc_debug_entry *plain = tc_debug_plain(type);
    tc_shape *shape = TC_NEW(arena, tc_shape, 1);
    if (!shape || !(shape->spelling = tc_c_type_spell(type, arena)))
        return NULL;
    shape->size_bytes = tc_debug_size_bytes(type);
    shape->type = tc_c_type_number(type);
    if (!plain || plain->is_declaration)
        return shape;
    if (plain->kind == TC_DEBUG_POINTER || strcmp(shape->spelling, "tc_pointer") == 0) {
        shape->has_pointer = true;
        shape->spelling = "pointer";
    } else if (plain->kind == TC_DEBUG_ARRAY && plain->child) {
        add_dimensions(shape, plain, plain->child, arena);
    } else if (shape->type != TC_TYPE_COUNT) {
        shape->kind = TC_SHAPE_NUMBER;
        add_enumerators(shape, plain, arena);
    } else if (plain->kind == TC_DEBUG_STRUCT || plain->kind == TC_DEBUG_UNION) {
        add_class(shape, plain, level, arena);
    }
    return shape;
}

const tc_shape *tc_shape_new(const tc_debug_entry *type, tc_arena *arena)
{
    const tc_shape *shape = make(type, AS_WHOLE, arena);
    return arena->failed ? NULL : shape;
}

/* From the last, because a member hides its base's. */
const tc_shape_member *tc_shape_find(const tc_shape *shape, const char *name, size_t length)
{
    for (size_t i = shape->n_members; i-- > 0;)
        if (strncmp(shape->members[i].name, name, length) == 0 && !shape->members[i].name[length])
            return &shape->members[i];
    return NULL;
}

typedef struct {
    const char *path, *rest;
    tc_shape_member reached;
    tc_loc at;
    tc_error *err;
} follower;

static int passed(const follower *f)
{
    return (int)(f->rest - f->path);
}

static bool fail_member(const follower *f, const char *name)
{
    const tc_shape *shape = f->reached.shape;
    char typed[81];
    snprintf(typed, sizeof typed, "%.*s", (int)tc_path_head(name), name);
    tc_suggest suggest;
    tc_suggest_start(&suggest, typed);
    for (size_t i = 0; i < shape->n_members; i++)
        tc_suggest_offer(&suggest, shape->members[i].name);
    const char *hint = shape->n_members ? tc_suggest_hint(&suggest) : "it has no members at all";
    if (!passed(f))
        return tc_fail(f->err, f->at, "%s has no member '%s'; %s", shape->spelling, typed, hint);
    return tc_fail(f->err, f->at, "'%.*s' has no member '%s'; %s", passed(f), f->path, typed, hint);
}

static bool enter_member(follower *f)
{
    const char *name = f->rest + (passed(f) && *f->rest == '.');
    const tc_shape_member *member = tc_shape_find(f->reached.shape, name, tc_path_head(name));
    if (!member || (passed(f) && name == f->rest))
        return fail_member(f, name);
    f->reached.offset_bits += member->offset_bits;
    f->reached.shape = member->shape;
    f->rest = name + tc_path_head(name);
    return true;
}

static bool enter_element(follower *f)
{
    const tc_shape *shape = f->reached.shape;
    if (shape->kind != TC_SHAPE_ARRAY && shape->kind != TC_SHAPE_VECTOR)
        return tc_fail(f->err, f->at, "'%.*s' is no array, so it takes no index", passed(f),
                       f->path);
    char *end;
    const uint64_t index = strtoull(f->rest + 1, &end, 10);
    if (!isdigit((unsigned char)f->rest[1]) || *end != ']' ||
        (shape->kind == TC_SHAPE_ARRAY && index >= shape->n_elems))
        return tc_fail(f->err, f->at,
                       "'%.*s' has no element %.40s; its indices go from [0] to [%" PRIu64 "]",
                       passed(f), f->path, f->rest, shape->n_elems - 1);
    if (shape->kind == TC_SHAPE_VECTOR)
        f->reached.offset_bits = 0;
    f->reached.offset_bits += index * 8 * shape->element->size_bytes;
    f->reached.shape = shape->element;
    f->rest = end + 1;
    return true;
}

bool tc_shape_follow(const tc_shape *shape, const char *path, tc_loc at, tc_shape_member *found,
                     tc_error *err)
{
    follower f = {path, path, {.name = path, .shape = shape}, at, err};
    do {
        if (!(*f.rest == '[' && passed(&f) ? enter_element(&f) : enter_member(&f)))
            return false;
    } while (*f.rest);
    *found = f.reached;
    return true;
}
