// Vertices in the style of poplibs that between them use every name in the Poplar headers.
#include <poplar/Alignment.hpp>
#include <poplar/AvailableVTypes.h>
#include <poplar/HalfFloat.hpp>
#include <poplar/IeeeHalf.hpp>
#include <poplar/Loops.hpp>
#include <poplar/QuarterFloat.hpp>
#include <poplar/TileConstants.hpp>
#include <poplar/VectorTypes.hpp>
#include <poplar/Vertex.hpp>
#include <print.h>

using namespace poplar;

static constexpr auto ONE_PTR = VectorLayout::ONE_PTR;
static constexpr auto SPAN = VectorLayout::SPAN;

#if !defined(__POPC__) || defined(VECTOR_AVAIL_SCALED_PTR64) || defined(VECTORLIST_AVAIL_DELTAN)
#error the macros are not the portable path's
#endif

static_assert(NUM_STRIDE_BITS == 10 && CTXT_WORKERS == MultiVertex::numWorkers());
static_assert(sizeof(half) == 2 && std::is_trivially_copyable_v<half>);
static_assert(std::is_same_v<half, IeeeHalf> && std::is_unsigned_v<rptsize_t>);
static_assert(sizeof(::quarter) == 1 && sizeof(poplar::MetadataType) == 1);
static_assert(std::is_same_v<SupervisorVertexIf<true>, SupervisorVertex>);
static_assert(std::is_same_v<SupervisorVertexIf<false>, Vertex>);
static_assert(std::is_same_v<decltype(std::declval<Input<Vector<int>>>()[0]), const int &>);
static_assert(std::is_same_v<decltype(*std::declval<Input<int>>()), const int &>);
static_assert(std::is_same_v<decltype(half() * half()), half>);
static_assert(half(1.5).bit16() == 0x3e00 && half(-2).bit16() == 0xc000);
static_assert(half(2049).bit16() == 0x6800 && half(2051).bit16() == 0x6802);
static_assert(half(0x1p-25).isZero() && half(0x1.1p-25).bit16() == 1);
static_assert(std::numeric_limits<half>::max() == 65504.0f);
static_assert(std::numeric_limits<half>::lowest() == -65504.0f);
static_assert(std::numeric_limits<half>::min() == 0);
static_assert(std::numeric_limits<half>::epsilon() == 0x1p-10f);

namespace demo
{

enum class Sign { KEEP, FLIP };

template <typename T> class Scalars : public SupervisorVertexIf<std::is_same<T, float>{}>
{
    const Sign sign;

  public:
    Scalars();
    static const bool needsAlignWorkers = false;
    Input<T> in;
    Output<T> assigned, starred, arrowed, copied;
    InOut<T> total;
    Vector<Input<T>, ONE_PTR> terms;
    Vector<Output<T>> doubled;
    const std::size_t numTerms;
    const short bias;
    Vector<unsigned short> picks;
    const T table[3];
    unsigned scratch;
    Input<Vector<T>> neverUsed;

    __attribute__((target("supervisor"))) bool compute()
    {
        const T value = in;
        assigned = sign == Sign::FLIP ? -value : value;
        *starred = *in + bias;
        *arrowed.operator->() = table[picks[picks.size() - 1]];
        copied = assigned;
        for (scratch = 0; scratch < numTerms; scratch++) {
            total += terms[scratch];
            doubled[scratch] = terms[scratch] + *terms[scratch];
        }
        return true;
    }
};
template class Scalars<float>;
template class Scalars<half>;

class WORKER_ALIGN Lists : public MultiVertex
{
  public:
    Lists();
    Vector<Input<Vector<int, VectorLayout::SHORT_SPAN>>, ONE_PTR, 4> rows;
    Input<VectorList<unsigned short, VectorListLayout::DELTAN>> picks;
    Output<VectorList<int, VectorListLayout::DELTANELEMENTS, 8>> picked;
    InOut<VectorList<int, VectorListLayout::COMPACT_DELTAN>> counted;
    Vector<Output<Vector<int>>> reversed;
    Vector<InOut<Vector<int, ONE_PTR>>> owners;

    void compute(unsigned worker)
    {
        for (unsigned r = worker; r < picks.size(); r += numWorkers()) {
            const auto row = picks[r];
            for (rptsize_t i = 0; i < row.size(); i++)
                picked[r][i] = rows[r][row[i]];
            for (auto &count : counted[r])
                count += rows[r].size();
            std::reverse_copy(rows[r].begin(), rows[r].end(), reversed[r].begin());
            owners[r][0] += 10 * worker + numWorkers();
        }
    }
};

// It reports where its fields were put. Tile memory is aligned on the host as on the device.
struct [[poplar::constraint("elem(*plain) != "
                            "elem(*compact)")]] PlacesBase : Vertex
{
    Input<Vector<char, SPAN>> plain;
    Input<Vector<char, VectorLayout::COMPACT_PTR, 32>> compact;
};

class [[poplar::constraint("elem(**rows) != elem(*compact)",
                           "upper(*plain) != upper(*by4)")]] Places : public PlacesBase
{
  public:
    Vector<Input<Vector<char, ONE_PTR, 2>>> rows;
    Input<Vector<char, VectorLayout::SCALED_PTR32>> by4;
    Input<Vector<char, VectorLayout::SCALED_PTR64>> by8;
    Input<Vector<char, VectorLayout::SCALED_PTR128>> by16;
    Input<Vector<char, ONE_PTR, 8, true>> interleaved;
    Output<Vector<unsigned>> alignments;
    Output<Vector<bool>> isFar;

    void compute()
    {
        unsigned i = 0;
        for (const char *start : {&plain[0], &rows[1][0], &by4[0], &by8[0], &by16[0], &compact[0]})
            alignments[i++] = uintptr_t(start) & -uintptr_t(start);
        isFar[0] = &compact[0] - &plain[0] > 8192;
        isFar[1] = &rows[0][0] - &compact[0] > 8192;
        isFar[2] = &by4[0] - &rows[1][0] > 8192;
        isFar[3] = &interleaved[0] - &plain[0] > 200000;
    }
};

class Halves : public Vertex
{
  public:
    Input<half> a, b;
    Input<float> wide;
    Output<Vector<half>> out;
    Output<Vector<float>> exact;

    void compute()
    {
        half sum = a;
        sum += b;
        sum += b;
        out[0] = sum;
        out[1] = a * b - b / a;
        out[2] = wide;
        out[3] = a < b ? *a : IeeeHalf::fromBits(b->bit16() + 1);
        out[4] = std::max(*a, half(7)) * 2;
        exact[0] = a + b;
        exact[1] = static_cast<float>(a) + b;
        printf("zero: %d\n", half(b - b).isZero());
    }
};

class Quarters : public Vertex
{
  public:
    Input<Vector<quarter, ONE_PTR, 8>> in;
    Input<Vector<float>> large;
    Output<Vector<half>> asHalf;
    Output<Vector<float>> asFloat;
    Vector<Output<Vector<quarter>>> out;

    void compute()
    {
        quarter_metadata from, to = unpackMetadata(out.getMetadata());
        from = unpackMetadata(in.getMetadata());
        for (unsigned i = 0; i < asHalf.size(); i++) {
            asHalf[i] = toHalf(in[i], from);
            asFloat[i] = toFloat(in[i], from);
            out[0][i] = toQuarter(asHalf[i], unpackMetadata(out[0].getMetadata()));
        }
        out[1][0] = toQuarter(large[0], to);
        out[1][1] = toQuarter(large[0], to, true);
        out[1][2] = toQuarter(half(large[0]), to, false);
    }
};

} // namespace demo
