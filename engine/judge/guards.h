/* The guards' judge: is every guard and pad byte, and every input, unchanged? */
#ifndef TC_JUDGE_GUARDS_H
#define TC_JUDGE_GUARDS_H

#include "engine/judge/piece.h"

/* Also feeds the guards' final bytes to `hasher`, and notes damage in the piece's finals. */
void tc_guards_judge(tc_piece *piece, const tc_model *model, tc_hasher *hasher);

#endif
