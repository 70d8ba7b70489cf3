/* Who last stored a byte of a user's program: a vertex of some step, or a copy and what came before
 * it. */
#ifndef TC_JUDGE_STEP_BLAME_H
#define TC_JUDGE_STEP_BLAME_H

#include "engine/judge/blamed.h"

/* `author` is the byte's TC_BY_ mark, and is that of the exchange or of a context. */
tc_blame tc_step_blame_byte(const tc_model *model, uint32_t tile, uint32_t address, uint8_t author);

#endif
