/* These vertices apply the options for offsets that are out of range. */
#include <string.h>
#include <tilecheck/kernel.h>

struct screen_offsets {
    const uint32_t *offsets; /* [numPositions][numDims] */
    uint32_t *screened;
    const uint32_t *extents; /* [numDims] */
    uint32_t numPositions, numDims;
    uint32_t remap, validate, padding;
};

/* A position that is out of range in one dimension leaves here out of range in all, so that no
 * later stage reads what an earlier one did not write. */
TC_KERNEL(tc_screen_offsets, struct screen_offsets)
{
    for (uint32_t position = 0; position < v->numPositions; position++) {
        const uint32_t *offsets = v->offsets + position * v->numDims;
        uint32_t *screened = v->screened + position * v->numDims;
        uint32_t n_bad = 0;
        for (uint32_t dim = 0; dim < v->numDims; dim++) {
            if (v->validate && offsets[dim] >= v->extents[dim] + v->padding)
                tc_kernel_fail("validate-indices found an offset out of range");
            n_bad += offsets[dim] >= v->extents[dim];
        }
        for (uint32_t dim = 0; dim < v->numDims; dim++) {
            if (v->remap)
                screened[dim] = offsets[dim] < v->extents[dim] ? offsets[dim] : 0;
            else
                screened[dim] = n_bad ? v->extents[dim] : offsets[dim];
        }
    }
}

struct zero {
    void *out;
    uint32_t numBytes;
};

TC_KERNEL(tc_zero, struct zero)
{
    memset(v->out, 0, v->numBytes);
}
