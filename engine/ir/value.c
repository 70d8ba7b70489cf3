/* Reads operands, and folds constant expressions into a number and a global's name. */
#include "engine/ir/scanner.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

static const char value_words[] = " true false null undef poison zeroinitializer c splat asm "
                                  "getelementptr bitcast ptrtoint inttoptr add sub ";
static const char predicates[] = " eq ne ugt uge ult ule sgt sge slt sle oeq ogt oge olt ole one "
                                 "ord ueq une uno ";

static void skip_brackets(tc_ir_scanner *s)
{
    for (size_t depth = 1; depth; s->at++) {
        if (!*s->at || *s->at == '\n')
            tc_ir_refuse(s);
        if (*s->at == '"') {
            tc_ir_read_word(s, NULL);
            s->at--;
        } else {
            depth += (size_t)((*s->at == '(') - (*s->at == ')'));
        }
    }
}

void tc_ir_read_attributes(tc_ir_scanner *s, tc_ir_value *value)
{
    while (isalpha((unsigned char)tc_ir_peek(s)) && !tc_ir_starts_type(s) &&
           !tc_ir_is_among(s, value_words) && !tc_ir_is_among(s, predicates)) {
        const char *word = tc_ir_read_word(s, NULL);
        value->is_signed |= strcmp(word, "signext") == 0;
        if (strcmp(word, "align") == 0)
            value->align = (uint32_t)tc_ir_read_integer(s);
        if (*s->at != '(')
            continue;
        s->at++;
        if (strcmp(word, "byval") == 0)
            value->copied = tc_ir_read_type(s);
        skip_brackets(s);
    }
}

/* A float is written as the double of the same value. Casting a NaN would make it quiet. */
static uint64_t narrow_to_float(uint64_t bits)
{
    double wide;
    memcpy(&wide, &bits, sizeof wide);
    if (isnan(wide))
        return (bits >> 32 & 0x80000000) | 0x7f800000 | (bits >> 29 & 0x7fffff);
    const float narrow = (float)wide;
    uint32_t narrow_bits;
    memcpy(&narrow_bits, &narrow, sizeof narrow_bits);
    return narrow_bits;
}

static uint64_t read_float(tc_ir_scanner *s, uint32_t width_bits)
{
    char *end;
    uint64_t bits;
    if (strncmp(s->at, "0x", 2) == 0) {
        bits = strtoull(s->at + (s->at[2] == 'H' ? 3 : 2), &end, 16);
    } else {
        const double value = strtod(s->at, &end);
        memcpy(&bits, &value, sizeof bits);
    }
    if (end == s->at || (width_bits == 16 && s->at[2] != 'H'))
        tc_ir_refuse(s);
    s->at = end;
    return width_bits == 32 ? narrow_to_float(bits) : bits;
}

static tc_ir_value number(const tc_ir_type *type, uint64_t bits)
{
    return (tc_ir_value){TC_IR_NUMBER, type,
                         .bits = type->bits < 64 ? bits & ((UINT64_C(1) << type->bits) - 1) : bits};
}

static tc_ir_value read_items(tc_ir_scanner *s, const tc_ir_type *type, const char *closer)
{
    tc_ir_value *items = TC_IR_NEW(s->module->job, tc_ir_value, type->count);
    for (uint32_t i = 0; i < type->count; i++, tc_ir_accept(s, ","))
        items[i] = tc_ir_read_typed(s);
    tc_ir_expect(s, closer);
    return (tc_ir_value){TC_IR_ITEMS, type, .items = items};
}

static tc_ir_value read_string(tc_ir_scanner *s, const tc_ir_type *type)
{
    size_t length;
    const char *text = tc_ir_read_word(s, &length);
    if (type->kind != TC_IR_ARRAY || length != type->count)
        tc_ir_refuse(s);
    tc_ir_value *items = TC_IR_NEW(s->module->job, tc_ir_value, length);
    for (size_t i = 0; i < length; i++)
        items[i] = number(type->element, (unsigned char)text[i]);
    return (tc_ir_value){TC_IR_ITEMS, type, .items = items};
}

static tc_ir_value read_splat(tc_ir_scanner *s, const tc_ir_type *type)
{
    tc_ir_expect(s, "(");
    const tc_ir_value lane = tc_ir_read_typed(s);
    tc_ir_expect(s, ")");
    tc_ir_value *items = TC_IR_NEW(s->module->job, tc_ir_value, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        items[i] = lane;
    return (tc_ir_value){TC_IR_ITEMS, type, .items = items};
}

static tc_ir_value read_scalar(tc_ir_scanner *s)
{
    tc_ir_value value = tc_ir_read_typed(s);
    if (value.kind != TC_IR_NUMBER && value.kind != TC_IR_ZEROS)
        tc_ir_refuse(s);
    value.kind = TC_IR_NUMBER;
    return value;
}

static tc_ir_value read_address(tc_ir_scanner *s)
{
    tc_ir_read_attributes(s, &(tc_ir_value){0});
    tc_ir_expect(s, "(");
    const tc_ir_type *type =
        tc_ir_sequence_type(s->module->job, TC_IR_ARRAY, 0, tc_ir_read_type(s));
    tc_ir_expect(s, ",");
    tc_ir_value address = read_scalar(s);
    while (tc_ir_accept(s, ",")) {
        const tc_ir_value index = read_scalar(s);
        if (index.name || (type->kind == TC_IR_STRUCT ? index.bits >= type->count : !type->element))
            tc_ir_refuse(s);
        address.bits = (uint32_t)address.bits + tc_ir_item_offset(type, (uint32_t)index.bits);
        type = tc_ir_item_type(type, (uint32_t)index.bits);
    }
    tc_ir_expect(s, ")");
    return address;
}

static tc_ir_value read_cast(tc_ir_scanner *s)
{
    tc_ir_read_word(s, NULL);
    tc_ir_expect(s, "(");
    tc_ir_value value = read_scalar(s);
    tc_ir_expect(s, "to");
    value.type = tc_ir_read_type(s);
    if (value.type->kind != TC_IR_INTEGER || value.type->bits < 32)
        tc_ir_refuse(s);
    tc_ir_expect(s, ")");
    return value;
}

static tc_ir_value read_sum(tc_ir_scanner *s, bool subtracts)
{
    tc_ir_read_attributes(s, &(tc_ir_value){0});
    tc_ir_expect(s, "(");
    const tc_ir_value a = read_scalar(s);
    tc_ir_expect(s, ",");
    const tc_ir_value b = read_scalar(s);
    if (b.name)
        tc_ir_refuse(s);
    tc_ir_expect(s, ")");
    tc_ir_value sum = number(a.type, subtracts ? a.bits - b.bits : a.bits + b.bits);
    sum.name = a.name;
    return sum;
}

static tc_ir_value read_constant(tc_ir_scanner *s, const tc_ir_type *type)
{
    if (tc_ir_is_among(s, " false null undef poison zeroinitializer ")) {
        tc_ir_read_word(s, NULL);
        return (tc_ir_value){TC_IR_ZEROS, .type = type};
    }
    if (tc_ir_accept(s, "true"))
        return number(type, 1);
    if (tc_ir_accept(s, "c"))
        return read_string(s, type);
    if (tc_ir_accept(s, "splat"))
        return read_splat(s, type);
    if (tc_ir_accept(s, "getelementptr"))
        return read_address(s);
    if (tc_ir_is_among(s, " bitcast ptrtoint inttoptr "))
        return read_cast(s);
    if (tc_ir_is_among(s, " add sub "))
        return read_sum(s, strcmp(tc_ir_read_word(s, NULL), "sub") == 0);
    return number(type,
                  type->kind == TC_IR_FLOAT ? read_float(s, type->bits) : tc_ir_read_integer(s));
}

tc_ir_value tc_ir_read_value(tc_ir_scanner *s, const tc_ir_type *type)
{
    static const char *const brackets[][2] = {{"<{", "}>"}, {"<", ">"}, {"[", "]"}, {"{", "}"}};
    if (tc_ir_accept(s, "%"))
        return (tc_ir_value){TC_IR_LOCAL, type, .name = tc_ir_read_word(s, NULL)};
    if (tc_ir_accept(s, "@"))
        return (tc_ir_value){TC_IR_NUMBER, type, .name = tc_ir_read_word(s, NULL)};
    for (size_t i = 0; i < TC_COUNT(brackets); i++)
        if (tc_ir_accept(s, brackets[i][0]))
            return read_items(s, type, brackets[i][1]);
    return read_constant(s, type);
}

tc_ir_value tc_ir_read_typed(tc_ir_scanner *s)
{
    tc_ir_value said = {0};
    tc_ir_read_attributes(s, &said);
    const tc_ir_type *type = tc_ir_read_type(s);
    /* An attribute is never followed by a type, so a '%' here starts the value. */
    tc_ir_read_attributes(s, &said);
    tc_ir_value value = tc_ir_read_value(s, type);
    value.copied = said.copied;
    value.align = said.align;
    value.is_signed = said.is_signed;
    return value;
}
