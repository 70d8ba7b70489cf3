// out = tanh(gain * in), as a Poplar vertex.
#include "Activation.hpp"

#include <poplar/HalfFloat.hpp>
#include <poplar/Vertex.hpp>

using namespace poplar;

namespace example
{

template <typename T>
class [[poplar::constraint("elem(*in) != elem(*out)")]] Squash : public MultiVertex
{
  public:
    Squash();

    Input<Vector<T, VectorLayout::ONE_PTR, 8>> in;
    Output<Vector<T, VectorLayout::SPAN, 8>> out;
    const float gain;

    void compute(unsigned worker)
    {
        for (unsigned i = worker; i < out.size(); i += numWorkers())
            out[i] = activation(gain * in[i]);
    }
};

template class Squash<float>;
template class Squash<half>;

} // namespace example
