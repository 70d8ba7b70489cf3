/* One piece of a case, as it passes from judge to judge. Most cases have just one. */
#ifndef TC_JUDGE_PIECE_H
#define TC_JUDGE_PIECE_H

#include "engine/codelet/codelet.h"
#include "engine/model/model.h"
#include "engine/trace/record.h"

/* A tensor after the run. */
typedef struct {
    const uint8_t *values;  /* packed; NULL for scratch, and for an input that is unchanged */
    const uint8_t *authors; /* of a result: a TC_BY_ mark for each byte */
    const uint8_t *wanted;  /* what a judge expected instead, if the values differ from it */
    bool was_compared;      /* with a reference or with `expect` */
    const char *impostor;   /* a wrong result that its tolerance accepts; may be NULL */
    size_t n_damaged;
    tc_record_guard *damaged;
} tc_final;

typedef struct {
    tc_arena arena; /* owns everything below */
    tc_findings findings;
    tc_program program;
    uint64_t max_tile_bytes;
    tc_tile_total tile_total;
    tc_outcome outcome;
    tc_final *finals; /* by tensor; NULL if the piece did not run */
    bool has_checked_values, reference_has_failed;
} tc_piece;

#endif
