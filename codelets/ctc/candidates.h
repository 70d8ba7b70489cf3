/* Describes the candidates of a CTC beam search. Each is five values, held in five parallel
 * arrays. */
#ifndef TC_CTC_CANDIDATES_H
#define TC_CTC_CANDIDATES_H

#include "engine/codelet/codelet.h"

enum { TC_CTC_PARENT, TC_CTC_ADDEND, TC_CTC_NON_BLANK, TC_CTC_BLANK, TC_CTC_TOTAL, TC_CTC_ARRAYS };

#define TC_CTC_VOID UINT32_C(0xffffffff)    /* the addend of a candidate that appends nothing */
#define TC_CTC_INVALID UINT32_C(0xfffffffe) /* and of one that was merged into another */
#define TC_CTC_LOG_ZERO (-65504.0)          /* the logarithm that stands for probability zero */

/* A set of the five arrays: upstream's field names, by TC_CTC_. */
typedef const char *const tc_ctc_names[TC_CTC_ARRAYS];
extern tc_ctc_names tc_ctc_candidate_names, tc_ctc_ranked_names, tc_ctc_reduced_names;

typedef struct {
    tc_tensor *arrays[TC_CTC_ARRAYS];
} tc_ctc_set;

static inline tc_type tc_ctc_array_type(size_t array, tc_type probability_type)
{
    return array < TC_CTC_NON_BLANK ? TC_UINT : probability_type;
}

/* Adds the five inputs on tile 0, aligned as the rank vertex asks. Unless the case has another
 * `fill`, they hold one step of a beam search. */
tc_ctc_set tc_ctc_add_candidates(const tc_case *c, tc_program *program, tc_type type, uint32_t n);
/* The same for the reduce vertex: one candidate among zeros, as a column of rank results is. */
tc_ctc_set tc_ctc_add_column(const tc_case *c, tc_program *program, uint32_t n);

tc_ctc_set tc_ctc_find_set(const tc_program *program, tc_ctc_names names);

#endif
