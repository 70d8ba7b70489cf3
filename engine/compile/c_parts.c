/* Packs each such field, and has the host watch what the fields leave out. */
#include "engine/compile/c_parts.h"

#include "engine/compile/c_struct.h"
#include "engine/compile/packing.h"

bool tc_c_parts_cover(const tc_vertex *vertex, uint64_t offset, uint64_t end)
{
    for (const tc_field *f = vertex->fields; f < vertex->fields + vertex->n_fields; f++)
        if (f->packed && offset < f->packed->offset + f->packed->size_bytes &&
            f->packed->offset < end)
            return true;
    return false;
}

static bool pack_field(const tc_vertex *vertex, tc_field *field, tc_program *program, tc_error *err)
{
    const tc_c_struct *declared = vertex->kernel->context;
    const char *function = vertex->kernel->name;
    if (field->is_vector)
        return tc_fail(err, field->at,
                       "the function '%.80s' cannot be given '%s', which is a Vector of structs or "
                       "has gaps; remove 'reference', and give the results under 'expect'",
                       function, field->name);
    if (!declared->shape)
        return tc_fail(err, field->at,
                       "'%s' needs a member of that name, but '%.80s' %s; declare its struct",
                       field->name, function, declared->why_unknown);
    return tc_pack_field(declared->shape, field, program->arena, err) ||
           (!err->is_system && vertex == program->reference &&
            tc_fail(err, (tc_loc){field->at.file, err->line, err->col}, "in %s: %s",
                    tc_c_struct_name(vertex, program).text, err->msg));
}

static void note_zeroed_bit_fields(const tc_vertex *vertex, tc_program *program)
{
    const tc_c_struct *declared = vertex->kernel->context;
    const tc_shape *whole = declared->shape;
    for (const tc_c_member *run = declared->members; run < declared->members + declared->n_members;
         run++) {
        const uint64_t end = run->offset + run->type.size_bytes;
        if (run->type.kind != TC_DEBUG_UNION || !tc_c_parts_cover(vertex, run->offset, end))
            continue;
        for (const tc_shape_member *m = whole->members; m < whole->members + whole->n_members; m++)
            if (m->shape->width_bits && m->offset_bits / 8 - run->offset < run->type.size_bytes &&
                !tc_vertex_find_field(vertex, m->name))
                tc_pack_note_zeroed(m->name, declared->name, program);
    }
}

bool tc_c_parts_pack(tc_vertex *vertex, tc_program *program, tc_error *err)
{
    tc_field *const end = vertex->fields + vertex->n_fields;
    bool has_parts = false;
    for (tc_field *f = vertex->fields; f < end; f++) {
        has_parts |= f->kind == TC_FIELD_PARTS;
        if (f->kind == TC_FIELD_PARTS && !pack_field(vertex, f, program, err))
            return false;
    }
    if (!has_parts)
        return true;
    if (!(vertex->unbound = TC_NEW(program->arena, tc_unbound, tc_pack_count_gaps(vertex))))
        return tc_fail_memory(err);
    vertex->n_unbound = 0;
    for (const tc_field *f = vertex->fields; f < end; f++)
        if (f->packed)
            tc_pack_watch_gaps(f->packed, f->packed->offset, vertex, program);
    tc_pack_sort_unbound(vertex);
    note_zeroed_bit_fields(vertex, program);
    return true;
}
