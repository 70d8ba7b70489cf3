/* Checks a vertex's fields against the struct that its kernel takes. It pairs fields and members in
 * order, and then compares first their names, which tell most about a slip, and then their types.
 */
#include "engine/compile/c_parts.h"
#include "engine/compile/c_struct.h"
#include "engine/host/c_state.h"
#include "engine/support/phrase.h"

#include <ctype.h>
#include <inttypes.h>

/* A field as the state holds it. One with rows takes two slots: a count, and a pointer. */
typedef struct {
    const tc_field *field;
    uint64_t offset, size_bytes;
    bool is_count;
    const tc_c_member *member; /* NULL: the struct has ended */
    size_t n_covered;          /* members that it fills, if it is given as one word for several */
} slot;

typedef struct {
    tc_vertex *vertex;
    const tc_c_struct *declared;
    tc_program *program;
    size_t n_slots;
    slot *slots;
    const tc_c_member *unfilled; /* the first member that needs a field and has none */
    tc_error *err;
} comparison;

static void list_slots(comparison *c)
{
    const size_t pointer_bytes = c->declared->pointer_bytes;
    size_t end = 0;
    for (const tc_field *f = c->vertex->fields; f < c->vertex->fields + c->vertex->n_fields; f++) {
        const size_t offset = tc_c_state_member_offset(f, end, pointer_bytes);
        end = tc_c_state_end(f, end, pointer_bytes);
        if (f->kind == TC_FIELD_PARTS)
            continue;
        const size_t own = f->kind == TC_FIELD_ROWS ? offset + pointer_bytes : offset;
        if (f->kind == TC_FIELD_ROWS)
            c->slots[c->n_slots++] = (slot){f, offset, sizeof(unsigned), .is_count = true};
        c->slots[c->n_slots++] = (slot){.field = f, .offset = own, .size_bytes = end - own};
    }
}

/* How many members from `member` on a slot fills, if it is one word for a small struct or array. */
static size_t count_covered(const slot *s, const tc_c_member *member, const tc_c_member *end)
{
    size_t n_covered = 1;
    if (s->field->kind == TC_FIELD_VALUE && tc_types[s->field->type].type_class != TC_FLOATING &&
        s->size_bytes & member->word_sizes)
        while (member + n_covered < end &&
               member[n_covered].offset < member->offset + s->size_bytes)
            n_covered++;
    return n_covered;
}

static void note_filler(const comparison *c, const tc_c_member *member)
{
    tc_program_remark(c->program, TC_NOTE,
                      "no field sets the member '%s' of %s, which was taken for padding",
                      member->path, c->declared->name);
}

static void pair_up(comparison *c)
{
    slot *s = c->slots, *const last = s + c->n_slots;
    const tc_c_member *const end = c->declared->members + c->declared->n_members;
    for (const tc_c_member *m = c->declared->members; m < end && !c->unfilled; m++) {
        const uint64_t member_end = m->offset + m->type.size_bytes;
        /* Such a field finds its member by name, so neither of them needs pairing. */
        if (tc_c_parts_cover(c->vertex, m->offset, member_end))
            continue;
        if (m->is_filler && (s == last || s->offset >= member_end)) {
            note_filler(c, m);
        } else if (s == last) {
            c->unfilled = m->is_flexible ? NULL : m;
            return;
        } else {
            s->member = m;
            s->n_covered = count_covered(s, m, end);
            for (s++; m->type.kind == TC_DEBUG_UNION && s < last && s->offset < member_end; s++)
                s->member = m;
            m += s[-1].n_covered > 1 ? s[-1].n_covered - 1 : 0;
        }
    }
}

static bool is_reference(const comparison *c)
{
    return c->vertex == c->program->reference;
}

static tc_phrase name_struct(const comparison *c)
{
    return tc_c_struct_name(c->vertex, c->program);
}

static tc_phrase name_field(const comparison *c, const tc_field *field)
{
    tc_phrase name = {""};
    tc_phrase_add(&name, "the %sfield '%.80s'",
                  c->vertex->has_users_fields ? "" : "built-in kernel's ", field->name);
    return name;
}

static const char *advise_on_order(const comparison *c)
{
    return c->vertex->has_users_fields
               ? "'fields' must list the struct's members, all of them and in order"
               : "the struct must have the built-in kernel's members in order, and may leave out "
                 "only the last ones";
}

/* Names of several letters match in any style, as num_rows and numRows do; N and n stay two. */
static bool is_first_part(const char *name, const char *path)
{
    const size_t length = strcspn(path, ".[");
    if (length == 1 && strlen(name) == 1)
        return *name == *path;
    for (const char *const end = path + length;; name++, path++) {
        name += strspn(name, "_-");
        path += strspn(path, "_");
        if (!*name || path == end || tolower((unsigned char)*name) != tolower((unsigned char)*path))
            return !*name && path == end;
    }
}

/* Whether a name is a part of a path, as "how" and "from" are of "how.from". */
static bool is_in_path(const char *name, const char *path)
{
    for (const char *part = path; part; part = strchr(part, '.'), part += part != NULL)
        if (is_first_part(name, part))
            return true;
    return false;
}

static bool is_at_home(const slot *s)
{
    return s->member && is_in_path(s->field->name, s->member->path);
}

/* A member that has a field's name and form, unless it has a field of its own name. */
static const tc_c_member *find_namesake(const comparison *c, const slot *s)
{
    const bool is_pointer = s->field->kind != TC_FIELD_VALUE;
    for (const tc_c_member *m = c->declared->members;
         m < c->declared->members + c->declared->n_members; m++) {
        if (is_pointer != (m->type.kind == TC_DEBUG_POINTER) ||
            !is_in_path(s->field->name, m->path))
            continue;
        bool is_taken = false;
        for (const slot *other = c->slots; other < c->slots + c->n_slots; other++)
            is_taken |= other->member == m && is_at_home(other);
        if (!is_taken)
            return m;
    }
    return NULL;
}

static bool has_field_for(const comparison *c, const tc_c_member *member)
{
    for (const slot *s = c->slots; s < c->slots + c->n_slots; s++)
        if (is_in_path(s->field->name, member->path))
            return true;
    return false;
}

static bool fail_order(const comparison *c, const slot *s, const tc_c_member *namesake)
{
    const slot *intruder = c->slots;
    while (intruder < s && intruder->member != namesake)
        intruder++;
    if (intruder < s)
        return tc_fail(c->err, intruder->field->at,
                       "%s lies in the place of the member '%s' of %s; %s",
                       name_field(c, intruder->field).text, namesake->path, name_struct(c).text,
                       advise_on_order(c));
    if (!s->member)
        return tc_fail(c->err, s->field->at, "%s lies behind the member '%s' of %s; %s",
                       name_field(c, s->field).text, namesake->path, name_struct(c).text,
                       advise_on_order(c));
    return tc_fail(c->err, s->field->at, "%s lies in the place of the member '%s' of %s%s; %s",
                   name_field(c, s->field).text, s->member->path, name_struct(c).text,
                   has_field_for(c, s->member) ? "" : ", and that member has no field",
                   advise_on_order(c));
}

static tc_type type_of(const tc_field *field)
{
    const tc_tensor *tensor = tc_field_tensor(field);
    return tensor ? tensor->type : field->type;
}

static tc_fit fit_pointee(const comparison *c, tc_c_type pointee, const tc_field *field)
{
    const tc_tensor *tensor = tc_field_tensor(field);
    /* A codelet gives an empty field no type, and any type can copy a tensor. */
    if (!c->vertex->has_users_fields && field->kind != TC_FIELD_VALUES &&
        (!tensor || tensor->is_copied))
        return TC_FIT_RIGHT;
    return tc_c_type_fit_elements(pointee, type_of(field));
}

static tc_fit fit(const comparison *c, const slot *s)
{
    const tc_c_member *m = s->member;
    const bool is_pointer = m->type.kind == TC_DEBUG_POINTER;
    if (m->type.kind == TC_DEBUG_UNION || s->n_covered > 1)
        return TC_FIT_RIGHT;
    if (s->is_count)
        return tc_c_member_fit_value(m, &TC_VALUE_FIELD("", TC_UINT, 1));
    if (m->is_rows_count)
        return TC_FIT_WRONG;
    if (s->field->kind == TC_FIELD_VALUE)
        return tc_c_member_fit_value(m, s->field);
    if (s->field->kind != TC_FIELD_ROWS)
        return m->type.is_address                 ? TC_FIT_RIGHT
               : is_pointer && !m->points_to_rows ? fit_pointee(c, m->pointee, s->field)
                                                  : TC_FIT_WRONG;
    return m->points_to_rows                          ? fit_pointee(c, m->row_element, s->field)
           : is_pointer && m->pointee.size_bytes == 0 ? TC_FIT_RIGHT
                                                      : TC_FIT_WRONG;
}

static tc_phrase contrast(const comparison *c, const slot *s)
{
    static const char *const forms[] = {[TC_FIELD_POINTER] = "a tensor of",
                                        [TC_FIELD_ROWS] = "rows of",
                                        [TC_FIELD_VALUE] = "a value of type",
                                        [TC_FIELD_VALUES] = "a list of values of type"};
    const tc_c_member *m = s->member;
    tc_phrase text = name_field(c, s->field);
    tc_phrase_add(&text, " is %s %s, but the member '%.*s' has type %s", forms[s->field->kind],
                  tc_types[type_of(s->field)].name,
                  (int)(m->is_rows_count && strrchr(m->path, '.')
                            ? (size_t)(strrchr(m->path, '.') - m->path)
                            : strlen(m->path)),
                  m->path, m->is_rows_count ? "tc_rows" : m->spelling);
    return text;
}

static tc_phrase advise_on_type(const comparison *c, const slot *s)
{
    const char *type = tc_types[type_of(s->field)].cxx_name;
    const tc_field_kind kind = s->field->kind;
    tc_phrase advice = {""};
    tc_phrase_add(&advice, "%s the member as %s%s",
                  c->vertex->has_users_fields ? "change the field, or declare" : "declare",
                  kind == TC_FIELD_ROWS ? "tc_rows" : type,
                  kind == TC_FIELD_POINTER || kind == TC_FIELD_VALUES ? " * or void *" : "");
    if (s->member->type.is_long)
        tc_phrase_add(&advice, " (long and size_t have 64 bits on this host)");
    return advice;
}

static bool check_place(const comparison *c, const slot *s)
{
    const tc_c_member *m = s->member;
    const bool is_inside = m->type.kind == TC_DEBUG_UNION && s > c->slots && s[-1].member == m;
    if (s->offset == m->offset || is_inside)
        return true;
    const tc_c_member *before = s > c->slots ? s[-1].member : m;
    const bool is_long = m->type.is_long || before->type.is_long;
    return tc_fail(c->err, s->field->at,
                   "%s lies at byte %" PRIu64
                   " of the state, but the member '%s' lies at byte %" PRIu64 " of %s; %s",
                   name_field(c, s->field).text, s->offset, m->path, m->offset, name_struct(c).text,
                   is_long
                       ? "long and size_t have 64 bits on this host, so declare them as int and "
                         "unsigned, or leave out their fields' types"
                       : "each field lies at its type's own alignment, so the struct must not be "
                         "packed, or padded any further");
}

static bool check_order_of_parts(const comparison *c, const slot *s)
{
    for (const tc_field *f = c->vertex->fields; f < c->vertex->fields + c->vertex->n_fields; f++)
        if (f->packed && (f < s->field) != (f->packed->offset < s->member->offset))
            return tc_fail(c->err, f->at, "%s stands %s '%s', but its member does not in %s; %s",
                           name_field(c, f).text, f < s->field ? "before" : "behind",
                           s->field->name, name_struct(c).text, advise_on_order(c));
    return true;
}

static bool check_slot(const comparison *c, const slot *s)
{
    const tc_fit how = fit(c, s);
    if (how == TC_FIT_WRONG)
        return tc_fail(c->err, s->field->at, "%s in %s; %s", contrast(c, s).text,
                       name_struct(c).text, advise_on_type(c, s).text);
    /* A built-in reference does not share the kernel's view. */
    if (how == TC_FIT_DOUBTFUL && c->vertex->has_users_fields)
        tc_program_remark(c->program, TC_NOTE, "%s in %s, so its bits are read as that type",
                          contrast(c, s).text, c->declared->name);
    return check_order_of_parts(c, s) && check_place(c, s);
}

static bool check_names(const comparison *c)
{
    for (const slot *s = c->slots; s < c->slots + c->n_slots; s++) {
        const tc_c_member *namesake = s->is_count || is_at_home(s) ? NULL : find_namesake(c, s);
        if (namesake)
            return fail_order(c, s, namesake);
        /* Its wrong type may be why later fields lie beside their members. */
        if (is_at_home(s) && fit(c, s) == TC_FIT_WRONG)
            return check_slot(c, s);
    }
    return true;
}

/* A reference may have no use for the kernel's last fields, such as its working space. */
static bool check_spare_field(const comparison *c, const tc_field *field)
{
    if (!c->vertex->has_users_fields)
        return true;
    if (!is_reference(c))
        return tc_fail(c->err, field->at, "%s has no member in %s; %s", name_field(c, field).text,
                       name_struct(c).text, advise_on_order(c));
    tc_findings_add(c->program->findings, TC_NOTE, "%s, ends before the field '%s'",
                    name_struct(c).text, field->name);
    return true;
}

static bool check_slots(const comparison *c)
{
    for (const slot *s = c->slots; s < c->slots + c->n_slots; s++) {
        if (!s->member)
            return check_spare_field(c, s->field);
        if (!check_slot(c, s))
            return false;
    }
    return !c->unfilled ||
           tc_fail(c->err, c->n_slots ? c->slots[c->n_slots - 1].field->at : TC_NOWHERE,
                   "the %sfields end before the member '%s' of %s; %s",
                   c->vertex->has_users_fields ? "" : "built-in kernel's ", c->unfilled->path,
                   name_struct(c).text, advise_on_order(c));
}

/* The fields are typed for the kernel, whose longs may have the device's 32 bits. */
static void widen_longs(const comparison *c)
{
    const tc_c_member *const members = c->declared->members;
    for (tc_field *f = c->vertex->fields; f < c->vertex->fields + c->vertex->n_fields; f++) {
        for (const tc_c_member *m = members; m < members + c->declared->n_members; m++) {
            if (f->kind != TC_FIELD_VALUE || (f->type != TC_INT && f->type != TC_UINT) ||
                !m->type.is_long || strcmp(m->path, f->name) != 0)
                continue;
            f->bits = f->type == TC_INT ? (uint64_t)(int32_t)f->bits : f->bits;
            f->type = f->type == TC_INT ? TC_LONGLONG : TC_ULONGLONG;
        }
    }
}

static bool compare(comparison *c)
{
    const char *function = c->vertex->kernel->name;
    if (c->declared->why_wrong)
        return tc_fail(c->err, TC_NOWHERE,
                       "'%.80s' %s; it must have the form void %.80s(const struct ... *v, unsigned "
                       "worker, unsigned workers)",
                       function, c->declared->why_wrong, function);
    if (!tc_c_parts_pack(c->vertex, c->program, c->err))
        return false;
    if (c->declared->why_unknown) {
        if (c->vertex->n_fields)
            tc_program_remark(c->program, TC_NOTE,
                              "the order and types of the fields were not checked, because '%s' %s",
                              function, c->declared->why_unknown);
        return true;
    }
    if (!(c->slots = TC_NEW(c->program->arena, slot, 2 * c->vertex->n_fields)))
        return tc_fail_memory(c->err);
    if (is_reference(c))
        widen_longs(c);
    list_slots(c);
    pair_up(c);
    return check_names(c) && check_slots(c);
}

const tc_shape *tc_c_struct_shape(const tc_kernel *kernel)
{
    return kernel->takes_struct ? ((const tc_c_struct *)kernel->context)->shape : NULL;
}

tc_case_state tc_c_struct_adapt(tc_vertex *vertex, tc_program *program, tc_error *err)
{
    comparison c = {
        .vertex = vertex, .declared = vertex->kernel->context, .program = program, .err = err};
    return compare(&c) ? TC_CASE_OK : TC_CASE_ERROR;
}
