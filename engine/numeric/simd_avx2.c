/* Compiles the conversion loops for AVX2. */
#include "engine/numeric/simd.h"

#ifdef __x86_64__
#define TC_SIMD_TARGET "avx2,f16c"
#define TC_SIMD_ENTRY tc_simd_convert_avx2
#include "engine/numeric/simd_loops.h"
#endif
