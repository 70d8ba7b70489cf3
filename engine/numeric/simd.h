/* tc_convert_array can use several instruction sets, which all give the same bits and flags. */
#ifndef TC_NUMERIC_SIMD_H
#define TC_NUMERIC_SIMD_H

#include "engine/numeric/convert.h"
#include "engine/support/error.h"

typedef enum { TC_SIMD_SCALAR, TC_SIMD_AVX2, TC_SIMD_AVX512, TC_SIMD_COUNT } tc_simd_path;
extern const char *const tc_simd_names[TC_SIMD_COUNT];

bool tc_simd_is_available(tc_simd_path path);

/* Makes the process use the path that TILECHECK_SIMD names, if it is set. False if it names none,
 * or one that this processor lacks. Until then, the widest available path is used. */
bool tc_simd_select(tc_error *err);
/* The name of the path in use. */
const char *tc_simd_name(void);

/* tc_convert_array on a given path, which must be available. */
void tc_simd_convert(tc_simd_path path, void *dst, const void *src, size_t n_elems,
                     tc_conversion how, tc_fp_mode mode, uint32_t *flags);

/* simd_loops.h, compiled for each instruction set. They take the defined pairs, in arrays that do
 * not overlap, and return the flags raised. */
uint32_t tc_simd_convert_avx2(void *dst, const void *src, size_t n_elems, tc_conversion how,
                              tc_fp_mode mode);
uint32_t tc_simd_convert_avx512(void *dst, const void *src, size_t n_elems, tc_conversion how,
                                tc_fp_mode mode);
/* For both of them: converts all but the last few elements and returns how many, or returns 0. */
size_t tc_simd_shortcut(void *dst, const void *src, size_t n_elems, tc_conversion how, bool nanoo,
                        uint32_t *flags);

#endif
