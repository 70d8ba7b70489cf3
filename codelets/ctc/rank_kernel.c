/* Models popnn::CTCRankCandidates. Each worker owns every `workers`-th output slot and looks for
 * the candidates that belong there, so even colliding NaNs cause no race. */
#include <tilecheck/kernel.h>

struct ctc_rank {
    const uint32_t *candidateParent, *candidateAddend;
    const void *candidateBeamProbNonBlank, *candidateBeamProbBlank, *candidateBeamProbTotal;
    uint32_t *rankedCandidateParent, *rankedCandidateAddend;
    float *rankedCandidateBeamProbNonBlank, *rankedCandidateBeamProbBlank;
    float *rankedCandidateBeamProbTotal;
    const uint32_t *complete;
    uint32_t totalCandidates, beamwidth, firstCandidateToRank, lastCandidateToRank;
    uint32_t type; /* of the input probabilities: TC_HALF or TC_FLOAT */
};

/* Exact, and raises no flag, as a cast of a signalling NaN would. */
static float widen(uint32_t half)
{
    const uint32_t sign = (half & 0x8000) << 16, magnitude = half & 0x7fff;
    union {
        float value;
        uint32_t bits;
    } wide = {.value = (float)magnitude * 0x1p-24F};
    if (magnitude >= 0x400)
        wide.bits = (magnitude << 13) + ((magnitude < 0x7c00 ? 112U : 224U) << 23);
    wide.bits |= sign;
    return wide.value;
}

static float probability(const void *array, uint32_t i, uint32_t type)
{
    return type == TC_HALF ? widen(((const uint16_t *)array)[i]) : ((const float *)array)[i];
}

/* How many candidates come before candidate i; beamwidth or more if it misses the beam. Looking
 * outwards from i finds that out early, whatever order the candidates are in. */
static uint32_t rank_of(const struct ctc_rank *v, uint32_t i)
{
    const void *totals = v->candidateBeamProbTotal;
    const uint32_t n = v->totalCandidates, beamwidth = v->beamwidth, type = v->type;
    const float own = probability(totals, i, type);
    uint32_t rank = 0;
    for (uint32_t away = 1; rank < beamwidth && (away <= i || i + away < n); away++) {
        if (away <= i && probability(totals, i - away, type) >= own)
            rank++;
        if (i + away < n && probability(totals, i + away, type) > own)
            rank++;
    }
    return rank;
}

TC_KERNEL(tc_ctc_rank, struct ctc_rank)
{
    if (*v->complete || worker >= v->beamwidth)
        return;
    for (uint32_t slot = worker; slot < v->beamwidth; slot += workers) {
        v->rankedCandidateParent[slot] = 0;
        v->rankedCandidateAddend[slot] = 0;
        v->rankedCandidateBeamProbNonBlank[slot] = 0;
        v->rankedCandidateBeamProbBlank[slot] = 0;
        v->rankedCandidateBeamProbTotal[slot] = 0;
    }
    for (uint32_t i = v->firstCandidateToRank; i < v->lastCandidateToRank; i++) {
        const uint32_t slot = rank_of(v, i), type = v->type;
        if (slot >= v->beamwidth || slot % workers != worker)
            continue;
        v->rankedCandidateParent[slot] = v->candidateParent[i];
        v->rankedCandidateAddend[slot] = v->candidateAddend[i];
        v->rankedCandidateBeamProbNonBlank[slot] =
            probability(v->candidateBeamProbNonBlank, i, type);
        v->rankedCandidateBeamProbBlank[slot] = probability(v->candidateBeamProbBlank, i, type);
        v->rankedCandidateBeamProbTotal[slot] = probability(v->candidateBeamProbTotal, i, type);
    }
}
