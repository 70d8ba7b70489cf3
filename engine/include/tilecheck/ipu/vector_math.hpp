// The functions of <ipu_vector_math>, for half, half2, half4, float, float2 and float4. Each uses
// the widest instruction that there is for it, or else the float function of <math.h> on each lane.
#pragma once

#include <cmath>
#include <cstdint>
#include <poplar/TileConstants.hpp>
#include <tilecheck/ipu/wrappers.h>

// A function's operands are x, y and z, or the first one or two of them. TC_EACH_<n>(F, ...) is the
// list of F(operand, ...).
#define TC_EACH_1(F, ...) F(tc_x, __VA_ARGS__)
#define TC_EACH_2(F, ...) TC_EACH_1(F, __VA_ARGS__), F(tc_y, __VA_ARGS__)
#define TC_EACH_3(F, ...) TC_EACH_2(F, __VA_ARGS__), F(tc_z, __VA_ARGS__)
#define TC_DECLARED(operand, Type) Type operand
#define TC_CAST(operand, Type) static_cast<Type>(operand)
#define TC_LANE(operand, index) operand[index]
#define TC_PAIR(operand, first) __builtin_shufflevector(operand, operand, first, first + 1)
#define TC_TWICE(operand, Type) (Type{operand, operand})

#define TC_DEFINE(Type, name, n, ...)                   \
    TC_INLINE Type name(TC_EACH_##n(TC_DECLARED, Type)) \
    {                                                   \
        return __VA_ARGS__;                             \
    }

// The ways to make a function for one type from the same function for another.
#define TC_BY_LANES(Type, name, n) \
    TC_DEFINE(Type, name, n, Type{name(TC_EACH_##n(TC_LANE, 0)), name(TC_EACH_##n(TC_LANE, 1))})
#define TC_BY_PAIRS(Type, name, n)                                   \
    TC_DEFINE(Type, name, n,                                         \
              __builtin_shufflevector(name(TC_EACH_##n(TC_PAIR, 0)), \
                                      name(TC_EACH_##n(TC_PAIR, 2)), 0, 1, 2, 3))
#define TC_HALF_BY_FLOAT(name, n) TC_DEFINE(half, name, n, half(name(TC_EACH_##n(TC_CAST, float))))
#define TC_HALF_BY_HALF2(name, n) TC_DEFINE(half, name, n, name(TC_EACH_##n(TC_TWICE, half2))[0])

#define TC_WIDER(name, n)        \
    TC_BY_LANES(float2, name, n) \
    TC_BY_PAIRS(float4, name, n) \
    TC_BY_PAIRS(half4, name, n)
#define TC_ALL_BY_FLOAT(name, n) \
    TC_HALF_BY_FLOAT(name, n)    \
    TC_BY_LANES(half2, name, n)  \
    TC_WIDER(name, n)

// The kinds of function.
#define TC_LIBRARY(name, n)                                           \
    TC_DEFINE(float, name, n, ::name##f(TC_EACH_##n(TC_CAST, float))) \
    TC_ALL_BY_FLOAT(name, n)
#define TC_FLOAT_INSTRUCTION(name, op) \
    TC_IPU_R_R(name, op, float, float) \
    TC_ALL_BY_FLOAT(name, 1)
#define TC_ROUNDING(name, mode)                                                       \
    TC_IPU_GIVING(float, name(float tc_x), "f32int %0, %1, %2", "r"(tc_x), "i"(mode)) \
    TC_ALL_BY_FLOAT(name, 1)
#define TC_TRANSCENDENTAL(name, op)            \
    TC_IPU_R_R(name, "f32" op, float, float)   \
    TC_IPU_R_R(name, "f16v2" op, half2, half2) \
    TC_HALF_BY_HALF2(name, 1)                  \
    TC_WIDER(name, 1)
#define TC_EXTREME(name, op)                              \
    TC_IPU_R_RR(name, "f32" op, float, float, float)      \
    TC_IPU_R_RR(name, "f32v2" op, float2, float2, float2) \
    TC_IPU_R_RR(name, "f16v2" op, half2, half2, half2)    \
    TC_IPU_R_RR(name, "f16v4" op, half4, half4, half4)    \
    TC_HALF_BY_HALF2(name, 2)                             \
    TC_BY_PAIRS(float4, name, 2)

// Only sign bits change, so a NaN keeps its other bits and no flag is raised.
#define TC_BITS(Bits, operand) __builtin_bit_cast(Bits, operand)
#define TC_SIGNS(Type, Bits, magnitude)                                                       \
    TC_DEFINE(Type, fabs, 1, __builtin_bit_cast(Type, Bits(TC_BITS(Bits, tc_x) & magnitude))) \
    TC_DEFINE(Type, copysign, 2,                                                              \
              __builtin_bit_cast(Type, Bits((TC_BITS(Bits, tc_x) & magnitude) |               \
                                            (TC_BITS(Bits, tc_y) & ~magnitude))))

namespace ipu
{

TC_TRANSCENDENTAL(exp, "exp")
TC_TRANSCENDENTAL(exp2, "exp2")
TC_TRANSCENDENTAL(log, "ln")
TC_TRANSCENDENTAL(log2, "log2")
TC_TRANSCENDENTAL(sigmoid, "sigm")
TC_TRANSCENDENTAL(tanh, "tanh")
TC_FLOAT_INSTRUCTION(sqrt, "f32sqrt")
TC_FLOAT_INSTRUCTION(rsqrt, "f32oorx")
TC_EXTREME(fmax, "max")
TC_EXTREME(fmin, "min")
TC_ROUNDING(ceil, TFPU_ROUND_POSINF)
TC_ROUNDING(floor, TFPU_ROUND_NEGINF)
TC_ROUNDING(trunc, TFPU_ROUND_ZERO)
TC_ROUNDING(round, TFPU_ROUND_AWAY)
TC_ROUNDING(rint, TFPU_ROUND_EVEN)
TC_ROUNDING(nearbyint, TFPU_ROUND_EVEN)

TC_SIGNS(half, uint16_t, 0x7fff)
TC_SIGNS(half2, unsigned, 0x7fff7fffu)
TC_SIGNS(half4, uint2, 0x7fff7fffu)
TC_SIGNS(float, unsigned, 0x7fffffffu)
TC_SIGNS(float2, uint2, 0x7fffffffu)
TC_SIGNS(float4, uint4, 0x7fffffffu)

TC_LIBRARY(acos, 1)
TC_LIBRARY(acosh, 1)
TC_LIBRARY(asin, 1)
TC_LIBRARY(asinh, 1)
TC_LIBRARY(atan, 1)
TC_LIBRARY(atanh, 1)
TC_LIBRARY(cbrt, 1)
TC_LIBRARY(cos, 1)
TC_LIBRARY(cosh, 1)
TC_LIBRARY(erf, 1)
TC_LIBRARY(erfc, 1)
TC_LIBRARY(expm1, 1)
TC_LIBRARY(lgamma, 1)
TC_LIBRARY(log10, 1)
TC_LIBRARY(log1p, 1)
TC_LIBRARY(sin, 1)
TC_LIBRARY(sinh, 1)
TC_LIBRARY(tan, 1)
TC_LIBRARY(tgamma, 1)
TC_LIBRARY(atan2, 2)
TC_LIBRARY(fdim, 2)
TC_LIBRARY(fmod, 2)
TC_LIBRARY(hypot, 2)
TC_LIBRARY(pow, 2)
TC_LIBRARY(remainder, 2)
TC_LIBRARY(fma, 3)

} // namespace ipu
