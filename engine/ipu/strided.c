/* Index arithmetic on shapes and strides. */
#include "engine/ipu/strided.h"

tc_strided tc_strided_whole(uint32_t rank, const uint64_t *shape)
{
    tc_strided view = {.rank = rank};
    uint64_t stride = 1;
    for (uint32_t dim = rank; dim-- > 0; stride *= shape[dim]) {
        view.shape[dim] = shape[dim];
        view.strides[dim] = stride;
    }
    return view;
}

tc_strided tc_strided_slice(tc_strided view, uint32_t dim, uint64_t begin, uint64_t end)
{
    view.first += begin * view.strides[dim];
    view.shape[dim] = end - begin;
    return view;
}

tc_strided tc_strided_permute(tc_strided view, const uint32_t *order)
{
    tc_strided permuted = view;
    for (uint32_t dim = 0; dim < view.rank; dim++) {
        permuted.shape[dim] = view.shape[order[dim]];
        permuted.strides[dim] = view.strides[order[dim]];
    }
    return permuted;
}

tc_strided tc_strided_flatten(tc_strided view)
{
    tc_strided flat = {.first = view.first};
    for (uint32_t dim = 0; dim < view.rank; dim++) {
        const uint64_t extent = view.shape[dim], stride = view.strides[dim];
        if (extent == 1)
            continue;
        if (flat.rank == 0 || flat.strides[flat.rank - 1] != extent * stride)
            flat.shape[flat.rank++] = 1;
        flat.shape[flat.rank - 1] *= extent;
        flat.strides[flat.rank - 1] = stride;
    }
    return flat;
}

uint64_t tc_strided_count(const tc_strided *view)
{
    uint64_t n_elems = 1;
    for (uint32_t dim = 0; dim < view->rank; dim++)
        n_elems *= view->shape[dim];
    return n_elems;
}

uint64_t tc_strided_locate(const tc_strided *view, uint64_t index, uint64_t *run)
{
    uint64_t located = view->first;
    *run = 1;
    for (uint32_t dim = view->rank; dim-- > 0;) {
        const uint64_t extent = view->shape[dim];
        const uint64_t outer = dim ? index / extent : 0, position = index - outer * extent;
        if (dim == view->rank - 1 && view->strides[dim] == 1)
            *run = extent - position;
        located += position * view->strides[dim];
        index = outer;
    }
    return located;
}
