/* Models popops::MultiSlice, MultiUpdate and ScaledMultiUpdateOp. A slice shares the offsets out
 * among the workers. An update shares out the rows of baseT, so duplicate offsets never race. */
#include <stdbool.h>
#include <string.h>
#include <tilecheck/half.h>

struct multi_slice {
    const uint32_t *offsets;
    void *baseT; /* [numBaseElements][regionSize]; its first row has the offset baseOffset */
    void *subT;  /* [numOffsets][regionSize] */
    uint32_t baseOffset, numBaseElements, regionSize;
    uint32_t maxElementsPerWorker; /* rows that fill whole words */
    uint32_t numOffsets, type;
    bool indicesAreSorted, splitSingleRegion;
};

struct multi_update_add {
    struct multi_slice rows;
    const void *scale;
    uint32_t scaleType;
    const uint32_t *sliceOrder; /* constant offsets only: the slice of each sorted offset */
};

static uint32_t row_bytes(const struct multi_slice *v)
{
    return v->regionSize * tc_type_size((tc_type)v->type);
}

static bool owns_row(const struct multi_slice *v, uint32_t row, unsigned worker)
{
    return row < v->numBaseElements && row / v->maxElementsPerWorker == worker;
}

TC_KERNEL(tc_multi_slice, struct multi_slice)
{
    const uint32_t size = row_bytes(v), first = worker * v->maxElementsPerWorker;
    for (uint32_t k = first; k < v->numOffsets && k - first < v->maxElementsPerWorker; k++) {
        const uint32_t row = v->offsets[k] - v->baseOffset;
        if (row < v->numBaseElements)
            memcpy((uint8_t *)v->subT + k * size, (const uint8_t *)v->baseT + row * size, size);
    }
}

TC_KERNEL(tc_multi_update, struct multi_slice)
{
    const uint32_t size = row_bytes(v);
    for (uint32_t k = 0; k < v->numOffsets; k++) {
        const uint32_t row = v->offsets[k] - v->baseOffset;
        if (owns_row(v, row, worker))
            memcpy((uint8_t *)v->baseT + row * size, (const uint8_t *)v->subT + k * size, size);
    }
}

static float load_real(const void *array, uint32_t i, uint32_t type)
{
    return type == TC_HALF ? tc_half_to_float(((const uint16_t *)array)[i])
                           : ((const float *)array)[i];
}

/* The IPU rounds before it flushes, where a host can flush what would round up to 2^-126. */
static float multiply(float a, float b)
{
    const tc_float_bits product = {.value = a * b};
    if (product.bits << 1 || __builtin_fabs((double)a * b) < 0x1.fffffep-127)
        return product.value;
    return (tc_float_bits){.bits = product.bits | 0x00800000}.value;
}

/* Both add `scale` times the sum of the listed slices to a row of baseT. */
static void add_integers(const struct multi_update_add *v, uint32_t row, const uint32_t *slices,
                         uint32_t n_slices)
{
    const uint32_t width = v->rows.regionSize, scale = *(const uint32_t *)v->scale;
    const uint32_t *sub = v->rows.subT;
    uint32_t *base = (uint32_t *)v->rows.baseT + row * width;
    for (uint32_t column = 0; column < width; column++) {
        uint32_t sum = 0;
        for (uint32_t i = 0; i < n_slices; i++)
            sum += sub[slices[i] * width + column];
        base[column] += scale * sum;
    }
}

static void add_reals(const struct multi_update_add *v, uint32_t row, const uint32_t *slices,
                      uint32_t n_slices)
{
    const uint32_t width = v->rows.regionSize, type = v->rows.type;
    const float scale = load_real(v->scale, 0, v->scaleType);
    const void *sub = v->rows.subT;
    void *base = v->rows.baseT;
    for (uint32_t column = 0; column < width; column++) {
        float sum = load_real(sub, slices[0] * width + column, type);
        for (uint32_t i = 1; i < n_slices; i++)
            sum += load_real(sub, slices[i] * width + column, type);
        const uint32_t at = row * width + column;
        if (type == TC_HALF)
            ((uint16_t *)base)[at] = tc_float_to_half(
                load_real(base, at, type) + tc_half_to_float(tc_float_to_half(scale * sum)));
        else
            ((float *)base)[at] += multiply(scale, sum);
    }
}

static void add_slices(const struct multi_update_add *v, uint32_t offset, const uint32_t *slices,
                       uint32_t n_slices, unsigned worker)
{
    const uint32_t row = offset - v->rows.baseOffset;
    if (!owns_row(&v->rows, row, worker))
        return;
    if (v->rows.type == TC_HALF || v->rows.type == TC_FLOAT)
        add_reals(v, row, slices, n_slices);
    else
        add_integers(v, row, slices, n_slices);
}

TC_KERNEL(tc_multi_update_add, struct multi_update_add)
{
    for (uint32_t k = 0; k < v->rows.numOffsets; k++)
        add_slices(v, v->rows.offsets[k], &k, 1, worker);
}

/* The slices of a repeated offset are summed first, then scaled and added once. */
TC_KERNEL(tc_multi_update_add_constant, struct multi_update_add)
{
    const uint32_t *offsets = v->rows.offsets, n_offsets = v->rows.numOffsets;
    for (uint32_t first = 0, end = 0; first < n_offsets; first = end) {
        while (end < n_offsets && offsets[end] == offsets[first])
            end++;
        add_slices(v, offsets[first], v->sliceOrder + first, end - first, worker);
    }
}
