// The global type `half`.
#pragma once

#include <poplar/IeeeHalf.hpp>

using half = poplar::IeeeHalf;

namespace poplar
{
using ::half;
}
