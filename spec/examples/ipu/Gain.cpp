// Two vertices that multiply by a gain. Each has a portable half, and a faster one for the IPU.
#include <poplar/Vertex.hpp>

#ifdef __IPU__
#include <ipu_memory_intrinsics>
#endif

using namespace poplar;

namespace example
{

class HalfGain : public Vertex
{
  public:
    Input<Vector<half, VectorLayout::SPAN, 8>> in;
    Output<Vector<half, VectorLayout::ONE_PTR, 8>> out;
    half gain;

    void compute()
    {
        unsigned i = 0;
#ifdef __IPU__
        const half4 *from = reinterpret_cast<const half4 *>(&in[0]);
        half4 *to = reinterpret_cast<half4 *>(&out[0]);
        for (; i + 4 <= in.size(); i += 4)
            ipu::store_postinc(&to, ipu::load_postinc(&from, 1) * gain, 1);
#endif
        for (; i < in.size(); i++)
            out[i] = in[i] * gain;
    }
};

class FloatGain : public Vertex
{
  public:
    Input<Vector<float>> in;
    Output<Vector<float, VectorLayout::ONE_PTR>> out;
    float gain;

    void compute()
    {
#ifdef __IPU__
        const float *from = &in[0];
        float *to = &out[0];
        unsigned count = in.size();
        asm volatile(R"(
                brnzdec %[count], 1f
                bri 2f
                .align 8
            1:  ld32step $a0, $mzero, %[from]+=, 1
                rpt %[count], 1
                { ld32step $a0, $mzero, %[from]+=, 1
                  f32mul $a1, $a0, %[gain] }
                { st32step $a1, $mzero, %[to]+=, 1
                  fnop }
                f32mul $a1, $a0, %[gain]
                st32 $a1, %[to], 0
            2:)"
                     : [from] "+r"(from), [to] "+r"(to), [count] "+r"(count)
                     : [gain] "r"(gain)
                     : "$a0", "$a1", "memory");
#else
        for (unsigned i = 0; i < in.size(); i++)
            out[i] = in[i] * gain;
#endif
    }
};

} // namespace example
