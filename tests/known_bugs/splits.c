/* Work that is shared out wrongly. Markers and MENDED are as in stores.c. */
#include <tilecheck/half.h>

#ifndef MENDED
#define MENDED 1
#endif

struct halves {
    const half *src;
    half *dst;
    unsigned n;
};

/* A boundary between workers falls inside a word. */
TC_KERNEL(split_word, struct halves)
{
    unsigned share = (v->n + workers - 1) / workers;
    if (MENDED)
        share += share % 2;
    for (unsigned i = worker * share; i < (worker + 1) * share && i < v->n; i++)
        v->dst[i] = v->src[i]; /* split-word */
}

/* With nothing to sum, the clearing loop never advances. */
TC_KERNEL(nothing_to_sum, struct halves)
{
    half *out = v->dst;
    for (unsigned i = 0; i < v->n; i++, out += MENDED)
        *out = 0; /* nothing-to-sum */
}

struct bytes {
    uint8_t *dst;
    unsigned n;
};

/* Division by six, as a product that outgrows 32 bits. */
TC_KERNEL(share_overflow, struct bytes)
{
    const uint64_t product = (uint64_t)v->n * 0xaaab;
    const unsigned share = (unsigned)((MENDED ? product : (uint32_t)product) >> 18) & ~3u;
    const unsigned end =
        worker == workers - 1 ? (worker + 1) * share + v->n % 24 : (worker + 1) * share;
    for (unsigned i = worker * share; i < end; i++)
        v->dst[i] = 1;
}
