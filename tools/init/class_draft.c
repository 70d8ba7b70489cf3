/* Drafts the test of a Poplar class. Only its sizes and values are guessed. */
#include "engine/compile/poplar_layout.h"
#include "tools/init/draft.h"

#include <inttypes.h>

/* A compact pointer keeps its name, which is right on every device. */
static const char *name_layout(tc_member_layout declared, const tc_device *device)
{
    return declared == TC_MEMBER_COMPACT_PTR ? tc_layouts[TC_LAYOUT_COMPACT_PTR].name
                                             : tc_poplar_layout(declared, device, 1)->name;
}

static void write_layout(tc_draft *draft, const tc_member *member)
{
    if (member->row_layout != TC_MEMBER_NO_LAYOUT)
        tc_text_printf(&draft->out, ", layout: [%s, %s]",
                       name_layout(member->layout, draft->device),
                       name_layout(member->row_layout, draft->device));
    else if (member->layout != TC_MEMBER_NO_LAYOUT && member->form != TC_MEMBER_ELEMENT)
        tc_text_printf(&draft->out, ", layout: %s", name_layout(member->layout, draft->device));
}

static void write_tensor(tc_draft *draft, const tc_member *member)
{
    tc_text *out = &draft->out;
    tc_draft_start_field(draft, member->name);
    tc_text_printf(out, ", role: %s, type: %s", tc_role_names[tc_poplar_role(member)],
                   tc_types[member->type].name);
    if (member->form == TC_MEMBER_VECTOR)
        tc_text_printf(out, ", shape: %d", TC_DRAFT_LENGTH);
    else if (member->form != TC_MEMBER_ELEMENT)
        tc_text_printf(out, ", rows: %dx%d", TC_DRAFT_LENGTH,
                       member->form == TC_MEMBER_ROWS ? TC_DRAFT_LENGTH : 1);
    write_layout(draft, member);
    if (member->align > tc_type_size(member->type))
        tc_text_printf(out, ", align: %" PRIu32, member->align);
    tc_text_puts(out, member->is_interleaved ? ", interleaved: true" : "");
    if (member->role == TC_MEMBER_IN)
        tc_draft_range(draft, member->type);
    tc_text_puts(out, "}\n");
}

static void write_unbound(tc_draft *draft, const tc_member *member)
{
    tc_text_printf(&draft->out, "      # '%s' is left out, as no field can have its type.\n",
                   member->name);
}

static void write_state(tc_draft *draft, const tc_member *member, const tc_shape *shape)
{
    tc_draft_start_field(draft, member->name);
    if (member->type != TC_TYPE_COUNT && !member->is_enum && !shape->width_bits)
        tc_text_printf(&draft->out, ", type: %s", tc_types[tc_poplar_type(member)].name);
    tc_text_puts(&draft->out, ", value: ");
    tc_draft_value(draft, shape, member->name);
    write_layout(draft, member);
    tc_text_puts(&draft->out, "}");
    if (shape->width_bits)
        tc_text_printf(&draft->out, "  # a bit-field of %" PRIu32 " bit%s", shape->width_bits,
                       tc_plural(shape->width_bits));
    tc_text_puts(&draft->out, "\n");
}

/* Plain numbers need no debug data, which takes time to read. */
static bool write_member(tc_draft *draft, const tc_poplar_class *described, const tc_member *member,
                         tc_error *err)
{
    const bool has_numbers = member->type != TC_TYPE_COUNT;
    if (member->role != TC_MEMBER_STATE) {
        (has_numbers ? write_tensor : write_unbound)(draft, member);
        return true;
    }
    const tc_shape number = {.kind = TC_SHAPE_NUMBER, .type = member->type};
    const tc_shape vector = {.kind = TC_SHAPE_VECTOR, .element = &number};
    const tc_shape *shape = member->form == TC_MEMBER_VALUE ? &number : &vector;
    if (!has_numbers || member->is_enum || member->form == TC_MEMBER_ARRAY ||
        member->form == TC_MEMBER_BIT_FIELD) {
        const tc_shape *whole = tc_poplar_shape(described, TC_NOWHERE, err);
        if (!whole)
            return false;
        const tc_shape_member *found = tc_shape_find(whole, member->name, strlen(member->name));
        shape = found ? found->shape : NULL;
    }
    if (shape && shape->kind != TC_SHAPE_OPAQUE)
        write_state(draft, member, shape);
    else
        write_unbound(draft, member);
    return true;
}

/* In the device's layout a pointer is a number, so only the portable class tells them apart. */
static bool is_pointer(const tc_member *member, const tc_found_kernel *portable)
{
    const tc_member *twin =
        portable ? tc_poplar_member(portable->described, member->name, TC_NOWHERE, NULL) : NULL;
    return twin && twin->role == TC_MEMBER_STATE && twin->type == TC_TYPE_COUNT &&
           member->type == TC_UINT;
}

bool tc_draft_class(tc_draft *draft, const tc_found_kernel *found, const tc_found_kernel *portable,
                    tc_error *err)
{
    const tc_poplar_class *described = found->described;
    tc_draft_start_test(draft, "class", found->name);
    if (draft->has_broken_half || (draft->has_assembly && (!portable || portable->lacks_compute)))
        tc_text_puts(&draft->out, "    skip: no compute() can be its reference, so give it a "
                                  "'reference' or results under 'expect'\n");
    else if (!draft->has_assembly && found->lacks_compute)
        tc_text_puts(&draft->out, "    skip: no source defines its compute(), so add that file, or "
                                  "its assembly, to 'source'\n");
    tc_text_puts(&draft->out, "    fields:\n");
    const size_t start = draft->out.length;
    for (const tc_member *m = described->members; m < described->members + described->n_members;
         m++) {
        if (is_pointer(m, portable))
            write_unbound(draft, m);
        else if (!write_member(draft, described, m, err))
            return false;
    }
    for (size_t i = 0; portable && i < portable->described->n_members; i++) {
        const tc_member *member = &portable->described->members[i];
        if (tc_poplar_member(described, member->name, TC_NOWHERE, NULL))
            continue;
        tc_text_printf(&draft->out, "      # The class has '%s' only without __IPU__.\n",
                       member->name);
        if (!write_member(draft, portable->described, member, err))
            return false;
    }
    if (!draft->out.failed && !strstr(draft->out.bytes + start, "- {"))
        tc_text_puts(&draft->out, "      []\n");
    return true;
}
