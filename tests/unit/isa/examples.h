/* Examples of instructions, which are assembled and then run by the simulator. Every row of the
 * instruction table must be the last instruction of some example, or a test fails.
 *
 * `before` and `after` are lists of settings, parted by blanks:
 *
 *     m3=5  a0=0x3f800000  m1=-4   a register
 *     a0=0x3c00????                each ? is a hex digit of unknown bits
 *     FP_STS=1  acc4=0x40000000    a control and status register, or an accumulator
 *     acc4=2.5                     a number with a point is a float
 *     w9=0x3c003c00                a word of the weights; weight n has the words 2n and 2n + 1
 *     acc*=0  w*=0                 all accumulators, or all weights
 *     [0x60000]=0x11223344         a word of memory
 *     finding=misaligned           in `after` only; without it there must be none
 *     note=yes                     in `after` only; likewise
 *     cycles=3                     in `after` only, in the context's own cycles
 *
 * $FP_CTL, $FP_NFMT and $FP_SCL start as if they had been set to 0. Registers, accumulators and
 * weights start unknown. Any of those three, a word of memory or $FP_STS that `after` does not name
 * must not change. The code may load from and store to 0x60000..0x67fff, which is two memory
 * elements, and to 0x80000..0x8ffff, which is interleaved. Both start as zeros. An exit is added to
 * the code. */
#ifndef TC_TESTS_ISA_EXAMPLES_H
#define TC_TESTS_ISA_EXAMPLES_H

#include "tests/unit/test.h"

typedef struct {
    /* Lines of assembly for a worker of ipu21, unless it starts ".supervisor" or "// ipu2". */
    const char *code;
    const char *before, *after;
} tc_example;

void tc_examples_register(const tc_example *examples, size_t count);
void tc_examples_check(const tc_example *examples, size_t count, const char *file, unsigned line);

/* Makes a test of an array of examples. */
#define TEST_EXAMPLES(array)                                           \
    __attribute__((constructor)) static void list_##array(void)        \
    {                                                                  \
        tc_examples_register(array, TC_COUNT(array));                  \
    }                                                                  \
    TEST(array##_hold)                                                 \
    {                                                                  \
        tc_examples_check(array, TC_COUNT(array), __FILE__, __LINE__); \
    }

#endif
