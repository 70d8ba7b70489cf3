/* These are the model's conversions between element types. They neither read nor change the host's
 * floating-point flags, which belong to the running kernel. */
#ifndef TC_NUMERIC_CONVERT_H
#define TC_NUMERIC_CONVERT_H

#include "engine/numeric/type.h"

/* The flags that can trap. */
enum { TC_FP_INVALID = 1, TC_FP_DIVIDE_BY_ZERO = 2, TC_FP_OVERFLOW = 4 };

typedef struct {
    bool nanoo;             /* NaN on overflow; otherwise half and quarter saturate */
    bool quarter_via_half;  /* the route of a device with FP8 instructions */
    bool is_of_release_1_1; /* gives the values of tilecheck 1.1, to explain its golden lines */
} tc_fp_mode;

/* Whether the source first becomes a half, which then rounds to the nearest integer. */
static inline bool tc_convert_goes_via_half(tc_conversion how, tc_fp_mode mode)
{
    return mode.quarter_via_half && how.from == TC_QUARTER && how.to != TC_BOOL &&
           tc_type_size(how.to) == 1;
}

/* Whether a kernel may ask for it, and what it is told otherwise. */
static inline bool tc_convert_is_offered(tc_conversion how)
{
    return how.from < TC_TYPE_COUNT && how.to < TC_TYPE_COUNT && tc_type_size(how.from) < 8;
}
#define TC_CONVERT_REFUSAL "a conversion needs two element types, and a source of at most 32 bits"

/* Each ORs what it raises into *flags. Any two types convert. */
uint64_t tc_convert_bits(uint64_t bits, tc_conversion how, tc_fp_mode mode, uint32_t *flags);
/* Packed arrays of any alignment. Equal to tc_convert_bits on each element, flags included. */
void tc_convert_array(void *dst, const void *src, size_t n_elems, tc_conversion how,
                      tc_fp_mode mode, uint32_t *flags);

#endif
