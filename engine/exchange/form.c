/* Holds the table of exchange instructions, and moves operands in and out of their bit fields. */
#include "engine/exchange/form.h"

#include <assert.h>

const tc_row_role_info tc_row_roles[] = {
    [TC_ROW_COUNT] = {.name = "operand n", .placeholder = "n"},
    [TC_ROW_ADDRESS] = {.name = "address", .placeholder = "ADDRESS"},
    [TC_ROW_DELTA] = {.name = "delta", .placeholder = "DELTA"},
    [TC_ROW_CONTROL] = {.name = "direction", .placeholder = "DIRECTION"},
    [TC_ROW_MUX] = {"mux", "X", {"mux", "muxpair"}},
    [TC_ROW_POINTER] = {"pointer", "P", {"pointer", "format"}},
};

/* clang-format off */
#define N(low, width) {TC_ROW_COUNT, .field = {low, width}}
#define LONG_N {TC_ROW_COUNT, .field = {21, 6}, .upper = {14, 6}}
#define ADDRESS {TC_ROW_ADDRESS, .field = {3, 18}}
#define DELTA {TC_ROW_DELTA, .field = {3, 11}}
#define CONTROL {TC_ROW_CONTROL, .field = {0, 3}}
#define MUX(low, mode_bit) {TC_ROW_MUX, .field = {low, 13}, .mode = {mode_bit, 1}}
#define POINTER(low, mode_bit) {TC_ROW_POINTER, .field = {low, 18}, .mode = {mode_bit, 1}}

const tc_row_form tc_row_forms[TC_ROW_FORM_COUNT] = {
    {"sync",      TC_OP_SYNC,      0xffffff00, 0x41800000, .operands = {N(0, 8)}},
    {"sans",      TC_OP_SANS,      0xffffff00, 0x40c00000, .operands = {N(0, 8)}},
    {"br",        TC_OP_RETURN,    0xffffffff, 0x43a00000, .fixed = "$m10"},
    {"delay",     TC_OP_DELAY,     0xfff80000, 0x40a00000, .operands = {N(0, 19)}},
    {"delaypic",  TC_OP_DELAYPIC,  0xfc000000, 0x60000000, .operands = {N(19, 7), POINTER(0, 18)}},
    {"delayxpic", TC_OP_DELAYXPIC, 0xfc000000, 0x64000000, .operands = {N(14, 12), MUX(0, 13)}},
    {"send",      TC_OP_SEND,      0xf8000000, 0x78000000, .operands = {N(21, 6), ADDRESS, CONTROL}},
    {"sendoff",   TC_OP_SENDOFF,   0xf8100000, 0x70000000, .operands = {LONG_N, DELTA, CONTROL}},
    {"sendpic",   TC_OP_SENDPIC,   0xf8180000, 0x70100000, .operands = {N(21, 6), MUX(0, 18)}},
    {"sendpic",   TC_OP_SENDPIC,   0xf8180000, 0x70180000, .operands = {N(21, 6), POINTER(0, 18)}},
    {"sendpicp",  TC_OP_SENDPICP,  0xf0000000, 0xf0000000,
     .operands = {N(21, 6), ADDRESS, CONTROL, MUX(50, 63), POINTER(32, 27)}},
};
/* clang-format on */

const tc_row_form *tc_row_form_of(uint32_t word)
{
    for (size_t i = 0; i < TC_ROW_FORM_COUNT; i++)
        if ((word & tc_row_forms[i].mask) == tc_row_forms[i].opcode)
            return &tc_row_forms[i];
    return NULL;
}

size_t tc_row_form_operands(const tc_row_form *form)
{
    size_t count = 0;
    while (count < TC_ROW_OPERANDS_MAX && form->operands[count].field.width)
        count++;
    return count;
}

static int64_t count_values(const tc_row_operand *operand)
{
    return INT64_C(1) << (operand->field.width + operand->upper.width);
}

int64_t tc_row_operand_min(const tc_row_operand *operand)
{
    return operand->role == TC_ROW_DELTA ? -count_values(operand) / 2 : 0;
}

int64_t tc_row_operand_max(const tc_row_operand *operand)
{
    return tc_row_operand_min(operand) + count_values(operand) - 1;
}

static uint64_t get(uint64_t bits, tc_row_field from)
{
    return bits >> from.low & ((UINT64_C(1) << from.width) - 1);
}

static uint64_t put(uint64_t value, tc_row_field into)
{
    return (value & ((UINT64_C(1) << into.width) - 1)) << into.low;
}

tc_row_value tc_row_operand_get(const tc_row_operand *operand, uint64_t bits)
{
    const int64_t raw =
        (int64_t)(get(bits, operand->upper) << operand->field.width | get(bits, operand->field));
    return (tc_row_value){raw > tc_row_operand_max(operand) ? raw - count_values(operand) : raw,
                          get(bits, operand->mode) != 0};
}

uint64_t tc_row_operand_put(const tc_row_operand *operand, tc_row_value value)
{
    assert(value.number >= tc_row_operand_min(operand) &&
           value.number <= tc_row_operand_max(operand));
    const uint64_t raw = (uint64_t)value.number;
    return put(raw, operand->field) | put(raw >> operand->field.width, operand->upper) |
           put(value.mode, operand->mode);
}
