// For measuring a class as the device lays it out: types that have the device's sizes. Nothing that
// is compiled with them ever runs.
#pragma once

#include <poplar/HalfFloat.hpp>

// The engine puts these in place of the types whose width differs on the host. The two longs must
// stay distinct from int, because a class may be specialised for both.
using tc_long = wchar_t;
using tc_unsigned_long = char32_t;
using tc_pointer = unsigned;

namespace std
{
using tc_size_t = unsigned;
using tc_ssize_t = int;
using tc_ptrdiff_t = int;
using tc_intptr_t = int;
using tc_uintptr_t = unsigned;
using tc_int64_t = long long;
using tc_uint64_t = unsigned long long;
} // namespace std
using std::tc_int64_t, std::tc_uint64_t, std::tc_intptr_t, std::tc_uintptr_t;
using std::tc_size_t, std::tc_ssize_t, std::tc_ptrdiff_t;

namespace ipu
{
}

namespace tilecheck
{
template <class T_, unsigned N_> struct alignas(N_ * sizeof(T_) < 8 ? N_ * sizeof(T_) : 8) lanes {
    T_ lane[N_];
    T_ operator[](unsigned) const;
};
} // namespace tilecheck

#define TC_VECTOR_TYPES(name, type)            \
    using name##2 = tilecheck::lanes<type, 2>; \
    using name##4 = tilecheck::lanes<type, 4>; \
    using name##8 = tilecheck::lanes<type, 8>;
TC_VECTOR_TYPES(char, char)
TC_VECTOR_TYPES(uchar, unsigned char)
TC_VECTOR_TYPES(short, short)
TC_VECTOR_TYPES(ushort, unsigned short)
TC_VECTOR_TYPES(int, int)
TC_VECTOR_TYPES(uint, unsigned)
TC_VECTOR_TYPES(long, tc_long)
TC_VECTOR_TYPES(longlong, long long)
TC_VECTOR_TYPES(half, half)
TC_VECTOR_TYPES(float, float)
#undef TC_VECTOR_TYPES
