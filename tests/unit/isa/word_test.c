/* No instruction calls a bit of its result known if an unknown bit of a source could change it. */
#include "engine/isa/instructions/family.h"
#include "engine/isa/instructions/word.h"
#include "engine/support/random.h"
#include "tests/unit/test.h"

enum { TRIALS = 2000, REGISTERS_USED = 4 }; /* so few that operands often share one */

/* Carries and comparisons turn on runs of equal bits, which uniform words lack. */
static uint32_t draw_word(tc_random *random)
{
    const uint32_t bits = (uint32_t)tc_random_next(random), shift = tc_random_below(random, 32);
    const uint32_t choices[] = {0,          bits, bits >> shift, ~(bits >> shift), bits << shift,
                                1u << shift};
    return choices[tc_random_below(random, TC_COUNT(choices))];
}

static tc_op draw_operands(const tc_form *form, tc_random *random)
{
    tc_op op = {.execute = form->execute, .form = form};
    for (size_t i = 0; i < TC_OPERANDS_MAX; i++) {
        const tc_operand *operand = &form->operands[i];
        op.from[i] = TC_MZERO;
        if (!tc_operand_is_register(operand)) {
            op.numbers[i] = draw_word(random);
            continue;
        }
        const uint32_t index = tc_random_below(random, REGISTERS_USED) / operand->size;
        op.from[i] = op.to[i] =
            (uint8_t)((operand->kind == TC_OPERAND_A ? TC_A0 : TC_M0) + index * operand->size);
    }
    return op;
}

/* `settled` gets the same words, with some value for each unknown bit. */
static void draw_registers(tc_core *open, tc_core *settled, tc_random *random)
{
    for (size_t file = TC_M0; file <= TC_A0; file += TC_A0) {
        for (size_t i = file; i < file + REGISTERS_USED; i++) {
            const tc_word word = {draw_word(random), draw_word(random)};
            open->registers[i] = word;
            settled->registers[i] = tc_word_known(word.bits ^ (draw_word(random) & word.unknown));
        }
    }
}

static bool is_sound(const tc_form *form, tc_random *random)
{
    static tc_core open, settled;
    const tc_op op = draw_operands(form, random);
    draw_registers(&open, &settled, random);
    op.execute(&open, &op);
    op.execute(&settled, &op);
    for (size_t i = 0; i < TC_REGISTER_COUNT; i++) {
        const tc_word claimed = open.registers[i], real = settled.registers[i];
        if (real.unknown || (claimed.bits ^ real.bits) & ~claimed.unknown)
            return false;
    }
    return true;
}

TEST(known_bits_do_not_depend_on_unknown_ones)
{
    const tc_form_family *const families[] = {&tc_bit_forms, &tc_permute_forms, &tc_integer_forms};
    tc_random random = {1};
    for (size_t i = 0; i < TC_COUNT(families); i++) {
        for (size_t row = 0; row < families[i]->n_forms; row++) {
            const tc_form *form = &families[i]->forms[row];
            size_t trial = 0;
            while (trial < TRIALS && is_sound(form, &random))
                trial++;
            CHECK_THAT(trial == TRIALS, "%s (row %zu) fails trial %zu", form->name, row, trial);
        }
    }
}
