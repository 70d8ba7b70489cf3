// Lists on the device whose tables hold less than a row's class does: a VectorList, and a Vector of
// rows of quarters, which share one pointer to their metadata. A row is put together when it is
// asked for. It is const so that `auto &` can bind to it, and its elements are writable even so.
#pragma once

#include <array> // for the iterator tags, as <iterator> takes long to compile
#include <tilecheck/fields.hpp>

namespace tilecheck::fields
{

template <class List, class Row> struct row_iterator {
    struct pointer {
        const Row row;
        TC_ALWAYS_INLINE const Row *operator->() const
        {
            return &row;
        }
    };
    using value_type = Row;
    using reference = const Row;
    using difference_type = int;
    using iterator_category = std::random_access_iterator_tag;

    const List *list;
    int index;

    TC_ALWAYS_INLINE const Row operator*() const
    {
        return (*list)[index];
    }
    TC_ALWAYS_INLINE const Row operator[](int distance) const
    {
        return (*list)[index + distance];
    }
    TC_ALWAYS_INLINE pointer operator->() const
    {
        return {(*list)[index]};
    }
    TC_ALWAYS_INLINE int operator-(const row_iterator &other) const
    {
        return index - other.index;
    }

#define TC_MOVE(op, step)                                         \
    TC_ALWAYS_INLINE row_iterator operator op(int distance) const \
    {                                                             \
        return {list, index op distance};                         \
    }                                                             \
    TC_ALWAYS_INLINE row_iterator &operator op##=(int distance)   \
    {                                                             \
        index op## = distance;                                    \
        return *this;                                             \
    }                                                             \
    TC_ALWAYS_INLINE row_iterator &operator step()                \
    {                                                             \
        step index;                                               \
        return *this;                                             \
    }                                                             \
    TC_ALWAYS_INLINE row_iterator operator step(int)              \
    {                                                             \
        return {list, index step};                                \
    }
    TC_MOVE(+, ++)
    TC_MOVE(-, --)
#undef TC_MOVE

#define TC_COMPARISON(op)                                              \
    TC_ALWAYS_INLINE bool operator op(const row_iterator &other) const \
    {                                                                  \
        return index op other.index;                                   \
    }
    TC_COMPARISON(==)
    TC_COMPARISON(!=)
    TC_COMPARISON(<)
    TC_COMPARISON(<=)
    TC_COMPARISON(>)
    TC_COMPARISON(>=)
#undef TC_COMPARISON
};

template <class Row, class Storage, bool HasSize, unsigned Align = 1>
class packed_rows : public counted<Row, Storage, HasSize>
{
  public:
    using iterator = row_iterator<packed_rows, Row>;
    using const_iterator = iterator;

    TC_ALWAYS_INLINE const Row operator[](unsigned index) const
    {
        Row row;
        if constexpr (Storage::tc_layout >= TC_MEMBER_DELTAN) {
            constexpr bool is_in_bytes = Storage::tc_layout == TC_MEMBER_DELTAN;
            constexpr unsigned unit_bits = is_in_bytes ? 0 : __builtin_ctz(Align);
            constexpr unsigned distance_bits =
                is_in_bytes ? 18 : TMEM_BYTE_MAX_ADDRESS_WIDTH - unit_bits;
            const uint32_t entry = static_cast<const uint32_t *>(this->tc_address())[index];
            row.tc_words[0] =
                this->tc_base() + ((entry & ((1u << distance_bits) - 1)) << unit_bits);
            row.tc_words[1] = entry >> distance_bits;
        } else {
            using entry = typename Row::tc_table_entry;
            static_cast<entry &>(row) = static_cast<const entry *>(this->tc_address())[index];
        }
        if constexpr (is_field_of_quarters<Row>)
            row.tc_metadata_address = this->tc_metadata_address;
        return row;
    }
    TC_ALWAYS_INLINE iterator begin() const
    {
        return {this, 0};
    }
    TC_ALWAYS_INLINE iterator end() const
    {
        return {this, int(this->size())};
    }
};

template <class T_, class Storage, bool HasSize>
using vector = std::conditional_t<is_field_of_quarters<T_>, packed_rows<T_, Storage, HasSize>,
                                  run<T_, Storage, HasSize>>;

template <class Row, class Storage, unsigned MinAlign, class T_>
using list = packed_rows<Row, Storage, true, data_align<MinAlign, T_>>;

} // namespace tilecheck::fields
