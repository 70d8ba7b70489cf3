// half, in software. It converts as the model does, so the case's `nanoo` and `traps` apply.
#pragma once

#include <cstdint>
#include <cstring> // vertex sources count on the vendor's header to bring it in
#include <tilecheck/half_limits.hpp>
#include <tilecheck/kernel.h>
#include <tilecheck/operands.hpp>
#include <type_traits>

namespace poplar
{
class IeeeHalf;
}

namespace tilecheck::numbers
{

template <class T_> constexpr bool is_half = std::is_same_v<meant<T_>, poplar::IeeeHalf>;
template <class T_>
constexpr bool is_plain = std::is_arithmetic_v<meant<T_>> ||
                          (std::is_enum_v<meant<T_>> && std::is_convertible_v<meant<T_>, int>);
template <class A_, class B_>
using if_either_is_half = std::enable_if_t<(is_half<A_> && (is_half<B_> || is_plain<B_>)) ||
                                           (is_plain<A_> && is_half<B_>)>;

template <class T_> TC_ALWAYS_INLINE constexpr auto widened(const T_ &operand)
{
    if constexpr (is_half<T_>)
        return static_cast<float>(numbers::value_of(operand));
    else
        return numbers::value_of(operand);
}

// The model cannot be called from a constant expression. These two serve there, for values that
// no floating-point mode affects.
constexpr uint16_t round_constant(float value)
{
    const uint32_t sign = bits_of(value) >> 16 & 0x8000;
    double units = (sign ? -value : value) * 0x1p24;
    uint32_t exponent = 0;
    for (; units >= 2048; units /= 2)
        exponent++;
    const uint32_t whole = static_cast<uint32_t>(units);
    const bool rounds_up = units - whole > 0.5 || (units - whole == 0.5 && whole % 2);
    return static_cast<uint16_t>(sign | ((exponent << 10) + whole + rounds_up));
}

constexpr float widen_constant(uint16_t bits)
{
    const uint32_t exponent = bits >> 10 & 31, fraction = bits & 1023;
    const float size =
        exponent ? (1024 + fraction) * 0x1p-25f * (1u << exponent) : fraction * 0x1p-24f;
    return bits & 0x8000 ? -size : size;
}

TC_ALWAYS_INLINE constexpr uint16_t round_to_half(float value)
{
    if (__builtin_is_constant_evaluated() && value > -65520 && value < 65520)
        return round_constant(value);
    return static_cast<uint16_t>(tc_convert_value(bits_of(value), {TC_FLOAT, TC_HALF, 0, 0}));
}

} // namespace tilecheck::numbers

namespace poplar
{

class IeeeHalf
{
    template <class T_> static constexpr bool is_plain = tilecheck::numbers::is_plain<T_>;
    template <class T_> static constexpr bool is_field = tilecheck::numbers::is_field<T_>;
    struct raw {
    };
    TC_ALWAYS_INLINE constexpr IeeeHalf(raw, uint16_t bits) : bits_(bits)
    {
    }
    uint16_t bits_;

  public:
    IeeeHalf() = default;

    template <class T_, std::enable_if_t<is_plain<T_> && !is_field<T_>, int> = 0>
    TC_ALWAYS_INLINE constexpr IeeeHalf(T_ value)
        : bits_(tilecheck::numbers::round_to_half(static_cast<float>(value)))
    {
    }

    // Were it implicit, Input<float> would suit both of a function's float and half overloads.
    template <class T_, std::enable_if_t<is_plain<T_> && is_field<T_>, int> = 0>
    TC_ALWAYS_INLINE explicit IeeeHalf(const T_ &field) : IeeeHalf(*field)
    {
    }

    template <class T_, std::enable_if_t<is_plain<T_> && is_field<T_>, int> = 0>
    TC_ALWAYS_INLINE IeeeHalf &operator=(const T_ &field)
    {
        return *this = IeeeHalf(*field);
    }

    TC_ALWAYS_INLINE constexpr operator float() const
    {
        if (__builtin_is_constant_evaluated() && (bits_ & 0x7c00) != 0x7c00)
            return tilecheck::numbers::widen_constant(bits_);
        return tilecheck::numbers::float_of(tc_convert_value(bits_, {TC_HALF, TC_FLOAT, 0, 0}));
    }

    TC_ALWAYS_INLINE static constexpr IeeeHalf fromBits(uint16_t bits)
    {
        return {raw{}, bits};
    }
    TC_ALWAYS_INLINE constexpr uint16_t bit16() const
    {
        return bits_;
    }
    TC_ALWAYS_INLINE constexpr bool isZero() const
    {
        return (bits_ & 0x7fff) == 0;
    }

    TC_ALWAYS_INLINE constexpr IeeeHalf operator+() const
    {
        return fromBits(bits_);
    }
    TC_ALWAYS_INLINE constexpr IeeeHalf operator-() const
    {
        return fromBits(bits_ ^ 0x8000);
    }

#define TC_STEP(op, step)                      \
    TC_ALWAYS_INLINE IeeeHalf &operator op()   \
    {                                          \
        return *this = float(*this) + step;    \
    }                                          \
    TC_ALWAYS_INLINE IeeeHalf operator op(int) \
    {                                          \
        const IeeeHalf before = *this;         \
        op *this;                              \
        return before;                         \
    }
    TC_STEP(++, 1)
    TC_STEP(--, -1)
#undef TC_STEP
};

// Two halves give a half: float is wide enough that rounding twice changes nothing. A half and
// another number are worked as float and that number would be.
#define TC_ARITHMETIC(op)                                                                     \
    template <class A_, class B_, class = tilecheck::numbers::if_either_is_half<A_, B_>>      \
    TC_ALWAYS_INLINE constexpr auto operator op(const A_ &a, const B_ &b)                     \
    {                                                                                         \
        const auto result = tilecheck::numbers::widened(a) op tilecheck::numbers::widened(b); \
        if constexpr (tilecheck::numbers::is_half<A_> && tilecheck::numbers::is_half<B_>)     \
            return IeeeHalf(result);                                                          \
        else                                                                                  \
            return result;                                                                    \
    }                                                                                         \
    template <class A_, class B_, class = tilecheck::numbers::if_either_is_half<A_, B_>,      \
              class = std::enable_if_t<!tilecheck::numbers::is_field<A_>>>                    \
    TC_ALWAYS_INLINE constexpr A_ &operator op##=(A_ &a, const B_ &b)                         \
    {                                                                                         \
        return a = static_cast<std::remove_cv_t<A_>>(a op b);                                 \
    }
TC_ARITHMETIC(+)
TC_ARITHMETIC(-)
TC_ARITHMETIC(*)
TC_ARITHMETIC(/)
#undef TC_ARITHMETIC

#define TC_COMPARISON(op)                                                                \
    template <class A_, class B_, class = tilecheck::numbers::if_either_is_half<A_, B_>> \
    TC_ALWAYS_INLINE constexpr bool operator op(const A_ &a, const B_ &b)                \
    {                                                                                    \
        return tilecheck::numbers::widened(a) op tilecheck::numbers::widened(b);         \
    }
TC_COMPARISON(==)
TC_COMPARISON(!=)
TC_COMPARISON(<)
TC_COMPARISON(<=)
TC_COMPARISON(>)
TC_COMPARISON(>=)
#undef TC_COMPARISON

template <class T_, class = std::enable_if_t<tilecheck::numbers::is_half<T_> &&
                                             tilecheck::numbers::is_field<T_>>>
TC_ALWAYS_INLINE IeeeHalf operator-(const T_ &field)
{
    return -*field;
}

} // namespace poplar

template <>
class std::numeric_limits<poplar::IeeeHalf> : public tilecheck::half_limits<poplar::IeeeHalf>
{
};
