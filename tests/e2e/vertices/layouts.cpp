// Vertices that copy their inputs through every layout. Both paths compile them.
#include <poplar/Vertex.hpp>

using namespace poplar;
using Layout = VectorLayout;
using ListLayout = VectorListLayout;

// The 16-bit members show whether each field has its own size and alignment.
template <class T, Layout L, unsigned Align> struct Flat : Vertex {
    unsigned short count;
    Input<Vector<T, L, Align>> in;
    unsigned short step;
    Output<Vector<T, L, Align>> out;
    Vector<unsigned short, L, Align> order;

    void compute()
    {
        if constexpr (L == Layout::SPAN || L == Layout::SHORT_SPAN)
            assert(in.size() == count && out.end() - out.begin() == count);
        for (unsigned i = 0; i < count; i += step)
            out[i] = in[order[i]];
    }
};

template <class T, Layout Outer, Layout Inner> struct Nested : Vertex {
    Vector<Input<Vector<T, Inner, 8>>, Outer, 4> in;
    Vector<Input<T>, Outer> extra;
    Output<Vector<T>> out;

    void compute()
    {
        for (unsigned row = 0; row < out.size() / 2; row++) {
            out[2 * row] = in[row][row];
            out[2 * row + 1] = extra[row];
        }
    }
};

template <class T, ListLayout L, unsigned Align> struct Listed : Vertex {
    unsigned short first;
    Input<VectorList<T, L, Align>> in;
    unsigned short step;
    Output<VectorList<T, L, Align>> out;

    void compute()
    {
        unsigned index = first;
        for (auto &row : in) {
            std::reverse_copy(row.begin(), row.end(), out[index].begin());
            index += step;
        }
    }
};

// Every row shares its field's metadata.
struct Scaled : Vertex {
    Input<quarter> one;
    Input<Vector<quarter, Layout::SCALED_PTR128>> flat;
    Vector<Input<Vector<quarter, Layout::SHORT_SPAN>>> rows;
    Input<VectorList<quarter>> list;
    Output<Vector<float>> out;

    void compute()
    {
        const auto last = rows.end() - 1;
        out[0] = toFloat(*one, unpackMetadata(one.getMetadata()));
        out[1] = toFloat(flat[1], unpackMetadata(flat.getMetadata()));
        out[2] = toFloat((*last)[last->size() - 1], unpackMetadata(last->getMetadata()));
        out[3] = toFloat(list[1][0], unpackMetadata(list[1].getMetadata()));
    }
};
