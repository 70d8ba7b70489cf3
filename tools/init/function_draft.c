/* Drafts the tests of C functions. A struct says less than a class, so comments mark the guesses.
 */
#include "tools/init/draft.h"

#include <inttypes.h>

/* Whether it is the kernel's name with "ref" or "reference" added. */
static bool names_reference_of(const char *name, const char *kernel)
{
    const char *own = strstr(name, kernel);
    const char *rest = own == name ? own + strlen(kernel) : name;
    return own && strcmp(name, kernel) != 0 &&
           strncasecmp(rest + strspn(rest, "_"), "ref", strlen("ref")) == 0;
}

static bool is_reference_of(const tc_found_kernel *other, const tc_found_kernel *kernel)
{
    return names_reference_of(other->name, kernel->name) &&
           strcmp(other->state->name, kernel->state->name) == 0;
}

static bool suggests_output(const char *name)
{
    static const char *const words[] = {"out", "dst", "dest", "result"};
    for (size_t i = 0; i < TC_COUNT(words) && !strcasestr(name, "inout"); i++)
        if (strcasestr(name, words[i]))
            return true;
    return false;
}

/* "in_x" for "in.x", since a tensor's name is also that of files and options. */
static const char *name_field(const tc_c_member *member, size_t length, tc_arena *arena)
{
    char *name = tc_arena_string(arena, member->path, length), *to = name;
    for (const char *from = name; name && *from; from++)
        if (*from != ']')
            *to++ = (char)(*from == '.' || *from == '[' ? '_' : *from);
    if (to)
        *to = '\0';
    return name ? name : "";
}

static void write_tensor(tc_draft *draft, const char *name, const tc_c_member *member,
                         bool has_rows)
{
    const bool is_typed = member->pointee_number != TC_TYPE_COUNT;
    const tc_type type = !is_typed                                         ? TC_FLOAT
                         : !member->pointee.is_long || draft->has_assembly ? member->pointee_number
                         : member->pointee_number == TC_INT                ? TC_LONGLONG
                                                                           : TC_ULONGLONG;
    const bool is_input = has_rows ? !suggests_output(name) : member->points_to_const;
    const bool is_output = !is_input && suggests_output(name);
    tc_draft_start_field(draft, name);
    tc_text_printf(&draft->out, ", role: %s, type: %s, ",
                   is_input    ? "in"
                   : is_output ? "out"
                               : "inout",
                   tc_types[type].name);
    if (has_rows)
        tc_text_printf(&draft->out, "rows: %dx%d", TC_DRAFT_LENGTH, TC_DRAFT_LENGTH);
    else
        tc_text_printf(&draft->out, "shape: %d", TC_DRAFT_LENGTH);
    if (is_input)
        tc_draft_range(draft, type);
    tc_text_printf(&draft->out, "}  # the role is guessed %s%s\n",
                   has_rows || is_output ? "from the name"
                   : is_input            ? "from const"
                                         : "from the lack of const",
                   is_typed ? "" : ", and the type is a placeholder");
}

/* What no element type fits is given as its bytes, or as the bits of a double. */
static void write_bits(tc_draft *draft, const char *name, const tc_c_member *member)
{
    const bool is_word = member->type.kind != TC_DEBUG_UNION && member->type.size_bytes == 8;
    for (uint64_t i = 0; i < (is_word ? 1 : member->type.size_bytes); i++) {
        const char *own =
            is_word ? name : tc_arena_printf(draft->arena, "%s_byte%" PRIu64, name, i);
        tc_draft_start_field(draft, own ? own : "");
        tc_text_printf(&draft->out, ", type: %s, value: 0}  # bits of the %s\n",
                       is_word ? "ulonglong" : "uchar", member->spelling);
    }
}

/* Returns how many of the struct's flat members the field stands for. */
static size_t write_flat(tc_draft *draft, const tc_c_member *member)
{
    const char *dot = strrchr(member->path, '.');
    if (member->is_rows_count && dot) {
        write_tensor(draft, name_field(member, (size_t)(dot - member->path), draft->arena),
                     member + 1, true);
        return 2;
    }
    const char *name = name_field(member, strlen(member->path), draft->arena);
    if (member->type.kind == TC_DEBUG_POINTER) {
        write_tensor(draft, name, member, false);
    } else if (member->type.kind == TC_DEBUG_UNION || member->number == TC_TYPE_COUNT) {
        write_bits(draft, name, member);
    } else {
        tc_draft_start_field(draft, name);
        tc_text_printf(&draft->out, ", type: %s, value: ",
                       member->type.is_long && !draft->has_assembly
                           ? member->number == TC_INT ? "longlong" : "ulonglong"
                           : tc_types[member->number].name);
        tc_draft_number(draft, member->number, name);
        tc_text_puts(&draft->out, "}\n");
    }
    return 1;
}

static void write_state(tc_draft *draft, const tc_shape_member *member)
{
    const tc_shape *shape = member->shape;
    tc_draft_start_field(draft, member->name);
    if (shape->kind == TC_SHAPE_NUMBER && !shape->width_bits && !shape->n_enumerators &&
        shape->size_bytes == tc_type_size(shape->type))
        tc_text_printf(&draft->out, ", type: %s", tc_types[shape->type].name);
    tc_text_puts(&draft->out, ", value: ");
    tc_draft_value(draft, shape, member->name);
    tc_text_puts(&draft->out, "}\n");
}

/* A member that holds a pointer takes a field for each pointer and number in it. So does any in
 * the state of assembly, which is the fields in order. */
static void write_fields(tc_draft *draft, const tc_c_struct *state)
{
    const tc_shape *whole = state->shape;
    const tc_c_member *flat = state->members, *const end = flat + state->n_members;
    tc_text_puts(&draft->out, state->n_members ? "    fields:\n" : "    fields: []\n");
    for (const tc_shape_member *m = whole->members; m < whole->members + whole->n_members; m++) {
        if (m->is_alternative)
            continue;
        const bool is_flat =
            draft->has_assembly || m->shape->has_pointer || m->shape->kind == TC_SHAPE_OPAQUE;
        if (!is_flat)
            write_state(draft, m);
        while (flat < end && 8 * flat->offset < m->offset_bits + tc_shape_bits(m->shape))
            flat += is_flat ? write_flat(draft, flat) : 1;
    }
}

static void write_test(tc_draft *draft, const char *entry, const char *reference,
                       const tc_c_struct *state)
{
    tc_draft_start_test(draft, "entry", entry);
    if (reference) {
        tc_text_puts(&draft->out, "    reference: ");
        tc_draft_text(draft, reference);
        tc_text_puts(&draft->out, "  # guessed from its name\n");
    }
    tc_text_puts(&draft->out,
                 "    workers: 1  # a guess; write all if the workers share the work\n");
    write_fields(draft, state);
}

void tc_draft_functions(tc_draft *draft, const tc_survey *survey, const char *wanted)
{
    const tc_found_kernel *const first = survey->kernels, *const end = first + survey->n_kernels;
    for (const tc_found_kernel *kernel = first; kernel < end; kernel++) {
        const char *reference = NULL;
        bool is_reference = false;
        for (const tc_found_kernel *other = first; other < end; other++) {
            reference = is_reference_of(other, kernel) ? other->name : reference;
            is_reference |= is_reference_of(kernel, other);
        }
        if (wanted ? strcmp(kernel->name, wanted) == 0 : !is_reference)
            write_test(draft, kernel->name, reference, kernel->state);
    }
}

void tc_draft_labels(tc_draft *draft, const tc_survey *survey, tc_words labels, const char *wanted)
{
    for (const tc_found_kernel *it = survey->kernels; it < survey->kernels + survey->n_kernels;
         it++)
        for (size_t i = 0; i < labels.n_items && (!wanted || strcmp(it->name, wanted) == 0); i++)
            if (strcmp(it->name, labels.items[i]) == 0 ||
                names_reference_of(it->name, labels.items[i]))
                write_test(draft, labels.items[i], it->name, it->state);
}
