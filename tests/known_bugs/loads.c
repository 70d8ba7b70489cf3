/* Loads of what is not there, or not yet. Markers and MENDED are as in stores.c. */
#include <tilecheck/half.h>

#ifndef MENDED
#define MENDED 1
#endif

struct floats {
    const float *src;
    float *dst;
    unsigned n;
};

/* The pipeline loads one element ahead, even as it drains. */
TC_KERNEL(drain, struct floats)
{
    const volatile float *src = v->src;
    float ahead = src[0];
    for (unsigned i = 0; i < v->n; i++) {
        const float value = ahead;
        if (!MENDED || i + 1 < v->n)
            ahead = src[i + 1]; /* drain */
        v->dst[i] = value;
    }
}

/* The two-lane tail may load past the end, but also adds what it finds there. */
TC_KERNEL(tail_lane, struct floats)
{
    for (unsigned i = 0; i < v->n; i += 2) {
        volatile float lanes[2] = {v->src[i], v->src[i + 1]};
        if (MENDED && i + 1 == v->n)
            lanes[1] = 0;
        v->dst[i] = lanes[0] + 1, lanes[1] = lanes[1] + 1, lanes[0] = v->src[i]; /* tail-lane */
        if (i + 1 < v->n)
            v->dst[i + 1] = lanes[1];
    }
}

/* The sum starts from whatever the output held. */
TC_KERNEL(uncleared_sum, struct floats)
{
    if (MENDED)
        v->dst[0] = 0;
    for (unsigned i = 0; i < v->n; i++)
        v->dst[0] += v->src[i]; /* uncleared-sum */
}

/* Accumulators that never reach the output are not cleared either. */
TC_KERNEL(stale_accumulators, struct floats)
{
    volatile float accumulators[64];
    for (unsigned i = 0; i < (MENDED ? 64 : v->n); i++)
        accumulators[i] = 0;
    for (unsigned i = 0; i < 64; i++)
        accumulators[i] = accumulators[i] + v->src[i % v->n]; /* stale-accumulators */
    for (unsigned i = 0; i < v->n; i++)
        v->dst[i] = accumulators[i];
}

struct in_place {
    half *data;
    unsigned n;
};

/* It needs an alignment that it does not declare. */
TC_KERNEL(undeclared_alignment, struct in_place)
{
    unsigned i = 0;
    if (MENDED && (uintptr_t)v->data % 4)
        v->data[i++] &= 0x7fff;
    for (; i + 1 < v->n; i += 2)
        *(uint32_t *)(v->data + i) &= 0x7fff7fff; /* undeclared-alignment */
    if (i < v->n)
        v->data[i] &= 0x7fff;
}
