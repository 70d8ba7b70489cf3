// Portable vertices with the field names of the built-in kernels.
#include <poplar/Vertex.hpp>

using namespace poplar;

static constexpr auto ONE_PTR = VectorLayout::ONE_PTR;

namespace demo
{

template <typename From, typename To>
static To convert(From value, const MetadataType *from, const MetadataType *to)
{
    if constexpr (std::is_same_v<From, quarter>)
        return toHalf(value, unpackMetadata(from));
    else if constexpr (std::is_same_v<To, quarter>)
        return toQuarter(value, unpackMetadata(to));
    else
        return static_cast<To>(value);
}

template <typename From, typename To>
class [[poplar::constraint("elem(*src) != elem(*dst)")]] Cast1D : public MultiVertex
{
  public:
    Cast1D();
    const unsigned numElems;
    Output<Vector<To, ONE_PTR, 4>> dst;
    Input<Vector<From, ONE_PTR, 8>> src;

    void compute(unsigned worker)
    {
        for (unsigned i = 0; i < numElems; i++)
            if (i / 4 % numWorkers() == worker)
                dst[i] = convert<From, To>(src[i], src.getMetadata(), dst.getMetadata());
    }
};

template <typename From, typename To> class Cast2D : public Vertex
{
  public:
    Vector<Input<Vector<From, ONE_PTR, 8>>, ONE_PTR> src;
    Vector<Output<Vector<To>>> dst;

    void compute()
    {
        for (unsigned r = 0; r < dst.size(); r++)
            for (unsigned i = 0; i < dst[r].size(); i++)
                dst[r][i] = convert<From, To>(src[r][i], src.getMetadata(), dst.getMetadata());
    }
};

template <typename T> class Transpose : public MultiVertex
{
  public:
    Input<Vector<T, ONE_PTR, 8>> in;
    Output<Vector<T, ONE_PTR, 8>> out;
    const unsigned short blockSizeXOrY, numXOrYBlocks, numZ, maxXOrYBlocksPerWorker;

    void compute(unsigned worker)
    {
        constexpr unsigned strip = 32 / sizeof(T);
        T *next = &out[0];
        for (unsigned block = 0; worker == 0 && block < numXOrYBlocks; block++)
            for (unsigned top = 0; top < numZ; top += strip)
                for (unsigned x = 0; x < blockSizeXOrY; x++)
                    for (unsigned z = top; z < top + strip; z++)
                        *next++ = in[(z * numXOrYBlocks + block) * blockSizeXOrY + x];
    }
};

template <typename P, typename Symbol>
class CTCRankCandidates : public SupervisorVertexIf<std::is_same_v<P, float>>
{
  public:
    CTCRankCandidates();
    Input<Vector<unsigned, ONE_PTR>> candidateParent;
    Input<Vector<Symbol, ONE_PTR>> candidateAddend;
    Input<Vector<P, ONE_PTR>> candidateBeamProbNonBlank, candidateBeamProbBlank;
    Input<Vector<P, ONE_PTR, 8>> candidateBeamProbTotal;
    Output<Vector<unsigned, ONE_PTR>> rankedCandidateParent;
    Output<Vector<Symbol, ONE_PTR>> rankedCandidateAddend;
    Output<Vector<float, ONE_PTR>> rankedCandidateBeamProbNonBlank, rankedCandidateBeamProbBlank,
        rankedCandidateBeamProbTotal;
    Input<unsigned> complete;
    const unsigned totalCandidates, beamwidth, firstCandidateToRank, lastCandidateToRank;

    bool compute()
    {
        if (complete)
            return true;
        for (unsigned slot = 0; slot < beamwidth; slot++) {
            rankedCandidateParent[slot] = rankedCandidateAddend[slot] = 0;
            rankedCandidateBeamProbNonBlank[slot] = rankedCandidateBeamProbBlank[slot] = 0;
            rankedCandidateBeamProbTotal[slot] = 0;
        }
        const auto &total = candidateBeamProbTotal;
        for (unsigned i = firstCandidateToRank; i < lastCandidateToRank; i++) {
            unsigned rank = 0;
            for (unsigned j = 0; j < totalCandidates; j++)
                rank += j < i ? total[j] >= total[i] : total[j] > total[i];
            if (rank >= beamwidth)
                continue;
            rankedCandidateParent[rank] = candidateParent[i];
            rankedCandidateAddend[rank] = candidateAddend[i];
            rankedCandidateBeamProbNonBlank[rank] = candidateBeamProbNonBlank[i];
            rankedCandidateBeamProbBlank[rank] = candidateBeamProbBlank[i];
            rankedCandidateBeamProbTotal[rank] = total[i];
        }
        return true;
    }
};

template <typename P, typename Symbol> class CTCReduceCandidates : public MultiVertex
{
  public:
    Input<Vector<unsigned, ONE_PTR, 8>> candidateParent;
    Input<Vector<Symbol, ONE_PTR, 8>> candidateAddend;
    Input<Vector<float, ONE_PTR, 8>> candidateBeamProbNonBlank, candidateBeamProbBlank,
        candidateBeamProbTotal;
    Output<unsigned> reducedCandidateParent;
    Output<Symbol> reducedCandidateAddend;
    Output<P> reducedCandidateBeamProbNonBlank, reducedCandidateBeamProbBlank,
        reducedCandidateBeamProbTotal;
    const unsigned totalCandidates;

    template <typename Field> auto sum(const Field &field) const
    {
        auto result = field[0];
        for (unsigned i = 1; i < totalCandidates; i++)
            result += field[i];
        return result;
    }

    void compute(unsigned worker)
    {
        if (worker > 0)
            return;
        *reducedCandidateParent = sum(candidateParent);
        *reducedCandidateAddend = sum(candidateAddend);
        *reducedCandidateBeamProbNonBlank = sum(candidateBeamProbNonBlank);
        *reducedCandidateBeamProbBlank = sum(candidateBeamProbBlank);
        *reducedCandidateBeamProbTotal = sum(candidateBeamProbTotal);
    }
};

} // namespace demo
