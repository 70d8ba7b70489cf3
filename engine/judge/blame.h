/* Who last stored a byte that turned out wrong. */
#ifndef TC_JUDGE_BLAME_H
#define TC_JUDGE_BLAME_H

#include "engine/model/model.h"
#include "engine/support/phrase.h"

#define TC_NO_STEP SIZE_MAX

typedef struct {
    int32_t tile, worker; /* -1: unknown. The tile is the worker's, or else the byte's */
    tc_source source;
    tc_phrase clause;   /* "; stored by worker 5 at k.c:12", or "" */
    size_t step;        /* TC_NO_STEP but in a user's program */
    const char *vertex; /* may be NULL */
} tc_blame;

tc_blame tc_blame_address(const tc_model *model, uint32_t tile, uint32_t address);
tc_blame tc_blame_element(const tc_model *model, const tc_tensor *tensor, uint64_t index);
/* For an element that nobody wrote in full: the line that stored `neighbour`, which may be the same
 * element. The tile is the unwritten element's, and there is no worker. */
tc_blame tc_blame_neighbour(const tc_model *model, const tc_tensor *tensor, uint64_t index,
                            uint64_t neighbour);
/* Fills in a finding's place. `index` is within the piece. */
void tc_blame_apply(const tc_blame *blame, const tc_tensor *tensor, int64_t index,
                    tc_finding *finding);

#endif
