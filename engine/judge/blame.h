/* Who last stored a byte that turned out wrong. */
#ifndef TC_JUDGE_BLAME_H
#define TC_JUDGE_BLAME_H

#include "engine/judge/blamed.h"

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
