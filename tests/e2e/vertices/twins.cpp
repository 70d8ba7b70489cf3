// Classes whose assembly is in twins.S. Each compute() does what its assembly should.
#include <poplar/AvailableVTypes.h>
#include <poplar/Vertex.hpp>

using namespace poplar;

#ifdef __IPU__
#include <ipu_builtins.h>
#include <ipu_vector_math>

static inline half4 twice(half4 value)
{
    asm volatile("f16v4add %0, %0, %0" : "+r"(value));
    return ipu::fmax(value, __builtin_ipu_urand_f16());
}
using Count = unsigned short;
#else
using Count = unsigned;
#endif

#ifdef VECTOR_AVAIL_SHORT_SPAN
constexpr auto ROW_LAYOUT = VectorLayout::SHORT_SPAN;
#else
constexpr auto ROW_LAYOUT = VectorLayout::SPAN;
#endif
constexpr auto ONE_PTR = VectorLayout::ONE_PTR;

namespace demo
{

enum class Op { ADD, TAKE_AWAY };
enum Plain { FIRST, SECOND_ONE };

template <typename T, Op op = Op::ADD> class Offset : public Vertex
{
  public:
    Offset();
    Vector<InOut<Vector<T, ROW_LAYOUT>>> data;
    Input<T> amount;

    void compute()
    {
#ifdef __IPU__
#pragma GCC unroll 2
        for (auto &row : data)
            *reinterpret_cast<half4 *>(&row[0]) = twice(half4{});
#else
        for (auto &row : data)
            for (T &value : row)
                value = op == Op::ADD ? value + amount : value - amount;
#endif
    }
};
template class Offset<unsigned>;

template <typename T, typename U, bool flag, unsigned n, Plain plain, short small = 3>
struct Named : Vertex {
    Output<unsigned> out;
    void compute()
    {
        out = 7;
    }
};

// Its assembly gives each worker whole words, but its compute() does not.
struct Copy : MultiVertex {
    Input<Vector<short, ONE_PTR, 4>> in;
    Output<Vector<short, ONE_PTR, 4>> out;
    Count pairs;

    void compute(unsigned worker)
    {
        for (unsigned i = worker; i < 2 * pairs; i += numWorkers())
            out[i] = in[i]; // the reference's line
    }
};

struct SupervisedCopy : SupervisorVertex {
    Input<Vector<short, ONE_PTR, 4>> in;
    Output<Vector<short, ONE_PTR, 4>> out;
    Count pairs;
#ifndef __IPU__
    unsigned onlyOnHost;
#endif

    void compute()
    {
        for (unsigned i = 0; i < 2 * pairs * onlyOnHost; i++)
            out[i] = in[i];
    }
};

struct Undefined : Vertex {
    Output<unsigned> out;
    void compute();
};

struct NotSupervised : SupervisorVertex {
    void compute()
    {
    }
};

struct NotWorked : Vertex {
    void compute()
    {
    }
};

struct Retyped : Vertex {
    Output<Count> out;
    void compute()
    {
    }
};

struct Pick : Vertex {
    Input<Vector<Count, ONE_PTR>> in;
    Output<unsigned> out;
    void compute()
    {
        out = in[2];
    }
};

struct Base : Vertex {
    Output<Vector<unsigned, ONE_PTR>> out;
    bool flag;
};

// It lists what it finds in its state. The comments give the offsets on ipu2.
struct Mixed : Base {
    enum class Mode : unsigned char { SLOW, FAST } mode;                // 5
    Count count = 9;                                                    // 6
    Input<Vector<unsigned, VectorLayout::SCALED_PTR128>> far;           // 8
    const std::size_t size;                                             // 12
    long delta;                                                         // 16
    float *unused;                                                      // 20
    unsigned short pair[2];                                             // 24
    unsigned low : 3, high : 5;                                         // 28
    std::uint64_t wide;                                                 // 32
    Vector<unsigned short> values;                                      // 40
    Input<VectorList<unsigned, VectorListLayout::COMPACT_DELTAN>> list; // 48
    alignas(16) unsigned last;                                          // 64

    void compute()
    {
        const unsigned found[] = {flag,           unsigned(mode),  count,   far[0],
                                  unsigned(size), unsigned(delta), pair[1], unsigned(wide >> 32),
                                  values[1],      list.size(),     last};
        for (unsigned i = 0; i < 11; i++)
            out[i] = found[i];
    }
};

// On ipu1 the list has 6 bytes and the pointer 2. On ipu2 they have 8 and 4.
struct Compact : Vertex {
    Input<VectorList<unsigned, VectorListLayout::COMPACT_DELTAN>> list;
    Output<Vector<unsigned, VectorLayout::COMPACT_PTR, 8>> out;
    unsigned short value;

    void compute()
    {
        out[0] = value;
    }
};

#ifdef UNCONSTRAINED
#define APART
#else
#define APART [[poplar::constraint("elem(*a) != elem(*b)")]]
#endif

struct APART Dual : Vertex {
    Input<Vector<float, ONE_PTR, 8>> a, b;
    Output<Vector<float, ONE_PTR, 8>> out;

    void compute()
    {
        out[0] = a[0] / 3 + b[0];
        out[1] = a[1] / 3 + b[1];
    }
};

} // namespace demo

struct offset_state {
    unsigned n_rows;
    struct {
        unsigned *data, size;
    } * rows;
    const unsigned *amount;
};

void offset_by_one(const offset_state *v, unsigned, unsigned)
{
    for (unsigned i = 0; i < v->n_rows; i++)
        for (unsigned j = 0; j < v->rows[i].size; j++)
            v->rows[i].data[j] += 1;
}
