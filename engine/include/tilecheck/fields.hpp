// What Poplar's field classes have in common. They check nothing themselves: they hand out real
// references, and the access checker sees the loads and stores.
#pragma once

#include <poplar/HalfFloat.hpp>
#include <poplar/QuarterFloat.hpp>
#include <tilecheck/class.h>

// The engine defines TC_LAYOUT_BYTES when it measures a class for a device.
#ifdef TC_LAYOUT_BYTES
#include <tilecheck/device_types.hpp>
#define TC_DEVICE_ROOM(layout, align, Element)                                                 \
    tilecheck::fields::room<layout, align, typename tilecheck::fields::data_of<Element>::type> \
        tc_room;
#else
#define TC_DEVICE_ROOM(layout, align, Element)
#endif

namespace tilecheck::fields
{

#ifdef TC_LAYOUT_BYTES
template <class T_, class = void> struct data_of {
    using type = std::remove_cv_t<T_>;
};
template <class T_> struct data_of<T_, std::void_t<typename T_::metadata_type>> {
    using type = typename T_::value_type;
};

constexpr unsigned room_bytes(int layout, unsigned align, bool has_metadata)
{
    constexpr unsigned bytes[][TC_MEMBER_ALIGNS] = TC_LAYOUT_BYTES;
    const unsigned own = bytes[layout][align < 8 ? align / 2 : 3];
    return has_metadata ? (own + 3) / 4 * 4 + 4 : own;
}

template <int Layout, unsigned Align, class Data,
          unsigned Bytes = room_bytes(Layout, Align, std::is_same_v<Data, poplar::quarter>)>
using room = std::conditional_t<Bytes % 4 == 0, uint32_t[(Bytes + 3) / 4], uint16_t[Bytes / 2]>;
#endif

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
#ifdef TC_LAYOUT_BYTES
    static tc_view tc_bound; // TC_DEVICE_ROOM gives each field the room that it has on the device
#else
    tc_view tc_bound;
#endif
};

template <class T_, bool HasSize = true> class run : public view<T_>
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
        static_assert(HasSize,
                      "on the device, a Vector has size(), empty(), end() and a range-for only "
                      "if its layout is SPAN or SHORT_SPAN; change the layout, or take the "
                      "length from another field");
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
    TC_DEVICE_ROOM(TC_MEMBER_ONE_PTR, 1, T_)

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
