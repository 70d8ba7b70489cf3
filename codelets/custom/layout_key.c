/* Parses `layout`, and checks it against the form of its field. What depends on the device is
 * checked when the kernel's state is laid out. */
#include "codelets/custom/layout_key.h"

#include <inttypes.h>

static bool read_name(const tc_node *node, tc_arena *arena, const tc_layout **layout, tc_error *err)
{
    static const tc_param name = {
        .name = "layout", .kind = TC_PARAM_WORD, .words = tc_layout_names};
    tc_value value;
    if (!tc_param_parse(&name, node, arena, &value, err))
        return false;
    *layout = &tc_layouts[value.number];
    return true;
}

static bool read_for_rows(const tc_node *node, tc_arena *arena, tc_field *field, tc_error *err)
{
    if (node->kind == TC_NODE_SCALAR) {
        if (!read_name(node, arena, &field->layout, err))
            return false;
        if (field->layout->is_list)
            return true;
    } else if (node->kind == TC_NODE_LIST && node->n_items == 2) {
        if (!read_name(node->items[0], arena, &field->layout, err) ||
            !read_name(node->items[1], arena, &field->row_layout, err))
            return false;
        if (!field->layout->is_list && !field->row_layout->is_list)
            return true;
    }
    return tc_fail(
        err, node->at,
        "field '%.80s' has rows, so its 'layout' is delta-n, delta-n-elements, or a pair "
        "of the others as [OUTER, INNER], such as [span, one-ptr]",
        field->name);
}

static bool read_for_vector(const tc_node *node, tc_arena *arena, tc_field *field, tc_error *err)
{
    if (node->kind == TC_NODE_SCALAR && !read_name(node, arena, &field->layout, err))
        return false;
    return (field->layout && !field->layout->is_list) ||
           tc_fail(err, node->at,
                   "field '%.80s' has no rows, so its 'layout' is that of one pointer, such as "
                   "one-ptr or span",
                   field->name);
}

bool tc_custom_layout(const tc_value *layout, const tc_value *align, tc_arena *arena,
                      tc_field *field, tc_error *err)
{
    if (!layout->is_set)
        return true;
    field->layout_at = layout->at;
    if (field->kind == TC_FIELD_VALUE)
        return tc_fail(err, layout->at,
                       "field '%.80s' is one value, which lies in the state itself, so it takes no "
                       "'layout'; remove it",
                       field->name);
    if (field->kind == TC_FIELD_ROWS ? !read_for_rows(layout->node, arena, field, err)
                                     : !read_for_vector(layout->node, arena, field, err))
        return false;
    const tc_layout *nearest = field->row_layout ? field->row_layout : field->layout;
    const int64_t given = TC_MAX(align->number, (int64_t)tc_type_size(field->type));
    return !align->is_explicit || given >= nearest->unit_bytes ||
           tc_fail(err, align->at,
                   "'align' is %s, but %s can point only to a multiple of %" PRIu32
                   " bytes; raise 'align', or leave it out",
                   align->text, nearest->name, nearest->unit_bytes);
}
