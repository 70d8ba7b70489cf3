/* Writes a field's parts into its member's bytes, and lists what they leave out. */
#include "engine/compile/packing.h"

#include "engine/numeric/element.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    tc_packed *to;
    tc_arena *arena;
} packer;

static bool is_floating(tc_type type)
{
    return tc_types[type].type_class == TC_FLOATING;
}

bool tc_pack_check_number(const tc_shape *number, const tc_part *part, tc_error *err)
{
    if (is_floating(number->type) || is_floating(part->type))
        return number->type == part->type ||
               tc_fail(err, part->at,
                       "'%s' has type %s in the kernel, but %s in its reference; give it one type",
                       part->path, tc_types[part->type].name, tc_types[number->type].name);
    const bool is_signed = tc_types[number->type].type_class == TC_SIGNED;
    const uint32_t type_bits = number->type == TC_BOOL ? 1 : 8 * tc_type_size(number->type);
    const uint32_t width = number->width_bits ? TC_MIN(number->width_bits, type_bits) : type_bits;
    const uint64_t most = UINT64_MAX >> (64 - width) >> is_signed;
    const bool is_negative = tc_types[part->type].type_class == TC_SIGNED && part->bits >> 63;
    if (is_negative ? is_signed && ~part->bits <= most : part->bits <= most)
        return true;
    return tc_fail(err, part->at,
                   "'%s' is %s %s of %" PRIu32 " bit%s, which cannot hold %s%" PRIu64
                   "; give a whole number from %s%" PRIu64 " to %" PRIu64,
                   part->path, is_signed ? "a signed" : "an unsigned",
                   number->width_bits ? "bit-field" : "integer", width, tc_plural(width),
                   is_negative ? "-" : "", is_negative ? -part->bits : part->bits,
                   is_signed ? "-" : "", is_signed ? most + 1 : 0, most);
}

static bool has_set_bit(const tc_packed *packed, uint64_t first, uint64_t end)
{
    for (uint64_t bit = first; bit < end; bit++)
        if (packed->is_set[bit / 8] >> bit % 8 & 1)
            return true;
    return false;
}

static bool put_part(tc_packed *to, const tc_shape *number, uint64_t first, const tc_part *part,
                     tc_error *err)
{
    if (number->kind != TC_SHAPE_NUMBER)
        return tc_fail(err, part->at,
                       "'%s' is a number in the kernel, but not in its reference; give it one type",
                       part->path);
    if (!tc_pack_check_number(number, part, err))
        return false;
    if (has_set_bit(to, first, first + tc_shape_bits(number)))
        return tc_fail(err, part->at,
                       "'%s' already has a value, from another field or another member of its "
                       "union; give only one",
                       part->path);
    for (uint64_t i = 0, bit = first; i < tc_shape_bits(number); i++, bit++) {
        to->bytes[bit / 8] |= (uint8_t)((part->bits >> i & 1) << bit % 8);
        to->is_set[bit / 8] |= (uint8_t)(1u << bit % 8);
    }
    return true;
}

static void add_gap(const packer *p, tc_shape_member at, bool is_loaded_with_others)
{
    tc_packed *to = p->to;
    tc_state_gap *gaps = tc_arena_grow(p->arena, to->gaps, to->n_gaps, sizeof *gaps);
    if (!gaps)
        return;
    gaps[to->n_gaps++] = (tc_state_gap){
        at.name, at.offset_bits / 8, tc_ceil_div(at.offset_bits % 8 + tc_shape_bits(at.shape), 8),
        at.shape->width_bits != 0, is_loaded_with_others};
    to->gaps = gaps;
}

/* Whether a bit-field has a value, among those that stand in a row with member `index`. */
static bool has_set_neighbour(const packer *p, tc_shape_member owner, size_t index)
{
    const tc_shape_member *members = owner.shape->members;
    size_t first = index, last = index;
    while (first > 0 && members[first - 1].shape->width_bits)
        first--;
    while (last + 1 < owner.shape->n_members && members[last + 1].shape->width_bits)
        last++;
    return has_set_bit(p->to, owner.offset_bits + members[first].offset_bits,
                       owner.offset_bits + members[last].offset_bits +
                           members[last].shape->width_bits);
}

/* Each gap is as large as it can be, so a struct with no values is one. */
static void list_gaps(const packer *p, tc_shape_member at, bool is_loaded_with_others)
{
    const tc_shape *shape = at.shape;
    if (!at.name || !shape->size_bytes || (shape->kind == TC_SHAPE_STRUCT && !shape->n_members))
        return;
    if (!has_set_bit(p->to, at.offset_bits, at.offset_bits + tc_shape_bits(shape))) {
        add_gap(p, at, is_loaded_with_others);
        return;
    }
    for (uint64_t i = 0; i < shape->n_elems; i++)
        list_gaps(p,
                  (tc_shape_member){tc_arena_printf(p->arena, "%s[%" PRIu64 "]", at.name, i),
                                    at.offset_bits + i * 8 * shape->element->size_bytes,
                                    .shape = shape->element},
                  false);
    for (size_t i = 0; i < shape->n_members; i++) {
        tc_shape_member inner = shape->members[i];
        inner.name = tc_arena_printf(p->arena, "%s.%s", at.name, inner.name);
        inner.offset_bits += at.offset_bits;
        list_gaps(p, inner, inner.shape->width_bits && has_set_neighbour(p, at, i));
    }
}

bool tc_pack_field(const tc_shape *whole, tc_field *field, tc_arena *arena, tc_error *err)
{
    tc_shape_member member;
    if (!tc_shape_follow(whole, field->name, field->at, &member, err))
        return false;
    tc_shape shape = *member.shape;
    if (field->is_vector != (shape.kind == TC_SHAPE_VECTOR))
        return tc_fail(err, field->at,
                       "'%s' is a Vector in only one of the kernel and its reference", field->name);
    if (field->is_vector) {
        shape.n_elems = field->n_values;
        shape.size_bytes = field->n_values * shape.element->size_bytes;
        member.offset_bits = 0;
    }
    const size_t size_bytes = tc_ceil_div(member.offset_bits % 8 + tc_shape_bits(&shape), 8);
    tc_packed packed = {member.offset_bits / 8, size_bytes, TC_NEW(arena, uint8_t, size_bytes),
                        .is_set = TC_NEW(arena, uint8_t, size_bytes)};
    if (!packed.bytes || !packed.is_set)
        return tc_fail_memory(err);
    for (const tc_part *part = field->parts; part < field->parts + field->n_parts; part++) {
        tc_shape_member place;
        if (!tc_shape_follow(whole, part->path, part->at, &place, err) ||
            !put_part(&packed, place.shape, place.offset_bits - 8 * packed.offset, part, err))
            return false;
    }
    list_gaps(&(packer){&packed, arena},
              (tc_shape_member){field->name, member.offset_bits % 8, .shape = &shape},
              shape.width_bits != 0);
    field->packed = tc_arena_copy(arena, &packed, sizeof packed);
    return !arena->failed || tc_fail_memory(err);
}

void tc_pack_note_zeroed(const char *bit_field, const char *owner, tc_program *program)
{
    tc_program_remark(program, TC_NOTE,
                      "'%s' is a bit-field of %s, which no field sets, so it reads as zero",
                      bit_field, owner);
}

/* The host loads the bit-fields of a row together, so a finding cannot tell them apart. */
static bool continues_row(const tc_packed *packed, const tc_state_gap *gap)
{
    return gap > packed->gaps && gap->is_bit_field && gap[-1].is_bit_field &&
           !gap[-1].is_loaded_with_others && gap[-1].offset + gap[-1].size_bytes >= gap->offset;
}

void tc_pack_watch_gaps(const tc_packed *packed, size_t offset, tc_vertex *vertex,
                        tc_program *program)
{
    for (const tc_state_gap *gap = packed->gaps; gap < packed->gaps + packed->n_gaps; gap++) {
        if (gap->is_loaded_with_others) {
            tc_pack_note_zeroed(gap->name, vertex->kernel->name, program);
        } else if (continues_row(packed, gap)) {
            tc_unbound *row = &vertex->unbound[vertex->n_unbound - 1];
            const char *names = tc_arena_printf(program->arena, "%s' or '%s", row->name, gap->name);
            row->name = names ? names : row->name;
            row->size_bytes = offset + gap->offset + gap->size_bytes - row->offset;
        } else {
            vertex->unbound[vertex->n_unbound++] = (tc_unbound){
                .name = gap->name, .offset = offset + gap->offset, .size_bytes = gap->size_bytes};
        }
    }
}

size_t tc_pack_count_gaps(const tc_vertex *vertex)
{
    size_t count = 0;
    for (const tc_field *f = vertex->fields; f < vertex->fields + vertex->n_fields; f++)
        count += f->packed ? f->packed->n_gaps : 0;
    return count;
}

static int by_offset(const void *left, const void *right)
{
    const tc_unbound *a = left, *b = right;
    return a->offset != b->offset ? (a->offset > b->offset) - (a->offset < b->offset)
                                  : strcmp(a->name, b->name);
}

void tc_pack_sort_unbound(tc_vertex *vertex)
{
    qsort(vertex->unbound, vertex->n_unbound, sizeof *vertex->unbound, by_offset);
}
