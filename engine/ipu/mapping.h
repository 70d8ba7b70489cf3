/* Which tile holds each element of a tensor, by the rules of poplibs' createSliceableTensor and
 * mapTensorLinearly. A mapping cuts the tensor into parts, one a tile. Each part is a contiguous
 * block of [n_rows][its columns]. A mapping is a formula, and takes no memory an element. */
#ifndef TC_IPU_MAPPING_H
#define TC_IPU_MAPPING_H

#include "engine/ipu/strided.h"

/* The dimensions to be sliced, all different, and how many positions a slice takes of each. */
typedef struct {
    uint32_t n_dims;
    uint32_t dims[TC_RANK_MAX];
    uint64_t sizes[TC_RANK_MAX];
} tc_slice_window;

typedef struct {
    uint32_t rank;
    uint64_t shape[TC_RANK_MAX];
    uint32_t n_tiles, first_tile, n_parts;
    uint64_t n_rows, n_columns; /* a linear mapping has one row */

    /* Sliceable: rows are the positions of the sliced dimensions, columns those of the others. */
    uint32_t n_sliced;               /* 0: linear */
    uint32_t order[TC_RANK_MAX];     /* the sliced dimensions, outermost first, then the others */
    uint64_t part_columns;           /* of every part but the last */
    tc_strided to_tensor, to_matrix; /* between the tensor and [n_rows][n_columns] */

    uint64_t grain; /* linear: parts begin at multiples of this */
} tc_mapping;

/* Even shares of whole vectors, at least 128 bytes a tile, from tile `first_tile` on. */
tc_mapping tc_mapping_linear(uint32_t rank, const uint64_t *shape, tc_type type, uint32_t n_tiles,
                             uint32_t first_tile);
/* Each tile holds some columns at all slice positions, so slicing needs no exchange of data.
 * Without sliced dimensions or elements, the mapping is linear. */
tc_mapping tc_mapping_sliceable(uint32_t rank, const uint64_t *shape, tc_type type,
                                const tc_slice_window *window, uint64_t min_grain,
                                uint32_t n_tiles);
/* The tile on which tc_mapping_sliceable starts: a hash of its arguments spreads tensors out. */
uint32_t tc_mapping_first_tile(uint32_t rank, const uint64_t *shape, const tc_slice_window *window,
                               uint32_t n_tiles);
/* The same columns on the same tiles, for a tensor with another extent in sliced dimension `dim`.
 */
tc_mapping tc_mapping_resize(tc_mapping mapping, uint32_t dim, uint64_t extent);

uint32_t tc_mapping_tile(const tc_mapping *mapping, uint32_t part);
uint64_t tc_mapping_columns(const tc_mapping *mapping, uint32_t part);

/* An element of a part, and how many from there on (at least 1) are consecutive both in the part
 * and in the tensor. */
typedef struct {
    uint32_t part;
    uint64_t offset, run;
} tc_mapped;

/* Where the tensor's element `index` lies, and the reverse. */
tc_mapped tc_mapping_find(const tc_mapping *mapping, uint64_t index);
uint64_t tc_mapping_locate(const tc_mapping *mapping, uint32_t part, uint64_t offset,
                           uint64_t *run);

/* The var regions of a view of the tensor: its maximal runs of consecutive elements of one
 * variable. The parts form one variable, but for a sliceable mapping's shorter last part. */
uint64_t tc_mapping_count_regions(const tc_mapping *mapping, tc_strided view);

#endif
