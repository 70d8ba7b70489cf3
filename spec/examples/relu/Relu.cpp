// out = max(in, 0), as a Poplar vertex. Relu.S is the same vertex in assembly.
// The two differ on a signalling NaN, for which this gives 0 and the assembly gives a NaN.
#include <poplar/HalfFloat.hpp>
#include <poplar/Vertex.hpp>

using namespace poplar;

namespace example
{

template <typename T> class Relu : public MultiVertex
{
  public:
    Input<Vector<T, VectorLayout::SPAN, 8>> in;
    Output<Vector<T, VectorLayout::ONE_PTR, 8>> out;

    void compute(unsigned worker)
    {
        // Each worker takes 8 bytes at a time, so no two of them store to one word.
        constexpr unsigned width = 8 / sizeof(T);
        for (unsigned start = worker * width; start < in.size(); start += numWorkers() * width)
            for (unsigned i = start; i < start + width && i < in.size(); i++)
                out[i] = in[i] > T(0) ? in[i] : T(0);
    }
};

template class Relu<half>;

} // namespace example
