// Lets a scalar field stand for its element in arithmetic, and a float for its bits.
#pragma once

#include <cstdint>
#include <tilecheck/inline.h>
#include <type_traits>

namespace tilecheck::numbers
{

// What an operand stands for: a scalar field its element, and all else itself.
template <class T_, class = void> struct meaning {
    using type = T_;
};
template <class T_> struct meaning<T_, std::void_t<typename T_::tc_element>> {
    using type = typename T_::tc_element;
};
template <class T_> using meant = std::remove_cv_t<typename meaning<T_>::type>;
template <class T_> constexpr bool is_field = !std::is_same_v<meant<T_>, std::remove_cv_t<T_>>;

template <class T_> TC_ALWAYS_INLINE constexpr const auto &value_of(const T_ &operand)
{
    if constexpr (is_field<T_>)
        return *operand;
    else
        return operand;
}

TC_ALWAYS_INLINE constexpr uint32_t bits_of(float value)
{
    return __builtin_bit_cast(uint32_t, value);
}

TC_ALWAYS_INLINE constexpr float float_of(uint64_t bits)
{
    return __builtin_bit_cast(float, static_cast<uint32_t>(bits));
}

} // namespace tilecheck::numbers
