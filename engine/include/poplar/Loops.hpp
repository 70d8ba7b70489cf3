// The counter of a hardware loop.
#pragma once

using rptsize_t = unsigned short;

namespace poplar
{
using ::rptsize_t;
}
