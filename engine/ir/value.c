/* Reads operands, and folds constant expressions where that gives a number and a global's name. */
#include "engine/ir/scanner.h"
#include "engine/numeric/real.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#define CASTS "bitcast ptrtoint inttoptr trunc zext sext uitofp sitofp "
#define EXPRESSIONS                                                                      \
    CASTS "getelementptr add sub mul udiv sdiv urem srem shl lshr ashr and or xor icmp " \
          "extractelement "

static const char value_words[] =
    " true false null undef poison zeroinitializer c splat asm " EXPRESSIONS;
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
    const double wide = tc_f64_value(bits);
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
    const uint64_t bits = strncmp(s->at, "0x", 2) == 0
                              ? strtoull(s->at + (s->at[2] == 'H' ? 3 : 2), &end, 16)
                              : tc_f64_bits(strtod(s->at, &end));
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

static bool is_number(const tc_ir_value *value)
{
    return value->type->kind == TC_IR_INTEGER &&
           (value->kind == TC_IR_NUMBER || value->kind == TC_IR_ZEROS);
}

static bool fold_address(const tc_ir_instruction *it, uint64_t *bits)
{
    const tc_ir_type *type = &(tc_ir_type){TC_IR_ARRAY, .element = it->type};
    for (size_t i = 1; i < it->n_operands; i++) {
        const uint32_t index = (uint32_t)it->operands[i].bits;
        if (type->kind == TC_IR_STRUCT ? index >= type->count : !type->element)
            return false;
        *bits += tc_ir_item_offset(type, index);
        type = tc_ir_item_type(type, index);
    }
    return true;
}

/* A variable's first value must be a number that is added to at most one address. */
static bool fold(const tc_ir_instruction *it, const tc_ir_type *type, tc_ir_value *folded)
{
    uint64_t bits = it->operands[0].bits;
    for (size_t i = 0; i < it->n_operands; i++)
        if (!is_number(&it->operands[i]) || (i && it->operands[i].name))
            return false;
    if (type->kind != TC_IR_INTEGER || type->bits != it->operands[0].type->bits)
        return false;
    if (strcmp(it->opcode, "add") == 0 || strcmp(it->opcode, "sub") == 0)
        bits += it->opcode[0] == 'a' ? it->operands[1].bits : -it->operands[1].bits;
    else if (strcmp(it->opcode, "getelementptr") == 0 ? !fold_address(it, &bits)
                                                      : it->n_operands > 1)
        return false;
    *folded = number(type, bits);
    folded->name = it->operands[0].name;
    return true;
}

static tc_ir_value read_expression(tc_ir_scanner *s, const tc_ir_type *type)
{
    tc_ir_job *job = s->module->job;
    tc_ir_instruction *it = TC_IR_NEW(job, tc_ir_instruction, 1);
    const bool has_pair = !tc_ir_is_among(s, " getelementptr " CASTS);
    it->opcode = tc_ir_read_word(s, NULL);
    tc_ir_read_attributes(s, &(tc_ir_value){0});
    it->predicate = tc_ir_peek(s) == '(' ? NULL : tc_ir_read_word(s, NULL);
    tc_ir_expect(s, "(");
    const bool is_address = strcmp(it->opcode, "getelementptr") == 0;
    it->type = is_address ? tc_ir_read_type(s) : type;
    for (bool is_first = !is_address; is_first || tc_ir_accept(s, ","); is_first = false)
        *TC_IR_APPEND(job, it->operands, it->n_operands) = tc_ir_read_typed(s);
    if (tc_ir_accept(s, "to"))
        it->type = type = tc_ir_read_type(s);
    tc_ir_expect(s, ")");
    if (it->n_operands <= has_pair)
        tc_ir_refuse(s);
    tc_ir_value value = {TC_IR_EXPRESSION, type, .expression = it};
    fold(it, type, &value);
    return value;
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
    if (tc_ir_is_among(s, " " EXPRESSIONS))
        return read_expression(s, type);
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
