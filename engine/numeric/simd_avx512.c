/* Compiles the conversion loops for AVX-512. */
#include "engine/numeric/simd.h"

#ifdef __x86_64__
#define TC_SIMD_TARGET "avx512bw,avx512dq,avx512vl,f16c"
#define TC_SIMD_ENTRY tc_simd_convert_avx512
#include "engine/numeric/simd_loops.h"
#endif
