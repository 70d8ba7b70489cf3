/* Puts the parts of a record into words. A phrase is a value, so it can be made inside a printf. */
#ifndef TC_WORDING_RECORD_H
#define TC_WORDING_RECORD_H

#include "engine/support/json.h"
#include "engine/support/phrase.h"
#include "engine/trace/inspect.h"

extern const char *const tc_status_names[TC_SKIP + 1];
extern const char *const tc_step_kind_names[]; /* by tc_step_kind */

/* "fail (mismatch, worker-race)" */
tc_phrase tc_phrase_verdict(tc_status status, uint32_t kinds);
/* "half[4][8]", "quarter(F143, scale -2)[58]" or "float[58] in 3 rows" */
tc_phrase tc_phrase_layout(const tc_record_tensor *tensor);
/* "dst[7]", "out[2][5] (index 21)" or "dst row 1, index 4" */
tc_phrase tc_phrase_element(const tc_record_tensor *tensor, uint64_t index);
/* "dst[0..3] x 5, every 24", or in bytes if the range is not of whole elements in order */
tc_phrase tc_phrase_range(const tc_record_tensor *tensor, const tc_range *range);
/* "tile 7 receives 3 words from tile 0 at 0x50000" */
tc_phrase tc_phrase_event(const tc_event *event);
/* "invalid, overflow" or "none" */
tc_phrase tc_phrase_fp_flags(uint32_t flags);
/* "worker 3" or "the exchange", from a TC_BY_ mark */
tc_phrase tc_phrase_author(uint8_t mark);
/* "step 1 (cast), tile 0, worker 2", leaving out what is unknown */
tc_phrase tc_phrase_origin(const tc_record *record, tc_origin origin);

/* The key `worker`: a worker's number, or "supervisor". It is left out if `worker` is -1. */
void tc_worker_json(tc_json *json, int32_t worker);
/* The keys `source`, `file` and `line`, if the source is known. */
void tc_source_json(tc_json *json, tc_source source);

/* 0 if the whole is. */
static inline double tc_percent(uint64_t part, uint64_t whole)
{
    return whole ? 100 * (double)part / (double)whole : 0;
}

/* tc_phrase_element and tc_phrase_origin, written into room for a phrase. They return the end, and
 * may write no NUL. */
char *tc_put_element(char *end, const tc_record_tensor *tensor, uint64_t index);
char *tc_put_origin(char *end, const tc_record *record, tc_origin origin);

#endif
