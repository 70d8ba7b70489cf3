// What Poplar's field classes have in common. They check nothing themselves: they hand out real
// references, and the access checker sees the loads and stores.
#pragma once

#include <poplar/HalfFloat.hpp>
#include <poplar/QuarterFloat.hpp>
#include <tilecheck/operands.hpp>

#ifdef __IPU__
#include <ipudef.h>
#include <tilecheck/device_storage.hpp>
#else
#include <tilecheck/host_storage.hpp>
#endif

namespace tilecheck::fields
{

// In an input, the element type is const.
template <class T_, class Storage> class view : public Storage
{
  public:
    using value_type = std::remove_cv_t<T_>;
    using metadata_type =
        std::conditional_t<std::is_const_v<T_>, const poplar::MetadataType, poplar::MetadataType>;

    TC_ALWAYS_INLINE metadata_type *getMetadata() const
    {
        return this->tc_metadata();
    }
};

template <class T_, class Storage, bool HasSize> class counted : public view<T_, Storage>
{
  public:
    using size_type = unsigned;

    TC_ALWAYS_INLINE unsigned size() const
    {
        static_assert(HasSize,
                      "on the device, a Vector has size(), empty(), end() and a range-for only "
                      "if its layout is SPAN or SHORT_SPAN; change the layout, or take the "
                      "length from another field");
        return this->tc_count();
    }
    TC_ALWAYS_INLINE bool empty() const
    {
        return size() == 0;
    }
};

template <class T_, class Storage, bool HasSize> class run : public counted<T_, Storage, HasSize>
{
  public:
    using reference = T_ &;
    using const_reference = const T_ &;
    using iterator = T_ *;
    using const_iterator = const T_ *;

    // Addresses have 32 bits on the device, so index 0u - 1 is the element before the first.
    TC_ALWAYS_INLINE T_ &operator[](unsigned index) const
    {
        return static_cast<T_ *>(this->tc_address())[static_cast<int>(index)];
    }
    TC_ALWAYS_INLINE T_ *data() const
    {
        return static_cast<T_ *>(this->tc_address());
    }
    TC_ALWAYS_INLINE T_ *begin() const
    {
        return static_cast<T_ *>(this->tc_address());
    }
    TC_ALWAYS_INLINE T_ *end() const
    {
        return data() + this->size();
    }
    TC_ALWAYS_INLINE const T_ *cbegin() const
    {
        return begin();
    }
    TC_ALWAYS_INLINE const T_ *cend() const
    {
        return end();
    }
};

template <class T_> class element : public view<T_, storage<TC_MEMBER_ONE_PTR, 1, T_>>
{
  public:
    using tc_element = std::remove_cv_t<T_>;

    TC_ALWAYS_INLINE T_ &operator*() const
    {
        return *static_cast<T_ *>(this->tc_address());
    }
    TC_ALWAYS_INLINE T_ *operator->() const
    {
        return static_cast<T_ *>(this->tc_address());
    }
    TC_ALWAYS_INLINE operator T_ &() const
    {
        return **this;
    }

    // From here to a number by way of half would take two conversions, and C++ makes only one.
    template <class Number, class = std::enable_if_t<std::is_same_v<tc_element, half> &&
                                                     std::is_arithmetic_v<Number>>>
    TC_ALWAYS_INLINE explicit operator Number() const
    {
        return static_cast<Number>(**this);
    }
};

#define TC_ASSIGNMENT(op)                                                             \
    template <class Value> TC_ALWAYS_INLINE T_ &operator op(const Value &value) const \
    {                                                                                 \
        return **this op numbers::value_of(value);                                    \
    }

template <class T_> class writable_element : public element<T_>
{
  public:
    writable_element() = default;
    writable_element(const writable_element &) = default;
    TC_ALWAYS_INLINE T_ &operator=(const writable_element &other) const
    {
        return **this = *other;
    }
    TC_ASSIGNMENT(=)
    TC_ASSIGNMENT(+=)
    TC_ASSIGNMENT(-=)
    TC_ASSIGNMENT(*=)
    TC_ASSIGNMENT(/=)
    TC_ASSIGNMENT(%=)
    TC_ASSIGNMENT(&=)
    TC_ASSIGNMENT(|=)
    TC_ASSIGNMENT(^=)
    TC_ASSIGNMENT(<<=)
    TC_ASSIGNMENT(>>=)
};

#undef TC_ASSIGNMENT

// C++ has no built-in operator for a class that converts to the compiler's half.
#ifdef TC_IPU_PATH
template <class T_>
constexpr bool is_half_field = numbers::is_field<T_> &&std::is_same_v<numbers::meant<T_>, half>;
template <class A_, class B_ = void>
using if_half_field = std::enable_if_t<is_half_field<A_> || is_half_field<B_>>;

#define TC_OPERATOR(op)                                          \
    template <class A_, class B_, class = if_half_field<A_, B_>> \
    TC_ALWAYS_INLINE auto operator op(const A_ &a, const B_ &b)  \
    {                                                            \
        return numbers::value_of(a) op numbers::value_of(b);     \
    }
#define TC_ARITHMETIC(op)                                       \
    TC_OPERATOR(op)                                             \
    template <class A_, class B_, class = if_half_field<B_>,    \
              class = std::enable_if_t<!numbers::is_field<A_>>> \
    TC_ALWAYS_INLINE A_ &operator op##=(A_ &a, const B_ &b)     \
    {                                                           \
        return a = a op * b;                                    \
    }
TC_ARITHMETIC(+)
TC_ARITHMETIC(-)
TC_ARITHMETIC(*)
TC_ARITHMETIC(/)
TC_OPERATOR(==)
TC_OPERATOR(!=)
TC_OPERATOR(<)
TC_OPERATOR(<=)
TC_OPERATOR(>)
TC_OPERATOR(>=)
#undef TC_ARITHMETIC
#undef TC_OPERATOR

template <class T_, class = if_half_field<T_>> TC_ALWAYS_INLINE half operator-(const T_ &field)
{
    return -*field;
}
#endif

// The bases of Vector and of a VectorList's fields. device_rows.hpp has the device's.
#ifndef __IPU__
template <class T_, class Storage, bool HasSize> using vector = run<T_, Storage, HasSize>;
template <class Row, class Storage, unsigned MinAlign, class T_>
using list = run<Row, Storage, true>;
#endif

} // namespace tilecheck::fields
