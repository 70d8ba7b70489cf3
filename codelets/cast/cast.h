/* Declares what the files of the cast family share. The kernel uses none of it. */
#ifndef TC_CODELETS_CAST_H
#define TC_CODELETS_CAST_H

#include "engine/ipu/program.h"

typedef enum { TC_CAST_1D_SINGLE_WORKER, TC_CAST_1D, TC_CAST_2D } tc_cast_vertex;

/* Casts a packed array on the host. Returns the set of open choices that the results rest on. */
uint32_t tc_cast_reference(void *dst, const void *src, size_t n_elems, tc_conversion how,
                           tc_fp_mode mode);

/* For a cast to half or quarter: the results that stochastic rounding may give in place of the
 * reference's. Each is the exact value's other neighbour, or the value itself if it fits. */
void tc_cast_farther_neighbours(void *dst, const void *src, size_t n_elems, tc_conversion how,
                                tc_fp_mode mode);

static inline bool tc_cast_is_char(tc_type type)
{
    return type == TC_CHAR || type == TC_SCHAR || type == TC_UCHAR;
}

/* Where the hardware's behaviour is not documented, and the model had to choose. */
typedef enum {
    TC_CAST_HALF_INFINITY,
    TC_CAST_OUT_OF_RANGE,
    TC_CAST_OVERFLOW,
    TC_CAST_WIDE_BOOL,
    TC_CAST_NAN_TO_BOOL,
    TC_CAST_QUARTER_NAN,
    TC_CAST_QUARTER_TO_HALF,
    TC_CAST_FAR_SCALE,
    TC_CAST_LOWEST_SCALE,
    TC_CAST_NO_ELEMENTS,
    TC_CAST_CHOICE_COUNT
} tc_cast_choice;
#define TC_CAST_CHOICE(choice) (UINT32_C(1) << (choice))

/* The choices that casting these source values rests on. */
uint32_t tc_cast_choices_of_values(const float *values, size_t n_values, tc_conversion how,
                                   tc_fp_mode mode);
/* The choices that the conversion rests on whatever its values. */
uint32_t tc_cast_choices_of_scales(tc_conversion how, tc_fp_mode mode);
void tc_cast_note_choices(uint32_t choices, tc_findings *findings);

/* Source bit patterns at the edges of the source type and of the destination type, the most
 * telling first. Returns how many. */
enum { TC_CAST_EDGES_MAX = 256 };
size_t tc_cast_edges(tc_conversion how, uint64_t edges[TC_CAST_EDGES_MAX]);

/* Upstream's estimate: tile cycles for Cast1D, and worker cycles for the others. */
uint64_t tc_cast_cycles(tc_cast_vertex vertex, tc_conversion how, const uint64_t *row_lengths,
                        size_t n_rows, uint32_t n_workers);

#endif
