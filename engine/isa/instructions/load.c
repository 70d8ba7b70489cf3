/* The loads from one address, of section 3.7.5.3 of the ISA manual. */
#include "engine/isa/instructions/family.h"
#include "engine/isa/instructions/transfer.h"

/* Of a register, beyond one or two bytes. Only an aux register takes copies. */
typedef enum { ZEROS, SIGN, COPIES } filling;

TC_ALWAYS_INLINE void fill_register(tc_core *core, const tc_op *op, tc_address address,
                                    tc_double_word data, size_t size, filling fill)
{
    if (fill == ZEROS)
        tc_put(core, op, 0, tc_data_word(data, 0));
    else if (fill == SIGN)
        tc_put(core, op, 0, tc_word_extend_sign(tc_data_word(data, 0), 8 * (uint32_t)size));
    else
        tc_data_put(core, op, 0, 0, data, size);
    if (fill != COPIES)
        tc_lineage_load(core, op->to[0], address.bits, size);
}

TC_ALWAYS_INLINE void load(tc_core *core, const tc_op *op, tc_addressing mode, size_t size,
                           filling fill)
{
    const tc_target target = tc_target_of(core, op, mode, size, false);
    tc_double_word data[2];
    if (size == 16)
        tc_core_load_wide(core, op, target.address, 0, data);
    else
        data[0] = tc_core_load(core, op, target.address, size, 0);
    if (mode == TC_STEP)
        tc_put(core, op, 2, target.next_delta);
    fill_register(core, op, target.address, data[0], TC_MIN(size, 8), fill);
    if (size == 16)
        tc_data_put(core, op, 0, 2, data[1], 8);
}

TC_ALWAYS_INLINE bool load_quickly(tc_core *core, const tc_op *op, tc_addressing mode, size_t size,
                                   filling fill)
{
    const tc_target target = tc_target_of(core, op, mode, size, true);
    if (size == 16 || !tc_target_is_known(core, op) ||
        !tc_core_load_quickly(core, op, target.address, size, 0))
        return false;
    if (mode == TC_STEP)
        tc_put(core, op, 2, tc_target_of(core, op, mode, size, true).next_delta);
    fill_register(core, op, target.address, tc_core_peek(core, target.address, size), size, fill);
    return true;
}

#define LOAD_AND_STEP(name, size, fill)                    \
    TC_QUICK_INSTRUCTION(name, load, TC_PLAIN, size, fill) \
    TC_QUICK_INSTRUCTION(name##step, load, TC_STEP, size, fill)

LOAD_AND_STEP(ldb8, 1, COPIES)
LOAD_AND_STEP(lds8, 1, SIGN)
LOAD_AND_STEP(ldz8, 1, ZEROS)
LOAD_AND_STEP(ldb16, 2, COPIES)
LOAD_AND_STEP(lds16, 2, SIGN)
LOAD_AND_STEP(ldz16, 2, ZEROS)
LOAD_AND_STEP(ldm32, 4, ZEROS)
LOAD_AND_STEP(ld32, 4, COPIES)
LOAD_AND_STEP(ld64, 8, COPIES)
LOAD_AND_STEP(ld128, 16, COPIES)

/* clang-format off */
#define AT(name, execute, to, n, contexts, what, size)                                          \
    {#name, {to(n), TC_M(1), TC_M(1), TC_ZIMM(12)}, contexts, 1, execute, AT_SAYS(what, size)}, \
    {#name, {to(n), TC_M(1), TC_M(1), TC_M(1)}, contexts, 1, execute, AT_SAYS(what, size)}
#define AT_SAYS(what, size) "Loads " what ". The address is base + delta + offset * " #size "."
#define STEPPING(name, execute, to, n, contexts, what, size)                                    \
    {#name, {to(n), TC_M(1), TC_M_BOTH(1, "+="), TC_SIMM(8)}, contexts, 1, execute,             \
     STEPPING_SAYS(what, size)},                                                                \
    {#name, {to(n), TC_M(1), TC_M_BOTH(1, "+="), TC_M(1)}, contexts, 1, execute,                \
     STEPPING_SAYS(what, size)}
#define STEPPING_SAYS(what, size)                                                               \
    "Loads " what ". The address is base + delta, and then the delta grows by stride * " #size "."
#define TO_MAIN(name, what, size)                                                               \
    AT(name, name, TC_M_OUT, 1, TC_ON_BOTH, what, size),                                        \
    STEPPING(name##step, name##step, TC_M_OUT, 1, TC_ON_BOTH, what, size)
#define TO_AUX(name, n, what, size)                                                             \
    AT(name, name, TC_A_OUT, n, TC_ON_WORKER, what, size),                                      \
    STEPPING(name##step, name##step, TC_A_OUT, n, TC_ON_WORKER, what, size)

#define BYTE_FOUR_TIMES "a byte into all four bytes of a register"

static const tc_form forms[] = {
    AT(ldb8, ldb8, TC_A_OUT, 1, TC_ON_WORKER | TC_IPU21_ONLY, BYTE_FOUR_TIMES, 1),
    STEPPING(ldb8step, ldb8step, TC_A_OUT, 1, TC_ON_WORKER | TC_IPU21_ONLY, BYTE_FOUR_TIMES, 1),
    TO_MAIN(lds8, "a signed byte", 1),
    TO_MAIN(ldz8, "an unsigned byte", 1),
    TO_AUX(ldb16, 1, "16 bits into both halves of a register", 2),
    TO_MAIN(lds16, "a signed 16-bit number", 2),
    TO_MAIN(ldz16, "an unsigned 16-bit number", 2),
    AT(ld32, ldm32, TC_M_OUT, 1, TC_ON_BOTH, "a word", 4),
    AT(ld32, ld32, TC_A_OUT, 1, TC_ON_WORKER, "a word", 4),
    STEPPING(ld32step, ldm32step, TC_M_OUT, 1, TC_ON_BOTH, "a word", 4),
    STEPPING(ld32step, ld32step, TC_A_OUT, 1, TC_ON_WORKER, "a word", 4),
    TO_AUX(ld64, 2, "two words", 8),
    TO_AUX(ld128, 4, "four words of interleaved memory", 16),
};
/* clang-format on */

const tc_form_family tc_load_forms = {"Loads", TC_COUNT(forms), forms};
