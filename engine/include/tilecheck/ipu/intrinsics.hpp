// The functions of <ipu_intrinsics>: the builtins under their short names, in namespace ipu.
#pragma once

#include <tilecheck/ipu/overloads.h>
#include <tilecheck/ipu/vector_math.hpp> // for exp, exp2, log2 and tanh

namespace ipu
{

#define TC_IPU_AS_INTRINSIC(shape, builtin, short_name, ...) TC_IPU_##shape(short_name, __VA_ARGS__)
TC_IPU_FAMILIES(TC_IPU_AS_INTRINSIC)
TC_IPU_SINGLES(TC_IPU_AS_INTRINSIC)
#undef TC_IPU_AS_INTRINSIC

TC_IPU_R_RR(andc, "andc", unsigned, unsigned, unsigned)
TC_IPU_R_RR(andc, "andc", unsigned, unsigned, int)
TC_IPU_R_R(ln, "f32ln", float, float)
TC_IPU_R_R(clz, "clz", unsigned, int)
TC_IPU_R_R(popc, "popc", unsigned, int)

#define TC_IPU_PERMUTE_HALVES(name)                     \
    TC_IPU_R_RR(name, #name, short2, short2, short2)    \
    TC_IPU_R_RR(name, #name, ushort2, ushort2, ushort2) \
    TC_IPU_R_RR(name, #name, half2, half2, half2)
TC_IPU_PERMUTE_HALVES(roll16)
TC_IPU_PERMUTE_HALVES(sort4x16hi)
TC_IPU_PERMUTE_HALVES(sort4x16lo)
#undef TC_IPU_PERMUTE_HALVES

} // namespace ipu
