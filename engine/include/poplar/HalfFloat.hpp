// The global type `half`: the compiler's own on the IPU path, and otherwise a class.
#pragma once

#ifdef TC_IPU_PATH
#include <cstring> // vertex sources count on the vendor's header to bring it in
#include <tilecheck/half_limits.hpp>
#include <tilecheck/ipu/vectors.h>

template <> class std::numeric_limits<half> : public tilecheck::half_limits<half>
{
};
#else
#include <poplar/IeeeHalf.hpp>

using half = poplar::IeeeHalf;
#endif

constexpr half operator""_h(long double value)
{
    return half(value);
}

namespace poplar
{
using ::half;
}
