/* Kernels whose results tilecheck 1.1 got wrong, for some inputs. */
#include <tilecheck/half.h>

struct product {
    const float *x;
    uint32_t *bits;
};

TC_KERNEL(product, struct product)
{
    *v->bits = (tc_float_bits){.value = v->x[0] * v->x[1]}.bits;
}
