/* The scalar loop of axpy.S as inline assembly. Only tilecheck compiles it, with `path: ipu`. */
#include "axpy.h"

void axpy(const struct axpy *v, unsigned worker, unsigned workers)
{
    for (unsigned pass = 0; pass < v->passes; pass++) {
        const float *x = v->x;
        float *y = v->y;
        unsigned left = v->n - 1;
        __asm__ volatile("1: ld32step $a0, $mzero, %[x]+=, 1\n"
                         "   ld32 $a1, %[y], $mzero, 0\n"
                         "   f32mul $a0, %[two], $a0\n"
                         "   f32add $a1, $a1, $a0\n"
                         "   st32step $a1, $mzero, %[y]+=, 1\n"
                         "   brnzdec %[left], 1b"
                         : [x] "+r"(x), [y] "+r"(y), [left] "+r"(left)
                         : [two] "r"(2.0F)
                         : "$a0", "$a1", "memory");
    }
}
