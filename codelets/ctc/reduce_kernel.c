/* Models popnn::CTCReduceCandidates: each output is the sum of its input, in index order. */
#include <tilecheck/half.h>

struct ctc_reduce {
    const uint32_t *candidateParent, *candidateAddend;
    const float *candidateBeamProbNonBlank, *candidateBeamProbBlank, *candidateBeamProbTotal;
    uint32_t *reducedCandidateParent, *reducedCandidateAddend;
    void *reducedCandidateBeamProbNonBlank, *reducedCandidateBeamProbBlank;
    void *reducedCandidateBeamProbTotal;
    uint32_t totalCandidates;
    uint32_t type; /* of the output probabilities: TC_HALF or TC_FLOAT */
};

static void sum_integers(uint32_t *out, const uint32_t *in, uint32_t n)
{
    uint32_t sum = in[0];
    for (uint32_t i = 1; i < n; i++)
        sum += in[i];
    *out = sum;
}

static void sum_probabilities(void *out, const float *in, uint32_t n, uint32_t type)
{
    float sum = in[0];
    for (uint32_t i = 1; i < n; i++)
        sum += in[i];
    if (type == TC_HALF)
        *(half *)out = tc_float_to_half(sum);
    else
        *(float *)out = sum;
}

TC_KERNEL(tc_ctc_reduce, struct ctc_reduce)
{
    const uint32_t n = v->totalCandidates, type = v->type;
    /* An array a worker; but two half outputs may share a word, so one worker does all. */
    const unsigned sharers = type == TC_HALF ? 1 : workers;
    if (worker == 0)
        sum_integers(v->reducedCandidateParent, v->candidateParent, n);
    if (worker == 1 % sharers)
        sum_integers(v->reducedCandidateAddend, v->candidateAddend, n);
    if (worker == 2 % sharers)
        sum_probabilities(v->reducedCandidateBeamProbNonBlank, v->candidateBeamProbNonBlank, n,
                          type);
    if (worker == 3 % sharers)
        sum_probabilities(v->reducedCandidateBeamProbBlank, v->candidateBeamProbBlank, n, type);
    if (worker == 4 % sharers)
        sum_probabilities(v->reducedCandidateBeamProbTotal, v->candidateBeamProbTotal, n, type);
}
