// What a field holds on the device: the bytes and bits that docs/vertex-state.md gives. It serves
// the IPU path, and the build that only measures a class.
#pragma once

#include <poplar/TileConstants.hpp>
#include <tilecheck/class.h>
#include <tilecheck/inline.h>
#include <tilecheck/quarter.hpp>
#include <type_traits>

namespace tilecheck::fields
{

// The layout that a compact one stands for.
constexpr tc_member_layout resolved(int layout, unsigned align)
{
    constexpr bool is_small_tile = __IPU_ARCH_VERSION__ == 1;
    if (layout == TC_MEMBER_COMPACT_DELTAN)
        return is_small_tile ? TC_MEMBER_DELTAN : TC_MEMBER_DELTANELEMENTS;
    if (layout != TC_MEMBER_COMPACT_PTR)
        return tc_member_layout(layout);
    return !is_small_tile || align < 4 ? TC_MEMBER_ONE_PTR
           : align == 4                ? TC_MEMBER_SCALED_PTR32
           : align == 8                ? TC_MEMBER_SCALED_PTR64
                                       : TC_MEMBER_SCALED_PTR128;
}

constexpr unsigned bytes_of(tc_member_layout layout)
{
    return layout == TC_MEMBER_SPAN || layout == TC_MEMBER_DELTANELEMENTS  ? 8
           : layout == TC_MEMBER_DELTAN                                    ? 6
           : layout == TC_MEMBER_ONE_PTR || layout == TC_MEMBER_SHORT_SPAN ? 4
                                                                           : 2;
}

// For a list, the address is that of its table.
template <tc_member_layout L_> struct packed_pointer {
    using tc_table_entry = packed_pointer; // what a table holds of a row
    using tc_stored_word = std::conditional_t<bytes_of(L_) % 4 == 0, uint32_t, uint16_t>;
    static constexpr tc_member_layout tc_layout = L_;

    tc_stored_word tc_words[bytes_of(L_) / sizeof(tc_stored_word)];

    TC_ALWAYS_INLINE void *tc_address() const
    {
        if constexpr (L_ == TC_MEMBER_SHORT_SPAN)
            return (void *)uintptr_t(tc_words[0] & 0xfffff);
        else if constexpr (L_ == TC_MEMBER_SCALED_PTR32)
            return (void *)uintptr_t(TMEM_REGION0_BASE_ADDR + (uint32_t(tc_words[0]) << 2));
        else if constexpr (L_ == TC_MEMBER_SCALED_PTR64)
            return (void *)uintptr_t(uint32_t(tc_words[0]) << 3);
        else if constexpr (L_ == TC_MEMBER_SCALED_PTR128)
            return (void *)uintptr_t(uint32_t(tc_words[0]) << 4);
        else if constexpr (L_ == TC_MEMBER_DELTAN)
            return (void *)uintptr_t(TMEM_REGION0_BASE_ADDR + (uint32_t(tc_words[2]) << 2));
        else if constexpr (L_ == TC_MEMBER_DELTANELEMENTS)
            return (void *)uintptr_t(tc_words[1] & 0xffffff);
        else
            return (void *)uintptr_t(tc_words[0]);
    }

    TC_ALWAYS_INLINE unsigned tc_count() const
    {
        if constexpr (L_ == TC_MEMBER_SPAN)
            return tc_words[1];
        else if constexpr (L_ == TC_MEMBER_DELTAN)
            return tc_words[1] >> 4;
        else if constexpr (L_ == TC_MEMBER_DELTANELEMENTS)
            return tc_words[0] >> 24 << 8 | tc_words[1] >> 24;
        else
            return tc_words[0] >> 20;
    }

    // The address from which a list's rows are measured.
    TC_ALWAYS_INLINE uint32_t tc_base() const
    {
        if constexpr (L_ == TC_MEMBER_DELTAN)
            return tc_words[0] | (tc_words[1] & 15u) << 16;
        else
            return tc_words[0] & 0xffffff;
    }

    TC_ALWAYS_INLINE uint8_t *tc_metadata() const
    {
        return nullptr;
    }
};

template <tc_member_layout L_> struct quarter_pointer : packed_pointer<L_> {
    uint32_t tc_metadata_address;

    TC_ALWAYS_INLINE uint8_t *tc_metadata() const
    {
        return (uint8_t *)uintptr_t(tc_metadata_address);
    }
};

template <class T_, class = void> constexpr bool is_field_of_quarters = false;
template <class T_>
constexpr bool is_field_of_quarters<T_, std::void_t<decltype(T_::tc_metadata_address)>> = true;

template <class T_>
constexpr bool has_metadata =
    std::is_same_v<std::remove_cv_t<T_>, quarter> || is_field_of_quarters<T_>;

template <unsigned MinAlign, class T_>
constexpr unsigned data_align = MinAlign > alignof(T_) ? MinAlign : alignof(T_);

template <int Layout, unsigned MinAlign, class Element,
          tc_member_layout L_ = resolved(Layout, data_align<MinAlign, Element>)>
using storage = std::conditional_t<has_metadata<Element>, quarter_pointer<L_>, packed_pointer<L_>>;

// When it measures a class, the engine passes the sizes from its own table of layouts.
#ifdef TC_LAYOUT_BYTES
constexpr bool agrees_with_engine()
{
    constexpr unsigned bytes[][TC_MEMBER_ALIGNS] = TC_LAYOUT_BYTES;
    for (int layout = 0; layout < TC_MEMBER_NO_LAYOUT; layout++)
        for (int i = 0; i < TC_MEMBER_ALIGNS; i++)
            if (bytes[layout][i] != bytes_of(resolved(layout, 1u << i)))
                return false;
    return true;
}
static_assert(agrees_with_engine());
#endif

} // namespace tilecheck::fields
