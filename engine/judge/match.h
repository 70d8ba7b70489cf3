/* The one rule by which values are judged, element by element: written or not, equal or close. */
#ifndef TC_JUDGE_MATCH_H
#define TC_JUDGE_MATCH_H

#include "engine/ipu/tensor.h"
#include "engine/support/finding.h"

/* Packed arrays of `n_elems` elements of the tensor's type: all of it, or a part. */
typedef struct {
    const tc_tensor *tensor;
    uint64_t n_elems;
    const uint8_t *values;
    const uint8_t *authors;          /* a TC_BY_ mark for each byte; NULL: all count as written */
    const uint8_t *initial;          /* before the run; NULL: poison */
    const uint8_t *expected;         /* NULL: any value will do, so long as it was written */
    const uint8_t *wants;            /* a tc_want for each element; NULL: all are TC_WANT_VALUE */
    const uint8_t *alternatives;     /* each is as right as its `expected`; may be NULL */
    const uint8_t *expected_authors; /* as `authors`, for `expected` */
    tc_tolerance tolerance;
} tc_match;

typedef struct {
    uint64_t count, first;
} tc_missed_elements;

typedef struct {
    tc_missed_elements wrong, unwritten;
} tc_misses;

tc_misses tc_match_all(const tc_match *match);
/* TC_MISMATCH, TC_OUTPUT_UNWRITTEN, or TC_NOTE if the element is right. */
tc_kind tc_match_element(const tc_match *match, uint64_t index);

/* Whether one value is as good as another, within the tolerance. */
bool tc_match_agrees(const tc_match *match, uint64_t expected, uint64_t actual);

tc_want tc_match_want(const tc_match *match, uint64_t index);
/* Whether some of the element's bytes were written, and others were not. */
bool tc_match_is_partly_written(const tc_match *match, uint64_t index);
/* Whether it holds what it started with, and the model cannot tell if that was stored or kept. */
bool tc_match_may_be_unwritten(const tc_match *match, uint64_t index);

#endif
