/* Treats one element as a number, for specs, messages and tolerances. `metadata` matters for
 * quarter. */
#ifndef TC_NUMERIC_ELEMENT_H
#define TC_NUMERIC_ELEMENT_H

#include "engine/numeric/type.h"

bool tc_element_is_nan(tc_type type, uint64_t bits);
uint64_t tc_element_nan(tc_type type); /* the NaN that the model generates; floating types only */
/* Replaces every NaN of a packed array by tc_element_nan, so that NaNs hash and compare alike. */
void tc_elements_unify_nans(tc_type type, void *array, size_t n_elems);

/* Exact but for 64-bit integers above 2^53. */
double tc_element_to_double(tc_type type, uint8_t metadata, uint64_t bits);
/* Rounds to nearest even for floating types. False if the type cannot hold the value: it
 * overflows, or an integer type is given a fraction, NaN or infinity. */
bool tc_element_from_double(tc_type type, uint8_t metadata, double value, uint64_t *bits);

/* The element in the low bits, widened to 64: with its sign if the type is a signed integer. */
uint64_t tc_element_extend(tc_type type, uint64_t bits);

/* The ends of a type's finite range. */
uint64_t tc_element_lowest(tc_type type);
uint64_t tc_element_highest(tc_type type);
/* Numbers a type's values in ascending order, without gaps; both zeros have one rank. */
uint64_t tc_element_rank(tc_type type, uint64_t bits);
uint64_t tc_element_at_rank(tc_type type, uint64_t rank);

/* Steps between two values: ULPs, or the difference of integers. UINT64_MAX if just one is NaN. */
uint64_t tc_element_distance(tc_type type, uint64_t a, uint64_t b);

typedef struct {
    uint64_t count, max_distance;
} tc_element_differences;
/* Of two packed arrays, of fewer than 2^32 elements. Unless `by_bits`, one NaN equals another. */
tc_element_differences tc_elements_compare(tc_type type, const void *a, const void *b,
                                           size_t n_elems, bool by_bits);

typedef struct {
    char text[64];
} tc_element_text;
/* "1.5", "65504", "nan", "inf", "-0". A fraction is the shortest decimal that reads back as the
 * same float, so that a quarter's 1.75 is not shown as 1.8. */
tc_element_text tc_element_value(tc_type type, uint8_t metadata, uint64_t bits);
/* "1.5 (0x3e00)" */
tc_element_text tc_element_describe(tc_type type, uint8_t metadata, uint64_t bits);

#endif
