// Poplar's vertex classes and fields.
// Short template parameters end in _ in these headers, as a spec may define macros such as N or T.
#pragma once

// Vertex sources count on the vendor's header to bring these in.
#include <algorithm>
#include <array>
#include <cassert>
#include <climits>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>
#include <utility>

// The vendor's <cmath> gives the global names their float overloads, so abs(0.5f) is not 0.
#include <math.h>

#include <poplar/Loops.hpp>
#include <poplar/TileConstants.hpp>
#include <tilecheck/run.hpp>
#include <tilecheck/vertex_classes.hpp>

#ifdef TC_IPU_PATH
#include <tilecheck/ipu/half_maths.hpp>

using std::is_integral_v; // poplibs uses it unqualified, so the vendor's headers must allow that
#else
#include <tilecheck/reflect.hpp>
#endif

#ifndef WORKER_ALIGN
#define WORKER_ALIGN
#endif
