// The members of std::numeric_limits<half>, with the SDK's values.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

namespace tilecheck
{

template <class Half> class half_limits : public std::numeric_limits<float>
{
    static constexpr Half from_bits(uint16_t bits)
    {
        if constexpr (std::is_class_v<Half>)
            return Half::fromBits(bits);
        else
            return __builtin_bit_cast(Half, bits);
    }

  public:
    // The IPU never makes a half infinity. It compares and widens one, but cannot add to it.
    static constexpr bool has_infinity = false, has_signaling_NaN = false, is_iec559 = false;
    static constexpr int digits = 11, digits10 = 3, max_digits10 = 5;
    static constexpr int min_exponent = -13, min_exponent10 = -4;
    static constexpr int max_exponent = 16, max_exponent10 = 4;
    // Rounding may be stochastic.
    static constexpr std::float_round_style round_style = std::round_indeterminate;

#define TC_LIMIT(name, bits)              \
    static constexpr Half name() noexcept \
    {                                     \
        return from_bits(bits);           \
    }
    TC_LIMIT(min, 0x0000) // not the least normal number, as it is for float
    TC_LIMIT(max, 0x7bff)
    TC_LIMIT(lowest, 0xfbff)
    TC_LIMIT(epsilon, 0x1400)
    TC_LIMIT(round_error, 0x3c00)
    TC_LIMIT(infinity, 0x7c00)
    TC_LIMIT(quiet_NaN, 0x7e00)
    TC_LIMIT(signaling_NaN, 0x7e00)
    TC_LIMIT(denorm_min, 0x0001)
#undef TC_LIMIT
};

} // namespace tilecheck
