// Vectors of half for the portable path, where half is a class and so cannot be a native lane.
#pragma once

#include <poplar/HalfFloat.hpp>

namespace tilecheck
{

template <unsigned N_> struct alignas(N_ < 4 ? 2 * N_ : 8) halves {
    half lane[N_];

    TC_ALWAYS_INLINE constexpr half &operator[](unsigned index)
    {
        return lane[index];
    }
    TC_ALWAYS_INLINE constexpr const half &operator[](unsigned index) const
    {
        return lane[index];
    }
    TC_ALWAYS_INLINE halves operator-() const
    {
        halves negated;
        for (unsigned i = 0; i < N_; i++)
            negated[i] = -lane[i];
        return negated;
    }

#define TC_LANE_BY_LANE(op)                                        \
    TC_ALWAYS_INLINE halves operator op(const halves &other) const \
    {                                                              \
        halves result;                                             \
        for (unsigned i = 0; i < N_; i++)                          \
            result[i] = lane[i] op other[i];                       \
        return result;                                             \
    }                                                              \
    TC_ALWAYS_INLINE halves &operator op##=(const halves &other)   \
    {                                                              \
        return *this = *this op other;                             \
    }
    TC_LANE_BY_LANE(+)
    TC_LANE_BY_LANE(-)
    TC_LANE_BY_LANE(*)
    TC_LANE_BY_LANE(/)
#undef TC_LANE_BY_LANE
};

} // namespace tilecheck

using half2 = tilecheck::halves<2>;
using half4 = tilecheck::halves<4>;
using half8 = tilecheck::halves<8>;
