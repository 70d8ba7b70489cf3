// Multiplies every row of a list by one factor, as a Poplar vertex.
#include <poplar/HalfFloat.hpp>
#include <poplar/Vertex.hpp>

using namespace poplar;

namespace example
{

template <typename T> class Scale : public Vertex
{
  public:
    Scale();

    Vector<InOut<Vector<T>>> data;
    Input<T> factor;

    bool compute()
    {
        for (auto &row : data)
            for (T &value : row)
                value *= *factor;
        return true;
    }
};

template class Scale<float>;
template class Scale<half>;

} // namespace example
