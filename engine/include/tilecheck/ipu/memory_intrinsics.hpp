// The functions of <ipu_memory_intrinsics>: an access, after which the pointer moves by `stride`
// elements.
#pragma once

#include <tilecheck/inline.h>
#include <tilecheck/ipu/vectors.h>
#include <type_traits>

namespace ipu
{

template <class T_> TC_ALWAYS_INLINE std::remove_cv_t<T_> load_postinc(T_ **pointer, int stride)
{
    T_ *const at = *pointer;
    *pointer = at + stride;
    return *at;
}

// The pointer alone decides the type, and the value is converted to it.
template <class T_>
TC_ALWAYS_INLINE void store_postinc(T_ **pointer, std::remove_cv_t<T_> value, int stride)
{
    T_ *const at = *pointer;
    *pointer = at + stride;
    *at = value;
}

} // namespace ipu
