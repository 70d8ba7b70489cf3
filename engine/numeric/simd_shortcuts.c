/* Uses AVX2 by hand where compiled loops fall short: half to and from quarter in 16-bit lanes, and
 * floats that fit their destination. Whatever these decline, simd_loops.h converts. */
#include "engine/numeric/simd.h"

#ifdef __x86_64__
#include "engine/numeric/real.h"

#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,f16c")))
#define BYTES(value) _mm256_set1_epi8((char)(value))
#define WORDS(value) _mm256_set1_epi16((short)(value))

enum {
    HALF_EXPONENT_ONE = 0x400,
    /* Packing and unpacking work within 128-bit lanes; this order of 64-bit parts undoes that. */
    ACROSS_LANES = 0xd8,
};

AVX2 static inline __m256i load(const void *array, size_t vector)
{
    return _mm256_loadu_si256((const void *)((const char *)array + 32 * vector));
}

AVX2 static inline void store(void *array, size_t vector, __m256i value)
{
    _mm256_storeu_si256((void *)((char *)array + 32 * vector), value);
}

/* A table of 16 bytes, for _mm256_shuffle_epi8. */
AVX2 static inline __m256i load_table(const void *bytes)
{
    return _mm256_broadcastsi128_si256(_mm_loadu_si128(bytes));
}

/* Where quarter codes 15..127 are all normal halves, a half is the shifted code plus a constant.
 * The lower codes each look up a constant of their own. */
AVX2 static bool quarters_to_halves(void *dst, const void *src, size_t n_groups, tc_conversion how)
{
    const int shift = 10 - tc_format_of(TC_QUARTER, how.from_metadata).mantissa_bits;
    const tc_fp_mode mode = {0};
    uint32_t overflow = 0;
    tc_convert_bits(0x7f, how, mode, &overflow);
    if (overflow || tc_convert_bits(15, how, mode, &overflow) < HALF_EXPONENT_ONE)
        return false;
    uint8_t low_bytes[16], high_bytes[16];
    for (unsigned code = 0; code < 16; code++) {
        const uint64_t addend = tc_convert_bits(code, how, mode, &overflow) - (code << shift);
        low_bytes[code] = (uint8_t)addend;
        high_bytes[code] = (uint8_t)(addend >> 8);
    }

    const __m256i low_table = load_table(low_bytes), high_table = load_table(high_bytes);
    const __m256i zero = _mm256_setzero_si256(), factor = WORDS(1 << shift);
    for (size_t i = 0; i < n_groups; i++) {
        const __m256i x = _mm256_permute4x64_epi64(load(src, i), ACROSS_LANES);
        const __m256i code = x & BYTES(0x7f), entry = _mm256_min_epu8(code, BYTES(15));
        const __m256i is_nan = _mm256_cmpeq_epi8(x, BYTES(TC_QUARTER_NAN)); /* else it gives -0 */
        const __m256i low =
            _mm256_shuffle_epi8(low_table, entry) ^ (is_nan & BYTES(TC_HALF_NAN & 0xff));
        const __m256i high = _mm256_shuffle_epi8(high_table, entry) ^ (x ^ code) ^
                             (is_nan & BYTES((TC_HALF_NAN ^ 0x8000) >> 8));
        store(dst, 2 * i,
              _mm256_add_epi16(_mm256_mullo_epi16(_mm256_unpacklo_epi8(code, zero), factor),
                               _mm256_unpacklo_epi8(low, high)));
        store(dst, 2 * i + 1,
              _mm256_add_epi16(_mm256_mullo_epi16(_mm256_unpackhi_epi8(code, zero), factor),
                               _mm256_unpackhi_epi8(low, high)));
    }
    return true;
}

typedef struct {
    __m256i lift;            /* re-encodes halves with a bias of 16 rather than 15, or is zero */
    __m256i smallest_normal; /* the quarter's, as such a half */
    __m256i factors;         /* 2^(15 - dropped bits), by how many binades a value is below that */
} quarter_rounding;

/* Quarter codes, above 0x7f on overflow. AVX2 cannot shift 16-bit lanes by different counts, so
 * this multiplies. */
AVX2 static inline __m256i round_halves(__m256i x, const quarter_rounding *to)
{
    const __m256i magnitude = x & WORDS(0x7fff);
    const __m256i code = _mm256_add_epi16(magnitude, _mm256_min_epu16(magnitude, to->lift));
    const __m256i binade = _mm256_max_epu16(code & WORDS(0x7c00), WORDS(HALF_EXPONENT_ONE));
    const __m256i deficit = _mm256_subs_epu16(to->smallest_normal, binade);
    /* Turns k << 10 into the byte indices 2k and 2k + 1. */
    const __m256i entry = _mm256_add_epi16(
        _mm256_mulhi_epu16(_mm256_min_epu16(deficit, WORDS(7 << 10)), WORDS(0x8080)), WORDS(0x100));
    const __m256i factor = _mm256_shuffle_epi8(to->factors, entry);
    /* mulhrs rounds ties up, so take one off, and put it back if the last kept bit is odd. */
    const __m256i less_one =
        _mm256_add_epi16(_mm256_add_epi16(code, deficit),
                         _mm256_sub_epi16(WORDS(HALF_EXPONENT_ONE - 1), to->smallest_normal));
    const __m256i is_odd = _mm256_srli_epi16(_mm256_mullo_epi16(less_one, factor), 15);
    return _mm256_mulhrs_epi16(_mm256_add_epi16(less_one, is_odd), factor);
}

/* For scales at which the quarter's smallest normal value is 2^-15 .. 2^15. */
AVX2 static bool halves_to_quarters(void *dst, const void *src, size_t n_groups, uint8_t metadata,
                                    bool nanoo, uint32_t *flags)
{
    const tc_format format = tc_format_of(TC_QUARTER, metadata);
    if (format.min_exponent < -15 || format.min_exponent > 15)
        return false;
    uint16_t factors[8];
    for (int deficit = 0; deficit < 8; deficit++)
        factors[deficit] = (uint16_t)(32 << format.mantissa_bits >> deficit);
    const quarter_rounding to = {WORDS(format.min_exponent == -15 ? HALF_EXPONENT_ONE : 0),
                                 WORDS(TC_MAX(format.min_exponent + 15, 1) * HALF_EXPONENT_ONE),
                                 load_table(factors)};
    const __m256i zero = _mm256_setzero_si256(), limit = BYTES(nanoo ? TC_QUARTER_NAN : 0x7f);
    __m256i all_codes = zero, highest_top = zero;
    for (size_t i = 0; i < n_groups; i++) {
        const __m256i a = load(src, 2 * i), b = load(src, 2 * i + 1);
        const __m256i top = _mm256_packus_epi16(_mm256_srli_epi16(a, 8), _mm256_srli_epi16(b, 8));
        const __m256i is_nan = _mm256_cmpgt_epi8(top & BYTES(0x7f), BYTES(0x7b));
        const __m256i code =
            ~is_nan & _mm256_packus_epi16(round_halves(a, &to), round_halves(b, &to));
        const __m256i sign = ((top & ~_mm256_cmpeq_epi8(code, zero)) | is_nan) & BYTES(0x80);
        all_codes |= code;
        /* With the quiet bit flipped, infinities and signalling NaNs are the highest. */
        highest_top = _mm256_max_epu8(highest_top, (top & BYTES(0x7f)) ^ BYTES(2));
        store(dst, i, _mm256_permute4x64_epi64(_mm256_min_epu8(code, limit) | sign, ACROSS_LANES));
    }
    if (_mm256_movemask_epi8(all_codes))
        *flags |= TC_FP_OVERFLOW | (nanoo ? TC_FP_INVALID : 0);
    if (_mm256_movemask_epi8(_mm256_cmpgt_epi8(highest_top, BYTES(0x7d))))
        *flags |= TC_FP_INVALID;
    return true;
}

/* A NaN, or a value beyond 32 bits, gives INT32_MIN. */
AVX2 static inline __m256i truncated(const void *floats, size_t vector)
{
    return _mm256_cvttps_epi32(_mm256_castsi256_ps(load(floats, vector)));
}

/* Clamps 32 integers to bytes, in order. */
AVX2 static inline __m256i pack_bytes(const __m256i whole[4], bool is_signed)
{
    const __m256i a = _mm256_packs_epi32(whole[0], whole[1]);
    const __m256i b = _mm256_packs_epi32(whole[2], whole[3]);
    const __m256i bytes = is_signed ? _mm256_packs_epi16(a, b) : _mm256_packus_epi16(a, b);
    return _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
}

/* The rest convert first, and ask afterwards whether that was right. */
AVX2 static bool floats_to_ints_or_bytes(void *dst, const void *src, size_t n_groups, tc_type to)
{
    const bool is_byte = tc_type_size(to) == 1, is_signed = tc_types[to].type_class == TC_SIGNED;
    __m256i least = _mm256_setzero_si256();
    for (size_t i = 0; i < n_groups; i++) {
        __m256i whole[4];
        for (size_t k = 0; k < 4; k++)
            whole[k] = truncated(src, 4 * i + k);
        /* In pairs, so that one turn waits for only one step of the turn before it. */
        least = _mm256_min_epi32(least, _mm256_min_epi32(_mm256_min_epi32(whole[0], whole[1]),
                                                         _mm256_min_epi32(whole[2], whole[3])));
        if (is_byte)
            store(dst, i, pack_bytes(whole, is_signed));
        else
            for (size_t k = 0; k < 4; k++)
                store(dst, 4 * i + k, whole[k]);
    }
    const __m256i lowest = _mm256_set1_epi32(to == TC_UINT ? 0 : -INT32_MAX);
    return !_mm256_movemask_epi8(_mm256_cmpgt_epi32(lowest, least));
}

/* Packing clamps where 16 bits must wrap, so a result at either limit is in doubt. */
AVX2 static bool floats_to_shorts(void *dst, const void *src, size_t n_groups)
{
    __m256i largest = _mm256_setzero_si256();
    for (size_t i = 0; i < 2 * n_groups; i++) {
        const __m256i words = _mm256_packs_epi32(truncated(src, 2 * i), truncated(src, 2 * i + 1));
        largest = _mm256_max_epu16(largest, _mm256_abs_epi16(words));
        store(dst, i, _mm256_permute4x64_epi64(words, ACROSS_LANES));
    }
    const __m256i excess = _mm256_subs_epu16(largest, WORDS(INT16_MAX - 1));
    return _mm256_testz_si256(excess, excess);
}

AVX2 static bool floats_to_ushorts(void *dst, const void *src, size_t n_groups)
{
    __m256i all_bits = _mm256_setzero_si256();
    for (size_t i = 0; i < 2 * n_groups; i++) {
        const __m256i a = truncated(src, 2 * i), b = truncated(src, 2 * i + 1);
        all_bits |= a | b;
        store(dst, i, _mm256_permute4x64_epi64(_mm256_packus_epi32(a, b), ACROSS_LANES));
    }
    return _mm256_testz_si256(all_bits, _mm256_set1_epi32(~UINT16_MAX));
}

/* Subnormals are flushed, so the exponent decides. Only a NaN can raise a flag. */
AVX2 static bool floats_to_bools(void *dst, const void *src, size_t n_groups)
{
    const __m256i infinity = _mm256_set1_epi32(0x7f800000);
    __m256i highest = _mm256_setzero_si256();
    for (size_t i = 0; i < n_groups; i++) {
        __m256i exponents[4];
        for (size_t k = 0; k < 4; k++)
            exponents[k] = load(src, 4 * i + k) & infinity;
        highest = _mm256_max_epi32(highest,
                                   _mm256_max_epi32(_mm256_max_epi32(exponents[0], exponents[1]),
                                                    _mm256_max_epi32(exponents[2], exponents[3])));
        store(dst, i, pack_bytes(exponents, true) & BYTES(1));
    }
    return !_mm256_movemask_epi8(_mm256_cmpeq_epi32(highest, infinity));
}

/* F16C gives the IPU's result unless it gives an infinity or a NaN. */
AVX2 static bool floats_to_halves(void *dst, const void *src, size_t n_groups)
{
    enum { FLOAT_OF_2_TO_16 = 0x47800000 };
    if ((tc_element_get(TC_FLOAT, src, 0) & INT32_MAX) >= FLOAT_OF_2_TO_16)
        return false; /* as in half of a sweep */
    __m256i highest = _mm256_setzero_si256();
    for (size_t i = 0; i < 2 * n_groups; i++) {
        const __m256i halves = _mm256_setr_m128i(
            _mm256_cvtps_ph(_mm256_castsi256_ps(load(src, 2 * i)), _MM_FROUND_TO_NEAREST_INT),
            _mm256_cvtps_ph(_mm256_castsi256_ps(load(src, 2 * i + 1)), _MM_FROUND_TO_NEAREST_INT));
        highest = _mm256_max_epi16(highest, halves & WORDS(0x7fff));
        store(dst, i, halves);
    }
    return !_mm256_movemask_epi8(_mm256_cmpgt_epi16(highest, WORDS(0x7bff)));
}

size_t tc_simd_shortcut(void *dst, const void *src, size_t n_elems, tc_conversion how, bool nanoo,
                        uint32_t *flags)
{
    const size_t n_groups = n_elems / 32;
    bool is_done = false;
    if (how.from == TC_QUARTER && how.to == TC_HALF)
        is_done = quarters_to_halves(dst, src, n_groups, how);
    else if (how.from == TC_HALF && how.to == TC_QUARTER)
        is_done = halves_to_quarters(dst, src, n_groups, how.to_metadata, nanoo, flags);
    else if (how.from == TC_FLOAT && how.to == TC_HALF)
        is_done = floats_to_halves(dst, src, n_groups);
    else if (how.from == TC_FLOAT && how.to == TC_BOOL)
        is_done = floats_to_bools(dst, src, n_groups);
    else if (how.from == TC_FLOAT && how.to == TC_SHORT)
        is_done = floats_to_shorts(dst, src, n_groups);
    else if (how.from == TC_FLOAT && how.to == TC_USHORT)
        is_done = floats_to_ushorts(dst, src, n_groups);
    else if (how.from == TC_FLOAT)
        is_done = floats_to_ints_or_bytes(dst, src, n_groups, how.to);
    return is_done ? 32 * n_groups : 0;
}
#endif
