/* Holds the table of each exchange instruction's opcode and bit fields. */
#include "engine/exchange/instruction.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>

typedef struct {
    uint8_t low, width; /* width 0: the instruction has no such field */
} field;

/* One table serves both ways. sendpicp's second word and sendpic's operand are done by hand. */
static const struct {
    const char *name;
    uint32_t mask, value, paired_bits;
    field n, n_high, address, directions, mux, pointer;
} forms[TC_OP_COUNT] = {
    [TC_OP_NONE] = {.name = "(not an instruction)"},
    [TC_OP_SYNC] = {"sync", 0xffffff00, 0x41800000, .n = {0, 8}},
    [TC_OP_SANS] = {"sans", 0xffffff00, 0x40c00000, .n = {0, 8}},
    [TC_OP_RETURN] = {.name = "br $m10", .mask = 0xffffffff, .value = 0x43a00000},
    [TC_OP_DELAY] = {"delay", 0xfff80000, 0x40a00000, .n = {0, 19}},
    [TC_OP_DELAYPIC] = {"delaypic", 0xfc000000, 0x60000000, 1U << 18, .n = {19, 7},
                        .pointer = {0, 18}},
    [TC_OP_DELAYXPIC] = {"delayxpic", 0xfc000000, 0x64000000, 1U << 13, .n = {14, 12},
                         .mux = {0, 13}},
    [TC_OP_SEND] = {"send", 0xf8000000, 0x78000000, 1U << 2, .n = {21, 6}, .address = {3, 18},
                    .directions = {0, 2}},
    [TC_OP_SENDOFF] = {"sendoff", 0xf8100000, 0x70000000, 1U << 2, .n = {21, 6}, .n_high = {14, 6},
                       .address = {3, 11}, .directions = {0, 2}},
    [TC_OP_SENDPIC] = {"sendpic", 0xf8100000, 0x70100000, 1U << 18, .n = {21, 6}},
    [TC_OP_SENDPICP] = {"sendpicp", 0xf0000000, 0xf0000000, 1U << 27 | 1U << 2, .n = {21, 6},
                        .address = {3, 18}, .directions = {0, 2}},
};

static const field low_mux = {0, 13}, high_mux = {18, 13}, low_pointer = {0, 18},
                   picks_pointer = {19, 1}, second_is_paired = {31, 1};

static uint32_t get(uint32_t word, field from)
{
    return word >> from.low & ((1U << from.width) - 1);
}

static uint32_t put(uint32_t value, field into)
{
    assert(!into.width || value >> into.width == 0);
    return into.width ? value << into.low : 0;
}

tc_instruction tc_instruction_decode(uint32_t word, uint32_t next)
{
    size_t op = TC_OP_SYNC;
    while (op < TC_OP_COUNT && (word & forms[op].mask) != forms[op].value)
        op++;
    if (op == TC_OP_COUNT)
        return (tc_instruction){.op = TC_OP_NONE};
    tc_instruction decoded = {
        .op = (tc_exchange_op)op,
        .n = get(word, forms[op].n_high) << forms[op].n.width | get(word, forms[op].n),
        .address = get(word, forms[op].address),
        .directions = get(word, forms[op].directions),
        .mux = get(word, forms[op].mux),
        .pointer = get(word, forms[op].pointer),
        .sets_mux = forms[op].mux.width != 0,
        .sets_pointer = forms[op].pointer.width != 0,
        .is_paired = (word & forms[op].paired_bits) != 0,
    };
    if (op == TC_OP_SENDPIC && get(word, picks_pointer)) {
        decoded.sets_pointer = true;
        decoded.pointer = get(word, low_pointer);
    } else if (op == TC_OP_SENDPIC) {
        decoded.sets_mux = true;
        decoded.mux = get(word, low_mux);
    } else if (op == TC_OP_SENDPICP) {
        decoded.sets_mux = decoded.sets_pointer = true;
        decoded.mux = get(next, high_mux);
        decoded.pointer = get(next, low_pointer);
        decoded.is_paired |= get(next, second_is_paired) != 0;
    }
    return decoded;
}

void tc_instruction_encode(const tc_instruction *instruction, uint32_t *words)
{
    const tc_exchange_op op = instruction->op;
    const uint32_t n_high = forms[op].n_high.width ? instruction->n >> forms[op].n.width : 0;
    words[0] = forms[op].value | put(n_high, forms[op].n_high) |
               put(instruction->n - (n_high << forms[op].n.width), forms[op].n) |
               put(instruction->address, forms[op].address) |
               put(instruction->directions, forms[op].directions) |
               put(instruction->mux, forms[op].mux) | put(instruction->pointer, forms[op].pointer);
    if (op == TC_OP_SENDPIC)
        words[0] |= instruction->sets_pointer
                        ? put(1, picks_pointer) | put(instruction->pointer, low_pointer)
                        : put(instruction->mux, low_mux);
    else if (op == TC_OP_SENDPICP)
        words[1] = put(instruction->mux, high_mux) | put(instruction->pointer, low_pointer);
}

tc_instruction_text tc_instruction_format(const tc_instruction *instruction)
{
    const tc_exchange_op op = instruction->op;
    const struct {
        bool is_shown;
        uint32_t value;
        const char *label;
    } operands[] = {
        {forms[op].address.width != 0, instruction->address, ", "},
        {forms[op].directions.width != 0, instruction->directions, ", "},
        {instruction->sets_mux, instruction->mux, ", mux "},
        {instruction->sets_pointer, instruction->pointer, ", pointer "},
    };
    tc_instruction_text out;
    int used = forms[op].n.width ? snprintf(out.text, sizeof out.text, "%s %" PRIu32,
                                            forms[op].name, instruction->n)
                                 : snprintf(out.text, sizeof out.text, "%s", forms[op].name);
    for (size_t i = 0; i < TC_COUNT(operands); i++)
        if (operands[i].is_shown)
            used += snprintf(out.text + used, sizeof out.text - (size_t)used,
                             operands[i].value < 10 ? "%s%" PRIu32 : "%s0x%" PRIx32,
                             operands[i].label, operands[i].value);
    return out;
}
