// Vertices that use the less common headers and names of the SDK. Both paths compile them.
#include <StackSizeDefs.hpp>
#include <arch/gc_tile_defines.h>
#include <ipudef.h>
#include <poplar/FieldTypes.hpp>
#include <poplar/InOutTypes.hpp>
#include <poplar/StackSizeDefs.hpp>
#include <poplar/Vertex.hpp>

using namespace poplar;

DEF_STACK_USAGE(64, "__runCodelet_Limits");
DEF_FUNC_CALL_PTRS("__runCodelet_Limits", "");

static_assert(VectorLayout::TWO_PTR == VectorLayout::SPAN);
static_assert(std::is_same_v<decltype(1.5_h), half>);
static_assert(sizeof(half2) == 4 && alignof(half2) == 4 && sizeof(half8) == 16);
static_assert(alignof(half4) == 8 && alignof(half8) == 8 && alignof(float4) == 8);
static_assert(sizeof(uchar2) == 2 && sizeof(ushort4) == 8 && sizeof(longlong2) == 16);
static_assert(sizeof(quarter) == 1 && CTXT_WORKERS == 6 && CSR_UPPER_MASK == 255);

struct Limits : Vertex {
    Output<Vector<half, VectorLayout::TWO_PTR>> out;

    void compute()
    {
        using limits = std::numeric_limits<half>;
        constexpr half all[] = {
            limits::min(),     limits::denorm_min(),  limits::max(), limits::lowest(),
            limits::epsilon(), limits::round_error(), 0.1_h,         -2.5_h};
        for (unsigned i = 0; i < out.size(); i++)
            out[i] = all[i];
    }
};

struct QuarterNames : Vertex {
    Input<Vector<quarter>> in;
    Input<half> narrow;
    Output<Vector<unsigned>> bytes;
    Output<Vector<float>> wide;
    Output<Vector<quarter>> out;

    void compute()
    {
        const quarter_metadata from = unpackMetadata(in.getMetadata());
        const quarter_metadata to = unpackMetadata(out.getMetadata());
        bytes[0] = in[0].value;
        bytes[1] = in[1].bits;
        wide[0] = quarterToFloat(in[0], from);
        wide[1] = quarterToHalf(in[1], from);
        out[0] = toQuarter<float>(1, to);
        out[1] = toQuarter<half>(2, to);
        out[2] = toQuarter(narrow, to);
        out[3] = floatToQuarter(-1.5f, to);
        out[4] = halfToQuarter(0.5_h, to);
        out[5] = toQuarter<float>(1e9f, to, true);
        out[6] = toQuarter<float>(1e9f, to, false);
        out[7].value = 0x12;
    }
};

struct Lanes : Vertex {
    Input<Vector<half, VectorLayout::SPAN, 8>> x;
    InOut<Vector<half, VectorLayout::ONE_PTR, 8>> y;
    InOut<Vector<float, VectorLayout::ONE_PTR, 8>> z;

    void compute()
    {
        const half4 factors = {1.0_h, 2.0_h, 3.0_h, 4.0_h};
        for (unsigned i = 0; i < x.size(); i += 4)
            *reinterpret_cast<half4 *>(&y[i]) += *reinterpret_cast<const half4 *>(&x[i]) * -factors;
        *reinterpret_cast<float2 *>(&z[0]) *= float2{2, factors[2]};
    }
};
