// What Poplar's field classes have in common. They check nothing themselves: they hand out real
// references, and the access checker sees the loads and stores.
#pragma once

#include <poplar/HalfFloat.hpp>
#include <poplar/QuarterFloat.hpp>
#include <tilecheck/class.h>

namespace tilecheck::fields
{

// In an input, the element type is const.
template <class T_> class view
{
  public:
    using value_type = std::remove_cv_t<T_>;
    using metadata_type =
        std::conditional_t<std::is_const_v<T_>, const poplar::MetadataType, poplar::MetadataType>;

    TC_ALWAYS_INLINE metadata_type *getMetadata() const
    {
        return tc_bound.metadata;
    }

  protected:
    TC_ALWAYS_INLINE T_ *tc_first() const
    {
        return static_cast<T_ *>(tc_bound.data);
    }
    tc_view tc_bound;
};

template <class T_> class run : public view<T_>
{
  public:
    using size_type = unsigned;
    using reference = T_ &;
    using const_reference = const T_ &;
    using iterator = T_ *;
    using const_iterator = const T_ *;

    // Addresses have 32 bits on the device, so index 0u - 1 is the element before the first.
    TC_ALWAYS_INLINE T_ &operator[](unsigned index) const
    {
        return data()[static_cast<int>(index)];
    }
    TC_ALWAYS_INLINE unsigned size() const
    {
        return this->tc_bound.size;
    }
    TC_ALWAYS_INLINE bool empty() const
    {
        return size() == 0;
    }
    TC_ALWAYS_INLINE T_ *data() const
    {
        return this->tc_first();
    }
    TC_ALWAYS_INLINE T_ *begin() const
    {
        return data();
    }
    TC_ALWAYS_INLINE T_ *end() const
    {
        return data() + size();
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

template <class T_> class element : public view<T_>
{
  public:
    using tc_element = std::remove_cv_t<T_>;

    TC_ALWAYS_INLINE T_ &operator*() const
    {
        return *this->tc_first();
    }
    TC_ALWAYS_INLINE T_ *operator->() const
    {
        return this->tc_first();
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

} // namespace tilecheck::fields
