/* Flattens the struct behind a function's first parameter. */
#include "engine/compile/c_struct.h"

#include "engine/compile/functions.h"

#include <ctype.h>
#include <inttypes.h>
#include <strings.h>

/* More than any list of fields can fill. */
enum { MEMBERS_MAX = 4096, FLEXIBLE_ELEMS = 256 };

typedef struct {
    tc_arena *arena;
    tc_c_struct *to;
} flattener;

/* Such as "_pad0" and "reserved". */
static bool is_filler_name(const char *name)
{
    static const char *const words[] = {"pad", "padding", "reserved", "unused", "spare", "filler"};
    name += strspn(name, "_");
    size_t length = 0;
    while (isalpha((unsigned char)name[length]))
        length++;
    for (size_t i = 0; !name[length + strspn(name + length, "_0123456789")] && i < TC_COUNT(words);
         i++)
        if (strlen(words[i]) == length && strncasecmp(name, words[i], length) == 0)
            return true;
    return false;
}

static const tc_debug_entry *next_member(const tc_debug_entry *entry)
{
    while (entry && !tc_debug_is_stored_member(entry))
        entry = entry->sibling;
    return entry;
}

static void describe_pointee(tc_c_member *member, const tc_debug_entry *pointee)
{
    member->pointee = tc_c_type_classify(pointee);
    member->pointee_number = tc_c_type_number(pointee);
    for (const tc_debug_entry *it = pointee; it != tc_debug_plain(pointee); it = it->type)
        member->points_to_const |= it->is_const;
    const tc_debug_entry *row = tc_debug_plain(pointee);
    const tc_debug_entry *first =
        row && row->kind == TC_DEBUG_STRUCT ? next_member(row->child) : NULL;
    const tc_debug_entry *data = first ? tc_debug_plain(first->type) : NULL;
    member->points_to_rows =
        data && data->kind == TC_DEBUG_POINTER && row->size_bytes == 2 * data->size_bytes;
    if (!member->points_to_rows)
        return;
    member->row_element = tc_c_type_classify(data->type);
    member->pointee_number = tc_c_type_number(data->type);
}

static bool has_room(const flattener *f)
{
    return f->to->n_members < MEMBERS_MAX && !f->arena->failed;
}

static void append(const flattener *f, tc_c_member member)
{
    tc_c_member *members = tc_arena_grow(f->arena, f->to->members, f->to->n_members, sizeof member);
    if (!members)
        return;
    members[f->to->n_members++] = member;
    f->to->members = members;
}

/* `at` has the place and the name. */
static void flatten(const flattener *f, const tc_debug_entry *type, tc_c_member at);

static void add_bit_field(const flattener *f, const tc_debug_entry *entry, tc_c_member at)
{
    const uint64_t end = at.offset + tc_ceil_div(entry->offset_bits % 8 + entry->width_bits, 8);
    tc_c_member *last = f->to->n_members ? &f->to->members[f->to->n_members - 1] : NULL;
    if (last && strcmp(last->spelling, "bit-field") == 0) {
        last->type.size_bytes = end - last->offset;
        return;
    }
    at.spelling = "bit-field";
    at.type = (tc_c_type){.kind = TC_DEBUG_UNION, .size_bytes = end - at.offset};
    append(f, at);
}

static void flatten_struct(const flattener *f, const tc_debug_entry *type, tc_c_member at)
{
    for (const tc_debug_entry *it = next_member(type->child); it && has_room(f);
         it = next_member(it->sibling)) {
        tc_c_member inner = at;
        inner.offset += it->offset_bits / 8;
        if (it->name) {
            inner.path =
                tc_arena_printf(f->arena, "%s%s%s", at.path, at.path[0] ? "." : "", it->name);
            inner.is_filler |= is_filler_name(it->name);
        }
        if (inner.path && it->width_bits)
            add_bit_field(f, it, inner);
        else if (inner.path)
            flatten(f, it->type, inner);
    }
}

/* Several dimensions count as one. */
static void flatten_array(const flattener *f, const tc_debug_entry *element, uint64_t size_bytes,
                          uint64_t step, tc_c_member at)
{
    at.is_flexible |= size_bytes == 0;
    const uint64_t n_elems = step == 0 ? 0 : size_bytes ? size_bytes / step : FLEXIBLE_ELEMS;
    for (uint64_t i = 0; i < n_elems && has_room(f); i++) {
        tc_c_member inner = at;
        inner.offset += i * step;
        inner.path = tc_arena_printf(f->arena, "%s[%" PRIu64 "]", at.path, i);
        const size_t n_before = f->to->n_members;
        if (inner.path)
            flatten(f, element, inner);
        if (f->to->n_members == n_before)
            return;
    }
}

static void add_scalar(const flattener *f, const tc_debug_entry *type, tc_c_member at)
{
    const tc_debug_entry *plain = tc_debug_plain(type);
    at.type = tc_c_type_classify(type);
    at.number = tc_c_type_number(type);
    if (plain->kind == TC_DEBUG_ARRAY || plain->kind == TC_DEBUG_COMPLEX)
        at.type = (tc_c_type){.kind = TC_DEBUG_UNION, .size_bytes = tc_debug_size_bytes(type)};
    if (plain->kind == TC_DEBUG_POINTER)
        describe_pointee(&at, plain->type);
    if ((at.spelling = tc_c_type_spell(type, f->arena)))
        append(f, at);
}

static void flatten(const flattener *f, const tc_debug_entry *type, tc_c_member at)
{
    const tc_debug_entry *plain = tc_debug_plain(type);
    const uint64_t size_bytes = tc_debug_size_bytes(type);
    const size_t first = f->to->n_members;
    if (!plain || plain->is_declaration) {
        f->to->why_unknown = "has a member whose type the compiler does not describe";
        return;
    }
    if (plain->kind == TC_DEBUG_STRUCT && !tc_c_type_narrow_float_bytes(type)) {
        flatten_struct(f, plain, at);
    } else if (plain->kind == TC_DEBUG_ARRAY && !at.is_filler) {
        flatten_array(f, plain->type, size_bytes, tc_debug_size_bytes(plain->type), at);
    } else {
        add_scalar(f, type, at);
        return;
    }
    if (f->to->n_members < first + 2)
        return;
    f->to->members[first].is_rows_count |=
        type->kind != TC_DEBUG_ARRAY && tc_c_type_has_in_name(type, "tc_rows");
    if (size_bytes == 2 || size_bytes == 4 || size_bytes == 8)
        f->to->members[first].word_sizes |= (uint8_t)size_bytes;
}

static const char *find_wrong_parameter(const tc_debug_entry *function, tc_arena *arena)
{
    static const char *const names[] = {"v", "worker", "workers"};
    const tc_debug_entry *it;
    for (size_t i = 0; (it = tc_functions_parameter(function, i)); i++) {
        const char *name = it->name ? it->name : "", *spelling = tc_c_type_spell(it->type, arena);
        if (i >= TC_COUNT(names))
            return tc_arena_printf(arena, "has a fourth parameter, '%s'", name);
        const tc_debug_entry *type = tc_debug_plain(it->type);
        if (spelling && type &&
            (i ? !tc_debug_is_integer(type->kind) : type->kind != TC_DEBUG_POINTER))
            return tc_arena_printf(arena, "has the parameter '%s' of type %s in the place of '%s'",
                                   name, spelling, names[i]);
        if (i && strcmp(name, names[TC_COUNT(names) - i]) == 0)
            return tc_arena_printf(arena, "has the parameter '%s' in the place of '%s'", name,
                                   names[i]);
    }
    return NULL;
}

/* The function's own file may only hand the state on to another. */
static const tc_debug_entry *complete(const tc_debug_data *data, const tc_debug_entry *type)
{
    if (!type->is_declaration)
        return type;
    const tc_debug_entry *found = NULL;
    for (size_t i = 0; i < data->n_entries; i++) {
        const tc_debug_entry *it = &data->entries[i];
        if (it->kind != TC_DEBUG_STRUCT || it->is_declaration || !type->name ||
            !tc_c_type_is_called(it, type->name))
            continue;
        if (found && (found->line != it->line || found->size_bytes != it->size_bytes))
            return NULL;
        found = it;
    }
    return found;
}

tc_c_struct *tc_c_struct_new(const tc_debug_data *data, const tc_debug_entry *function,
                             tc_arena *arena)
{
    const flattener f = {arena, TC_NEW(arena, tc_c_struct, 1)};
    if (!f.to)
        return NULL;
    f.to->pointer_bytes = sizeof(void *);
    const tc_debug_entry *state = function ? tc_functions_state(function) : NULL;
    f.to->why_wrong = function ? find_wrong_parameter(function, arena) : NULL;
    if (!state) {
        f.to->why_unknown = function ? "does not declare its state as a pointer to a struct"
                                     : "is not a function that the compiler describes";
    } else if (!(state = complete(data, state))) {
        f.to->why_unknown = "takes a struct that the compiler does not describe";
    } else {
        f.to->name =
            tc_c_type_spell(tc_debug_plain(tc_functions_parameter(function, 0)->type)->type, arena);
        flatten_struct(&f, state, (tc_c_member){.path = ""});
        f.to->shape = f.to->why_unknown ? NULL : tc_shape_new(state, arena);
    }
    return arena->failed ? NULL : f.to;
}

tc_phrase tc_c_struct_name(const tc_vertex *vertex, const tc_program *program)
{
    const tc_c_struct *declared = vertex->kernel->context;
    tc_phrase name = {""};
    tc_phrase_add(&name, "%.80s, which the %s '%.80s' takes", declared->name,
                  vertex == program->reference ? "reference" : "kernel", vertex->kernel->name);
    return name;
}
