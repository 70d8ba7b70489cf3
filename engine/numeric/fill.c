/* Fills arrays with random, counting or edge values. Golden files and stored traces
 * depend on every value made here. */
#include "engine/numeric/fill.h"

#include "engine/numeric/element.h"
#include "engine/numeric/real.h"
#include "engine/numeric/widest.h"
#include "engine/support/hash.h"

#include <stdlib.h>

const char *const tc_fill_names[] = {"random", "iota", "edges", "exhaustive", NULL};

/* The array being filled, and the ranks of the lowest and highest value allowed in it. */
typedef struct {
    void *array;
    size_t n_elems;
    tc_type type;
    uint8_t metadata;
    uint64_t low, high;
} target;

static double value_at(const target *t, uint64_t rank)
{
    return tc_element_to_double(t->type, t->metadata, tc_element_at_rank(t->type, rank));
}

/* The rank of the nearest value at or above `bound`, or at or below it; else the type's end. */
static uint64_t rank_within(const target *t, double bound, bool is_lower_bound)
{
    const bool is_whole = tc_types[t->type].type_class != TC_FLOATING;
    const bool has_fraction = bound > -0x1p52 && bound < 0x1p52;
    const uint64_t lowest = tc_element_rank(t->type, tc_element_lowest(t->type));
    const uint64_t highest = tc_element_rank(t->type, tc_element_highest(t->type));
    uint64_t bits;
    if (!tc_element_from_double(t->type, t->metadata,
                                is_whole && has_fraction ? (double)(int64_t)bound : bound, &bits))
        return bound < 0 ? lowest : highest;
    const uint64_t rank = TC_MAX(lowest, TC_MIN(tc_element_rank(t->type, bits), highest));
    if (is_lower_bound)
        return rank + (rank < highest && value_at(t, rank) < bound);
    return rank - (rank > lowest && value_at(t, rank) > bound);
}

static void set_range(target *t, double low, double high)
{
    t->low = rank_within(t, low, true);
    const uint64_t top = rank_within(t, high, false);
    t->high = TC_MAX(t->low, top);
}

/* Finding it takes as long as filling a small tensor, so it is remembered. */
static void set_default_range(target *t)
{
    static _Thread_local target known[TC_TYPE_COUNT][2];
    t->metadata &= TC_F143;
    target *found = &known[t->type][t->metadata != 0];
    if (!found->high) {
        const bool is_unsigned = tc_types[t->type].type_class == TC_UNSIGNED;
        *found = (target){.type = t->type, .metadata = t->metadata};
        set_range(found, is_unsigned ? 0 : -128, is_unsigned ? 255 : 127);
    }
    t->low = found->low;
    t->high = found->high;
}

void tc_fill_random_bounds(tc_type type, uint8_t metadata, double *low, double *high)
{
    target t = {.type = type, .metadata = metadata};
    set_default_range(&t);
    t.metadata = metadata;
    *low = value_at(&t, t.low);
    *high = value_at(&t, t.high);
}

uint64_t tc_fill_nearest_zero(tc_type type, uint8_t metadata, const tc_fill *fill)
{
    if (!fill->has_range || (fill->low <= 0 && fill->high >= 0))
        return 0;
    target t = {.type = type, .metadata = metadata};
    set_range(&t, fill->low, fill->high);
    const uint64_t bits = tc_element_at_rank(type, fill->low > 0 ? t.low : t.high);
    return tc_element_get(type, &bits, 0);
}

bool tc_fill_has_values(tc_type type, uint8_t metadata, const tc_fill *fill)
{
    if (!fill->has_range)
        return true;
    const target t = {.type = type, .metadata = metadata};
    const double least = value_at(&t, rank_within(&t, fill->low, true));
    return least >= fill->low && least <= fill->high;
}

/* 32-bit sweeps are long, so they get a loop that becomes vector stores. */
TC_WIDEST_VECTORS
static void fill_counting(const target *t, uint64_t first)
{
    void *const array = t->array;
    const size_t n_elems = t->n_elems;
    const tc_type type = t->type;
    if (tc_type_size(type) == 4) {
        uint32_t bits = (uint32_t)first;
        for (size_t i = 0; i < n_elems; i++, bits++)
            memcpy((uint8_t *)array + sizeof bits * i, &bits, sizeof bits);
    } else {
        for (size_t i = 0; i < n_elems; i++)
            tc_element_set(type, array, i, first + i);
    }
}

/* `sized` is any type of the target's size, and a constant, so that the loop has no branch. */
__attribute__((always_inline)) static inline void fill_few_integers(const target *t, tc_type sized,
                                                                    tc_random *random)
{
    void *const array = t->array;
    const uint64_t low = t->low, lowest = tc_element_lowest(t->type);
    const uint32_t n_values = (uint32_t)(t->high - low) + 1;
    tc_random drawn = *random;
    for (size_t i = 0, n_elems = t->n_elems; i < n_elems; i++)
        tc_element_set(sized, array, i, (low + tc_random_below(&drawn, n_values)) ^ lowest);
    *random = drawn;
}

/* Every allowed value is as likely as any other. */
TC_WIDEST_VECTORS
static void fill_random_ranks(const target *t, tc_random *random)
{
    const uint64_t span = t->high - t->low;
    const uint32_t size = t->type != TC_QUARTER && span < UINT32_MAX ? tc_type_size(t->type) : 0;
    if (size == 1) {
        fill_few_integers(t, TC_UCHAR, random);
    } else if (size == 2) {
        fill_few_integers(t, TC_USHORT, random);
    } else if (size == 4) {
        fill_few_integers(t, TC_UINT, random);
    } else {
        for (size_t i = 0; i < t->n_elems; i++) {
            const uint64_t draw = span < UINT32_MAX   ? tc_random_below(random, (uint32_t)span + 1)
                                  : span < UINT64_MAX ? tc_random_next(random) % (span + 1)
                                                      : tc_random_next(random);
            tc_element_set(t->type, t->array, i, tc_element_at_rank(t->type, t->low + draw));
        }
    }
}

/* For a value within the format's range. A normal one only loses its low bits. */
static inline uint64_t nearest_bits(tc_format format, double value)
{
    const int n_dropped = 52 - format.mantissa_bits;
    const uint64_t bits = tc_f64_bits(value), magnitude = bits & INT64_MAX;
    const uint64_t below_normal = (uint64_t)(1022 + format.min_exponent) << 52;
    const uint64_t bias = (UINT64_C(1) << (n_dropped - 1)) - 1 + (magnitude >> n_dropped & 1);
    const uint64_t code = magnitude >> 52 > below_normal >> 52
                              ? (magnitude - below_normal + bias) >> n_dropped
                              : tc_real_nearest_code(tc_real_from_double(value), format);
    return code | (bits >> 63) * format.sign_bit;
}

/* Uniform over the interval. Both ends are values of the type, so rounding stays inside. */
static inline void fill_random_reals(const target *t, tc_type type, tc_random *random)
{
    void *const array = t->array;
    const double low = value_at(t, t->low), high = value_at(t, t->high);
    tc_random drawn = *random;
    for (size_t i = 0, n_elems = t->n_elems; i < n_elems; i++) {
        const double value = low + (high - low) * (double)(tc_random_next(&drawn) >> 11) * 0x1p-53;
        tc_element_set(type, array, i, nearest_bits(tc_format_of(type, 0), TC_MIN(value, high)));
    }
    *random = drawn;
}

static void fill_random(target *t, const tc_fill *fill, tc_random *random)
{
    if (!fill->has_range)
        set_default_range(t);
    if (t->type == TC_HALF)
        fill_random_reals(t, TC_HALF, random);
    else if (t->type == TC_FLOAT)
        fill_random_reals(t, TC_FLOAT, random);
    else
        fill_random_ranks(t, random);
}

static void fill_iota_integers(const target *t, const tc_fill *fill)
{
    const uint64_t period = t->high - t->low + 1; /* 0: all 2^64 */
    if (!fill->has_range && t->type != TC_BOOL) { /* they wrap where their bits do */
        fill_counting(t, fill->first);
        return;
    }
    for (size_t i = 0; i < t->n_elems; i++) {
        const uint64_t step = period ? (fill->first + i) % period : fill->first + i;
        tc_element_set(t->type, t->array, i,
                       fill->has_range ? tc_element_at_rank(t->type, t->low + step) : step);
    }
}

static void fill_iota_floating(const target *t, const tc_fill *fill)
{
    const uint8_t metadata = fill->has_range ? t->metadata : t->metadata & TC_F143;
    const double low = fill->has_range ? value_at(t, t->low) : 0;
    uint64_t period = (UINT64_C(2) << tc_format_of(t->type, metadata).mantissa_bits) + 1;
    if (fill->has_range && value_at(t, t->high) - low < (double)period)
        period = (uint64_t)(value_at(t, t->high) - low) + 1;
    for (size_t i = 0; i < t->n_elems; i++) {
        uint64_t bits = 0;
        const double value = low + (double)((fill->first + i) % period);
        if (t->type == TC_QUARTER)
            tc_element_from_double(t->type, metadata, value, &bits);
        else
            bits = nearest_bits(tc_format_of(t->type, 0), value);
        tc_element_set(t->type, t->array, i, bits);
    }
}

static size_t add_edge(uint64_t *edges, size_t n_edges, uint64_t bits)
{
    for (size_t i = 0; i < n_edges; i++)
        if (edges[i] == bits)
            return n_edges;
    edges[n_edges] = bits;
    return n_edges + 1;
}

static size_t add_floating_edges(tc_format format, uint64_t *edges, size_t n_edges)
{
    const uint64_t normal = UINT64_C(1) << format.mantissa_bits, top = format.largest_code;
    n_edges = add_edge(edges, n_edges, format.nan);
    if (format.is_ieee) {
        /* Infinities, -0, a signalling NaN and a negative NaN. */
        const uint64_t specials[] = {top + 1, format.sign_bit | (top + 1), format.sign_bit, top + 2,
                                     2 * format.sign_bit - 1};
        for (size_t i = 0; i < TC_COUNT(specials); i++)
            n_edges = add_edge(edges, n_edges, specials[i]);
    }
    const uint64_t codes[] = {1, normal - 1, normal, top - 1};
    for (size_t i = 0; i < TC_COUNT(codes); i++) {
        n_edges = add_edge(edges, n_edges, codes[i]);
        n_edges = add_edge(edges, n_edges, codes[i] | format.sign_bit);
    }
    return n_edges;
}

size_t tc_fill_edges(tc_type type, uint8_t metadata, uint64_t edges[TC_FILL_EDGES_MAX])
{
    static const double values[] = {
        1,     -1,    0.5,        -0.5,   1.5,         -1.5,       2.5,   -2.5,  2,
        127,   128,   -128,       -129,   255,         256,        32767, 32768, -32769,
        65535, 65536, 0x1p31 - 1, 0x1p31, -0x1p31 - 1, 0x1p32 - 1, 0x1p32};
    const uint64_t lowest = tc_element_lowest(type), highest = tc_element_highest(type);
    size_t n_edges = add_edge(edges, 0, 0);
    n_edges = add_edge(edges, n_edges, highest);
    n_edges = add_edge(edges, n_edges, lowest);
    if (tc_types[type].type_class == TC_FLOATING) {
        n_edges = add_floating_edges(tc_format_of(type, metadata), edges, n_edges);
    } else {
        n_edges = add_edge(edges, n_edges, highest - 1);
        n_edges = add_edge(edges, n_edges, lowest + 1);
    }
    for (size_t i = 0; i < TC_COUNT(values); i++) {
        uint64_t bits;
        if (tc_element_from_double(type, metadata, values[i], &bits))
            n_edges = add_edge(edges, n_edges, bits);
    }
    return n_edges;
}

static void fill_edges(const target *t, const tc_fill *fill)
{
    uint64_t all[TC_FILL_EDGES_MAX], edges[TC_FILL_EDGES_MAX + 2];
    const size_t n_all = tc_fill_edges(t->type, t->metadata, all);
    size_t n_edges = add_edge(edges, 0, tc_element_at_rank(t->type, t->low));
    n_edges = add_edge(edges, n_edges, tc_element_at_rank(t->type, t->high));
    for (size_t i = 0; i < n_all; i++) {
        const uint64_t rank = tc_element_rank(t->type, all[i]);
        if (!fill->has_range ||
            (!tc_element_is_nan(t->type, all[i]) && rank >= t->low && rank <= t->high))
            n_edges = add_edge(edges, n_edges, all[i]);
    }
    for (size_t i = 0; i < t->n_elems; i++)
        tc_element_set(t->type, t->array, i, edges[i % n_edges]);

    /* A last element whose sign bits spill past the end is a classic fault. */
    if (t->n_elems > 0 && value_at(t, t->low) < 0) {
        const uint64_t minus_one = rank_within(t, -1, false);
        tc_element_set(t->type, t->array, t->n_elems - 1,
                       tc_element_at_rank(t->type, TC_MAX(t->low, TC_MIN(minus_one, t->high))));
    }
}

/* A total order, so that the result does not depend on the C library's sort. NaNs come last. */
static int compare_elements(const void *a, const void *b, void *context)
{
    const tc_type type = *(const tc_type *)context;
    const uint64_t x = tc_element_get(type, a, 0), y = tc_element_get(type, b, 0);
    const uint64_t rank_x = tc_element_is_nan(type, x) ? UINT64_MAX : tc_element_rank(type, x);
    const uint64_t rank_y = tc_element_is_nan(type, y) ? UINT64_MAX : tc_element_rank(type, y);
    if (rank_x != rank_y)
        return rank_x < rank_y ? -1 : 1;
    return (x < y) - (x > y);
}

tc_random tc_fill_random_of(const char *name, uint64_t seed, tc_type type, uint64_t n_elems,
                            uint64_t piece_start)
{
    const uint64_t own_parameters[] = {seed, type, n_elems, piece_start};
    return (tc_random){tc_hash_short(own_parameters, sizeof own_parameters, tc_hash_text(name, 0))};
}

void tc_fill_array(void *array, size_t n_elems, tc_type type, uint8_t metadata, const tc_fill *fill,
                   tc_random *random)
{
    target t = {array,
                n_elems,
                type,
                metadata,
                tc_element_rank(type, tc_element_lowest(type)),
                tc_element_rank(type, tc_element_highest(type))};
    if (fill->has_range)
        set_range(&t, fill->low, fill->high);
    switch (fill->kind) {
    case TC_FILL_RANDOM:
        fill_random(&t, fill, random);
        break;
    case TC_FILL_IOTA:
        if (tc_types[type].type_class == TC_FLOATING)
            fill_iota_floating(&t, fill);
        else
            fill_iota_integers(&t, fill);
        break;
    case TC_FILL_EDGES:
        fill_edges(&t, fill);
        break;
    case TC_FILL_EXHAUSTIVE:
        fill_counting(&t, fill->first);
        break;
    }
    if (fill->is_sorted && n_elems > 1)
        qsort_r(array, n_elems, tc_type_size(type), compare_elements, &type);
}
