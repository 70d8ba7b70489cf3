/* Turns an instruction's words into its meaning and its text, and its meaning into words. */
#include "engine/exchange/instruction.h"

#include <inttypes.h>
#include <stdio.h>

enum { WIDE_BIT = 4 }; /* of a send's direction operand */

static void take_operand(tc_instruction *it, tc_row_role role, tc_row_value value)
{
    const uint32_t number = (uint32_t)value.number;
    switch (role) {
    case TC_ROW_COUNT:
        it->n = number;
        break;
    case TC_ROW_ADDRESS:
        it->address = number;
        break;
    case TC_ROW_DELTA:
        it->delta = (int32_t)value.number;
        break;
    case TC_ROW_CONTROL:
        it->directions = number & TC_BOTH_DIRECTIONS;
        it->is_wide = (number & WIDE_BIT) != 0;
        break;
    case TC_ROW_MUX:
        it->mux = number;
        it->sets_mux = true;
        it->is_muxpair = value.mode;
        break;
    case TC_ROW_POINTER:
        *(value.mode ? &it->format : &it->pointer) = number;
        *(value.mode ? &it->sets_format : &it->sets_pointer) = true;
        break;
    }
}

static tc_row_value give_operand(const tc_instruction *it, tc_row_role role)
{
    const tc_row_value values[] = {
        [TC_ROW_COUNT] = {it->n, false},
        [TC_ROW_ADDRESS] = {it->address, false},
        [TC_ROW_DELTA] = {it->delta, false},
        [TC_ROW_CONTROL] = {it->directions | (it->is_wide ? WIDE_BIT : 0), false},
        [TC_ROW_MUX] = {it->mux, it->is_muxpair},
        [TC_ROW_POINTER] = {it->sets_format ? it->format : it->pointer, it->sets_format},
    };
    return values[role];
}

tc_instruction tc_instruction_decode(uint32_t word, uint32_t next)
{
    const tc_row_form *form = tc_row_form_of(word);
    tc_instruction decoded = {.op = form ? form->op : TC_OP_NONE};
    for (size_t i = form ? tc_row_form_operands(form) : 0; i-- > 0;)
        take_operand(&decoded, form->operands[i].role,
                     tc_row_operand_get(&form->operands[i], (uint64_t)next << 32 | word));
    return decoded;
}

tc_instruction tc_instruction_at(const uint32_t *words, size_t n_words, size_t index)
{
    return tc_instruction_decode(index < n_words ? words[index] : 0,
                                 index + 1 < n_words ? words[index + 1] : 0);
}

static const tc_row_form *form_for(const tc_instruction *it)
{
    const tc_row_form *form = tc_row_forms;
    while (form->op != it->op)
        form++;
    return form + (it->op == TC_OP_SENDPIC && (it->sets_pointer || it->sets_format));
}

void tc_instruction_encode(const tc_instruction *instruction, uint32_t *words)
{
    const tc_row_form *form = form_for(instruction);
    uint64_t bits = form->opcode;
    for (size_t i = tc_row_form_operands(form); i-- > 0;)
        bits |= tc_row_operand_put(&form->operands[i],
                                   give_operand(instruction, form->operands[i].role));
    for (uint32_t i = 0; i < tc_instruction_words(instruction); i++)
        words[i] = (uint32_t)(bits >> 32 * i);
}

tc_instruction_text tc_instruction_format(const tc_instruction *instruction)
{
    if (instruction->op == TC_OP_NONE)
        return (tc_instruction_text){"(not an instruction)"};
    const tc_row_form *form = form_for(instruction);
    tc_instruction_text out;
    int used =
        snprintf(out.text, sizeof out.text, "%s %s", form->name, form->fixed ? form->fixed : "");
    for (size_t i = 0; i < tc_row_form_operands(form); i++) {
        const tc_row_role role = form->operands[i].role;
        const tc_row_value value = give_operand(instruction, role);
        const char *label = tc_row_roles[role].labels[value.mode];
        const bool is_hex = value.number >= 10 && role != TC_ROW_COUNT && role != TC_ROW_DELTA;
        used += snprintf(out.text + used, sizeof out.text - (size_t)used,
                         is_hex ? "%s%s%s0x%" PRIx64 : "%s%s%s%" PRId64, i ? ", " : "",
                         label ? label : "", label ? " " : "", value.number);
    }
    return out;
}

uint32_t tc_instruction_spell(const uint32_t *words, size_t n_words, tc_instruction_text *out)
{
    const tc_instruction it = tc_instruction_at(words, n_words, 0);
    uint32_t again[2] = {0};
    if (it.op != TC_OP_NONE && tc_instruction_words(&it) <= n_words) {
        tc_instruction_encode(&it, again);
        *out = tc_instruction_format(&it);
        if (again[0] == words[0])
            return tc_instruction_words(&it);
    }
    snprintf(out->text, sizeof out->text, TC_ROW_WORD_DIRECTIVE " 0x%08" PRIx32, words[0]);
    return 1;
}

static bool is_at(const uint32_t *words, size_t n_words, size_t index, tc_exchange_op op,
                  uint32_t n)
{
    const tc_instruction found = tc_instruction_at(words, n_words, index);
    return found.op == op && found.n == n;
}

bool tc_row_opts_out(const uint32_t *words, size_t n_words)
{
    return is_at(words, n_words, 0, TC_OP_SANS, 0) && is_at(words, n_words, 1, TC_OP_SYNC, 1) &&
           (n_words == 2 || is_at(words, n_words, 2, TC_OP_RETURN, 0));
}

bool tc_row_has_patch_index(const uint32_t *words, size_t n_words)
{
    return is_at(words, n_words, 1, TC_OP_SYNC, TC_SYNC_ALL_TILES) &&
           words[0] <= TC_PATCH_INDEX_MAX;
}

uint32_t tc_row_skew_bytes(const uint32_t *words, size_t n_words)
{
    for (size_t i = 0; i < n_words; i++)
        if (tc_instruction_decode(words[i], 0).op == TC_OP_SENDPICP)
            return 4 * (i % 2);
    return 0;
}
