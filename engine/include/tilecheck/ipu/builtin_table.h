/* The builtins that are one instruction and have more than one name. A row is
 *
 *     X(shape, builtin, short name, instruction, types...)
 *
 * where wrappers.h explains the shape and the types. Every row is __builtin_ipu_<builtin>. */
#ifndef TILECHECK_IPU_BUILTIN_TABLE_H
#define TILECHECK_IPU_BUILTIN_TABLE_H

#include <tilecheck/ipu/wrappers.h>

#define TC_IPU_EACH_WIDTH(X, op)                                \
    X(R_RR, f16v2##op, op, "f16v2" #op, half2, half2, half2)    \
    X(R_RR, f16v4##op, op, "f16v4" #op, half4, half4, half4)    \
    X(R_RR, f32v2##op, op, "f32v2" #op, float2, float2, float2) \
    X(R_RR, f32##op, op, "f32" #op, float, float, float)

/* Also __builtin_ipu_<short name> in <ipu_builtins.h>, and ipu::<short name> in <ipu_intrinsics>.
 */
#define TC_IPU_FAMILIES(X)                                           \
    X(R_RR, andc_i32, andc, "andc", int, int, int)                   \
    X(R_RR, andc_f32, andc, "andc", float, float, float)             \
    X(R_RR, andc_v2f32, andc, "andc64", float2, float2, float2)      \
    X(R_RR, f16v2clamp, clamp, "f16v2clamp", half2, half2, half2)    \
    X(R_RR, f16v4clamp, clamp, "f16v4clamp", half4, half4, half2)    \
    X(R_RR, f32v2clamp, clamp, "f32v2clamp", float2, float2, float2) \
    X(R_RR, f32clamp, clamp, "f32clamp", float, float, float2)       \
    X(V_RR, f16v2cmac, cmac, "f16v2cmac", half2)                     \
    X(V_RR, f16v4cmac, cmac, "f16v4cmac", half4)                     \
    X(R_RI, f16v2gina, gina, "f16v2gina", half2, half2)              \
    X(R_RI, f32v2gina, gina, "f32v2gina", float2, float2)            \
    X(R_RR, f16v4rmask, rmask, "f16v4rmask", half4, half4, float)    \
    X(R_RR, f32v2rmask, rmask, "f32v2rmask", float2, float2, float)  \
    X(R_R, f16v2ln, ln, "f16v2ln", half2, half2)                     \
    X(R_R, f16v2sigm, sigm, "f16v2sigm", half2, half2)               \
    X(R_R, f32sigm, sigm, "f32sigm", float, float)                   \
    X(R_R, f16v2sum, sum, "f16v2sum", float, half2)                  \
    X(R_R, f16v4sum, sum, "f16v4sum", float2, half4)                 \
    TC_IPU_EACH_WIDTH(X, absadd)                                     \
    TC_IPU_EACH_WIDTH(X, absmax)                                     \
    TC_IPU_EACH_WIDTH(X, max)                                        \
    TC_IPU_EACH_WIDTH(X, min)                                        \
    TC_IPU_EACH_WIDTH(X, cmpeq)                                      \
    TC_IPU_EACH_WIDTH(X, cmpne)                                      \
    TC_IPU_EACH_WIDTH(X, cmplt)                                      \
    TC_IPU_EACH_WIDTH(X, cmple)                                      \
    TC_IPU_EACH_WIDTH(X, cmpgt)                                      \
    TC_IPU_EACH_WIDTH(X, cmpge)

/* Also __builtin_ipu_<short name> only: in ipu::, it would be a keyword or <ipu_vector_math>'s. */
#define TC_IPU_BUILTIN_FAMILIES(X)                           \
    X(R_RR, and_i32, and, "and", int, int, int)              \
    X(R_RR, and_f32, and, "and", float, float, float)        \
    X(R_RR, and_v2f32, and, "and64", float2, float2, float2) \
    X(R_RR, or_i32, or, "or", int, int, int)                 \
    X(R_RR, or_f32, or, "or", float, float, float)           \
    X(R_RR, or_v2f32, or, "or64", float2, float2, float2)    \
    X(R_R, not_f32, not, "not", float, float)                \
    X(R_R, not_v2f32, not, "not64", float2, float2)          \
    X(CLASS1, f32class, class, "f32class", float)            \
    X(CLASS2, f32v2class, class, "f32v2class", float2)       \
    X(CLASS2, f16v2class, class, "f16v2class", half2)        \
    X(CLASS4, f16v4class, class, "f16v4class", half4)        \
    X(R_R, f16v2exp, exp, "f16v2exp", half2, half2)          \
    X(R_R, f16v2exp2, exp2, "f16v2exp2", half2, half2)       \
    X(R_R, f16v2log2, log2, "f16v2log2", half2, half2)       \
    X(R_R, f16v2tanh, tanh, "f16v2tanh", half2, half2)

/* Also ipu::<short name> only. */
#define TC_IPU_SINGLES(X)                                                    \
    X(R_R, bitrev8, bitrev8, "bitrev8", unsigned, unsigned)                  \
    X(R_R, sort8, sort8, "sort8", unsigned, unsigned)                        \
    X(R_R, swap8, swap8, "swap8", unsigned, unsigned)                        \
    X(R_R, cms, cms, "cms", unsigned, int)                                   \
    X(R_RR, roll8l, roll8l, "roll8l", unsigned, unsigned, unsigned)          \
    X(R_RR, roll8r, roll8r, "roll8r", unsigned, unsigned, unsigned)          \
    X(R_RR, shuf8x8hi, shuf8x8hi, "shuf8x8hi", unsigned, unsigned, unsigned) \
    X(R_RR, shuf8x8lo, shuf8x8lo, "shuf8x8lo", unsigned, unsigned, unsigned) \
    X(R_RR, sort8x8hi, sort8x8hi, "sort8x8hi", unsigned, unsigned, unsigned) \
    X(R_RR, sort8x8lo, sort8x8lo, "sort8x8lo", unsigned, unsigned, unsigned) \
    X(R_RR, roll32, roll32, "roll32", float2, float2, float2)                \
    X(R_RR, sort4x32hi, sort4x32hi, "sort4x32hi", float2, float2, float2)    \
    X(R_RR, sort4x32lo, sort4x32lo, "sort4x32lo", float2, float2, float2)    \
    X(R_R, f16v2maxc, maxc, "f16v2maxc", half, half2)                        \
    X(R_R, f16v4maxc, maxc, "f16v4maxc", half2, half4)                       \
    X(V_RRI, f32v2aop, aop, "f32v2aop", float2)                              \
    X(SWAPPED, f32v2axpy, axpy, "f32v2axpy", float2)                         \
    X(R, f16v2grand, f16v2grand, "f16v2grand", half2)                        \
    X(R, f32v2grand, f32v2grand, "f32v2grand", float2)

#endif
