/* A view: an ordered list of a row-major array's elements. Slicing and permuting move no data. */
#ifndef TC_IPU_STRIDED_H
#define TC_IPU_STRIDED_H

#include "engine/ipu/tensor.h"

typedef struct {
    uint32_t rank;
    uint64_t shape[TC_RANK_MAX], strides[TC_RANK_MAX];
    uint64_t first; /* the array index of the view's first element */
} tc_strided;

/* All of an array. The product of its nonzero extents must fit 64 bits. */
tc_strided tc_strided_whole(uint32_t rank, const uint64_t *shape);
/* Positions begin .. end - 1 of one dimension. */
tc_strided tc_strided_slice(tc_strided view, uint32_t dim, uint64_t begin, uint64_t end);
/* Dimension i of the result is dimension order[i] of `view`. */
tc_strided tc_strided_permute(tc_strided view, const uint32_t *order);
/* The same elements in the same order, reshaped to as few dimensions as their strides allow. */
tc_strided tc_strided_flatten(tc_strided view);

uint64_t tc_strided_count(const tc_strided *view);
/* The array index of the view's element `index`, and in *run how many from there on (at least 1)
 * are consecutive in both. Runs are longest, and this is fastest, in a flattened view. */
uint64_t tc_strided_locate(const tc_strided *view, uint64_t index, uint64_t *run);

#endif
