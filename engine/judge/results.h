/* The reference's judge: do the results equal the reference's, and the spec's `expect`? */
#ifndef TC_JUDGE_RESULTS_H
#define TC_JUDGE_RESULTS_H

#include "engine/judge/piece.h"

/* The piece's finals hold its results. False: `expect` does not fit its tensor, or memory ran out.
 */
bool tc_results_judge(const tc_case *c, tc_piece *piece, const tc_model *model, tc_error *err);

#endif
