/* What goes into a golden line's hashes. Committed golden files depend on every byte of this;
 * docs/golden.md describes it. */
#ifndef TC_JUDGE_FINGERPRINT_H
#define TC_JUDGE_FINGERPRINT_H

#include "engine/judge/piece.h"

void tc_fingerprint_params(const tc_case *c, tc_hasher *inputs);
void tc_fingerprint_inputs(const tc_program *program, tc_hasher *inputs);
void tc_fingerprint_results(const tc_piece *piece, tc_hasher *results);

#endif
