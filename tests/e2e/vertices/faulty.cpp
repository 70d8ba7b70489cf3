// One vertex with many faults. A test finds a fault's line by the comment on it.
#include <poplar/Vertex.hpp>

using namespace poplar;

class Faulty : public MultiVertex
{
  public:
    Faulty();
    Input<Vector<half, VectorLayout::ONE_PTR, 4>> in;
    Output<Vector<half>> out;
    Vector<Input<Vector<float, VectorLayout::SHORT_SPAN>>> rows;
    const Vector<unsigned> state;
    const unsigned fault;
    Input<float> forgotten;
    const unsigned forgottenCount;
    struct {
        int a, b;
    } pair;

    bool compute(unsigned worker)
    {
        if (fault == 1 && worker == 1)
            out[1] = 1; // worker-race
        if (worker > 0)
            return true;
        if (fault == 2)
            out[1] = out[2] + in[0]; // uninitialised-read
        for (unsigned i = 0; i < out.size(); i++)
            out[i] = in[i];
        switch (fault) {
        case 3:
            out[out.size()] = in[0]; // subscript
            break;
        case 4:
            out[0] = *(in.begin() + out.size()) * in[1]; // iterator
            break;
        case 5:
            *(&out[0] - 1) = 2.5f; // pointer
            break;
        case 6:
            out[0] = *reinterpret_cast<const unsigned *>(&in[1]); // reinterpret
            break;
        case 7:
            const_cast<half &>(in[0]) = 3; // const-cast
            break;
        case 8:
            std::copy(in.begin(), in.begin() + out.size(), out.begin() + 1); // algorithm
            break;
        case 9:
            out[0] = rows[rows.size()][0]; // row
            break;
        case 10:
            out[0] = state[state.size()]; // state
            break;
        case 11:
            out[0] = *forgotten; // unbound-tensor
            break;
        case 12:
            out[0] = forgottenCount; // unbound-state
            break;
        case 13:
            assert(out.size() == 0); // assert
            break;
        case 14:
            out[0] = half(60000) + half(fault * 1000); // overflow
            break;
        case 15:
            out[0] = in[fault - 16]; // wrapped-index
        }
        return fault != 16;
    }
};

class NotAVertex
{
    void compute()
    {
    }
};
