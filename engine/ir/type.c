/* Reads types, and lays them out as the target does. */
#include "engine/ir/scanner.h"

#include <ctype.h>

enum { WORD_BYTES = 4, POINTER_BITS = 32, TYPE_BYTES_MAX = 1 << 30 };

static const char laid_out_types = 0; /* a key of the module's names */

static uint32_t next_power_of_two(uint64_t size)
{
    uint32_t power = 1;
    while (power < size && power < TYPE_BYTES_MAX)
        power *= 2;
    return power;
}

/* Nothing so large fits a tile, and this keeps its size from wrapping. */
static uint32_t clamped(uint64_t size_bytes)
{
    return (uint32_t)TC_MIN(size_bytes, TYPE_BYTES_MAX);
}

const tc_ir_type *tc_ir_number_type(tc_ir_job *job, tc_ir_type_kind kind, uint32_t bits)
{
    tc_ir_type *type = TC_IR_NEW(job, tc_ir_type, 1);
    const uint32_t bytes = (bits + 7) / 8, align = TC_MIN(next_power_of_two(bytes), WORD_BYTES);
    *type =
        (tc_ir_type){kind, bits, .size_bytes = clamped(tc_round_up(bytes, align)), .align = align};
    return type;
}

const tc_ir_type *tc_ir_sequence_type(tc_ir_job *job, tc_ir_type_kind kind, uint32_t count,
                                      const tc_ir_type *element)
{
    tc_ir_type *type = TC_IR_NEW(job, tc_ir_type, 1);
    *type = (tc_ir_type){kind, .count = count, .element = element,
                         .size_bytes = clamped((uint64_t)count * element->size_bytes),
                         .align = element->align};
    if (kind == TC_IR_VECTOR)
        type->size_bytes = type->align = next_power_of_two(type->size_bytes);
    return type;
}

static const tc_ir_type *read_sequence(tc_ir_scanner *s, tc_ir_type_kind kind, const char *closer)
{
    const uint32_t count = (uint32_t)tc_ir_read_integer(s);
    tc_ir_expect(s, "x");
    const tc_ir_type *element = tc_ir_read_type(s);
    tc_ir_expect(s, closer);
    return tc_ir_sequence_type(s->module->job, kind, count, element);
}

static const tc_ir_type *read_struct(tc_ir_scanner *s, bool is_packed)
{
    tc_ir_job *job = s->module->job;
    tc_ir_type *type = TC_IR_NEW(job, tc_ir_type, 1);
    *type = (tc_ir_type){TC_IR_STRUCT, .align = 1};
    for (uint32_t n_offsets = 0; !tc_ir_accept(s, is_packed ? "}>" : "}"); tc_ir_accept(s, ",")) {
        const tc_ir_type *member = tc_ir_read_type(s);
        const uint32_t align = is_packed ? 1 : member->align;
        const uint32_t offset = clamped(tc_round_up(type->size_bytes, align));
        *TC_IR_APPEND(job, type->members, type->count) = member;
        *TC_IR_APPEND(job, type->offsets, n_offsets) = offset;
        type->size_bytes = offset + member->size_bytes;
        type->align = TC_MAX(type->align, align);
    }
    type->size_bytes = clamped(tc_round_up(type->size_bytes, type->align));
    return type;
}

static const tc_ir_type *read_named(tc_ir_scanner *s)
{
    tc_ir_module *module = s->module;
    const char *name = tc_ir_read_word(s, NULL);
    /* A struct may point to itself. */
    if (tc_ir_peek(s) == '*')
        return tc_ir_number_type(module->job, TC_IR_VOID, 0);
    void **known = tc_ir_place(module->job, &module->names, tc_map_text(&laid_out_types, name));
    if (!*known) {
        tc_ir_scanner body = {module,
                              tc_map_get(&module->names, tc_map_text(&tc_ir_named_types, name))};
        if (!body.at)
            tc_ir_refuse(s);
        tc_ir_expect(&body, "type");
        *known = tc_ir_need(module->job, tc_ir_read_type(&body));
    }
    return *known;
}

static const struct {
    const char *word;
    tc_ir_type_kind kind;
    uint32_t bits;
} plain_types[] = {
    {"ptr", TC_IR_INTEGER, POINTER_BITS}, {"half", TC_IR_FLOAT, 16}, {"float", TC_IR_FLOAT, 32},
    {"double", TC_IR_FLOAT, 64},          {"void", TC_IR_VOID, 0},   {"label", TC_IR_VOID, 0},
    {"metadata", TC_IR_VOID, 0},          {"opaque", TC_IR_VOID, 0},
};

static bool starts_integer_type(tc_ir_scanner *s)
{
    return tc_ir_peek(s) == 'i' && isdigit((unsigned char)s->at[1]);
}

bool tc_ir_starts_type(tc_ir_scanner *s)
{
    for (size_t i = 0; i < TC_COUNT(plain_types); i++)
        if (tc_ir_accept(&(tc_ir_scanner){s->module, s->at}, plain_types[i].word))
            return true;
    return starts_integer_type(s) || (*s->at && strchr("%[<{", *s->at));
}

static const tc_ir_type *read_without_suffix(tc_ir_scanner *s)
{
    tc_ir_job *job = s->module->job;
    if (starts_integer_type(s)) {
        s->at++;
        return tc_ir_number_type(job, TC_IR_INTEGER, (uint32_t)tc_ir_read_integer(s));
    }
    for (size_t i = 0; i < TC_COUNT(plain_types); i++)
        if (tc_ir_accept(s, plain_types[i].word))
            return tc_ir_number_type(job, plain_types[i].kind, plain_types[i].bits);
    if (tc_ir_accept(s, "%"))
        return read_named(s);
    if (tc_ir_accept(s, "["))
        return read_sequence(s, TC_IR_ARRAY, "]");
    if (tc_ir_accept(s, "<{"))
        return read_struct(s, true);
    if (tc_ir_accept(s, "<"))
        return read_sequence(s, TC_IR_VECTOR, ">");
    tc_ir_expect(s, "{");
    return read_struct(s, false);
}

static const tc_ir_type *read_parameters(tc_ir_scanner *s, const tc_ir_type *result)
{
    tc_ir_type *type = TC_IR_NEW(s->module->job, tc_ir_type, 1);
    *type = (tc_ir_type){TC_IR_FUNCTION, .element = result, .align = 1};
    for (; !tc_ir_accept(s, ")"); tc_ir_accept(s, ","))
        if (!tc_ir_accept(s, "..."))
            tc_ir_read_type(s);
    return type;
}

const tc_ir_type *tc_ir_read_type(tc_ir_scanner *s)
{
    const tc_ir_type *type = read_without_suffix(s);
    for (;;) {
        if (tc_ir_accept(s, "*"))
            type = tc_ir_number_type(s->module->job, TC_IR_INTEGER, POINTER_BITS);
        else if (tc_ir_accept(s, "("))
            type = read_parameters(s, type);
        else
            return type;
    }
}
