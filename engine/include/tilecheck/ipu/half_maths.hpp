// Lets the functions of <cmath> take a half, which they widen to float, as on the portable path.
// Without this, the compiler could not choose between float and double.
#pragma once

#include <cmath>
#include <type_traits>

#define TC_TAKING_HALF(name)                                                                      \
    namespace std                                                                                 \
    {                                                                                             \
    template <class... A_,                                                                        \
              enable_if_t<(is_same_v<A_, half> || ...) && ((sizeof(A_) <= sizeof(float)) && ...), \
                          int> = 0>                                                               \
    auto name(A_... tc_operands) -> decltype(std::name(static_cast<float>(tc_operands)...))       \
    {                                                                                             \
        return std::name(static_cast<float>(tc_operands)...);                                     \
    }                                                                                             \
    }                                                                                             \
    using std::name;

TC_TAKING_HALF(abs)
TC_TAKING_HALF(acos)
TC_TAKING_HALF(acosh)
TC_TAKING_HALF(asin)
TC_TAKING_HALF(asinh)
TC_TAKING_HALF(atan)
TC_TAKING_HALF(atan2)
TC_TAKING_HALF(atanh)
TC_TAKING_HALF(cbrt)
TC_TAKING_HALF(ceil)
TC_TAKING_HALF(copysign)
TC_TAKING_HALF(cos)
TC_TAKING_HALF(cosh)
TC_TAKING_HALF(erf)
TC_TAKING_HALF(erfc)
TC_TAKING_HALF(exp)
TC_TAKING_HALF(exp2)
TC_TAKING_HALF(expm1)
TC_TAKING_HALF(fabs)
TC_TAKING_HALF(fdim)
TC_TAKING_HALF(floor)
TC_TAKING_HALF(fma)
TC_TAKING_HALF(fmax)
TC_TAKING_HALF(fmin)
TC_TAKING_HALF(fmod)
TC_TAKING_HALF(hypot)
TC_TAKING_HALF(isfinite)
TC_TAKING_HALF(isinf)
TC_TAKING_HALF(isnan)
TC_TAKING_HALF(log)
TC_TAKING_HALF(log10)
TC_TAKING_HALF(log1p)
TC_TAKING_HALF(log2)
TC_TAKING_HALF(nearbyint)
TC_TAKING_HALF(pow)
TC_TAKING_HALF(remainder)
TC_TAKING_HALF(rint)
TC_TAKING_HALF(round)
TC_TAKING_HALF(signbit)
TC_TAKING_HALF(sin)
TC_TAKING_HALF(sinh)
TC_TAKING_HALF(sqrt)
TC_TAKING_HALF(tan)
TC_TAKING_HALF(tanh)
TC_TAKING_HALF(trunc)
#undef TC_TAKING_HALF
