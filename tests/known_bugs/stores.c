/* Stores that go too far. The line marked with a test's name is the one that its finding must give;
 * with MENDED, each kernel is its own mended twin. */
#include <tilecheck/half.h>

#ifndef MENDED
#define MENDED 1
#endif

struct to_schar {
    const float *src;
    int8_t *dst;
    unsigned n;
};

/* The last results are merged into their word without being cut to 8 bits. */
TC_KERNEL(sign_spill, struct to_schar)
{
    for (unsigned i = 0; i < v->n; i += 4) {
        uint32_t *word = (uint32_t *)(v->dst + i), merged = *word;
        for (unsigned lane = 0; lane < 4 && i + lane < v->n; lane++) {
            const uint32_t result = (uint32_t)(int32_t)v->src[i + lane];
            merged = (merged & ~(0xffu << 8 * lane)) | (MENDED ? result & 0xff : result)
                                                           << 8 * lane;
        }
        *word = merged; /* sign-spill */
    }
}

struct halves {
    const half *src;
    half *dst;
    unsigned n;
};

/* The last word is completed from a register, not from memory. */
TC_KERNEL(leftover_lane, struct halves)
{
    uint32_t *words = (uint32_t *)v->dst, pair = 0;
    for (unsigned i = 0; i < v->n / 2; i++) {
        pair = v->src[2 * i] | (uint32_t)v->src[2 * i + 1] << 16;
        words[i] = pair;
    }
    if (v->n % 2 == 0)
        return;
    const uint32_t rest = MENDED ? words[v->n / 2] : pair;
    words[v->n / 2] = (rest & 0xffff0000) | v->src[v->n - 1]; /* leftover-lane */
}

/* One is taken from a count of zero pairs. */
TC_KERNEL(wrapped_count, struct halves)
{
    const uint8_t pairs_less_one = (uint8_t)(v->n / 2 - 1);
    for (unsigned i = 0; i <= pairs_less_one && !(MENDED && v->n < 2); i++)
        ((uint32_t *)v->dst)[i] = 0; /* wrapped-count */
    if (v->n % 2)
        v->dst[v->n - 1] = 0;
}

struct blocks {
    half *acts;
    unsigned row, n_blocks;
};

/* The stride, in 8-byte words, has ten bits and a sign. */
TC_KERNEL(narrow_stride, struct blocks)
{
    const int32_t words = (int32_t)(v->row / 4) - 1;
    const int32_t stride = MENDED ? words : ((words & 0x3ff) ^ 0x200) - 0x200;
    half *at = v->acts;
    for (unsigned block = 0; block < v->n_blocks; block++, at += 4 * (stride + 1))
        at[0] = 0; /* narrow-stride */
}
