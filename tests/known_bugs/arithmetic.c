/* Wrong range and wrong rounding. Markers and MENDED are as in stores.c. */
#include <tilecheck/half.h>

#ifndef MENDED
#define MENDED 1
#endif

struct widening {
    const half *src;
    float *dst;
};

/* The square is taken in half, and widened afterwards. */
TC_KERNEL(square_in_half, struct widening)
{
    const float mean = tc_half_to_float(v->src[0]), square = mean * mean;
    v->dst[0] = MENDED ? square : tc_half_to_float(tc_float_to_half(square)); /* square-in-half */
}

struct rounding {
    const uint32_t *src;
    uint32_t *dst;
    uint32_t noise;
};

/* Asked to round a float's bits towards zero, it rounds stochastically. */
TC_KERNEL(wrong_mode, struct rounding)
{
    v->dst[0] = (v->src[0] + (MENDED ? 0 : v->noise & 0xffff)) & 0xffff0000; /* wrong-mode */
}
