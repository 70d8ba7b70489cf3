/* A kernel may keep an array of structs in a tensor of wider elements. Whether it writes their
 * padding is then up to the compiler, and says nothing of whether the kernel is right. */
#ifndef TC_JUDGE_PADDED_STRUCTS_H
#define TC_JUDGE_PADDED_STRUCTS_H

#include "engine/ipu/program.h"
#include "engine/judge/match.h"

/* Takes the bytes that are unwritten in a partly written element, or that differ from a reference
 * which left them unwritten. If all are padding of a struct of the user's, the match gets values
 * and authors in which they are right, and the case gets a note. Running out of memory shows in the
 * program's arena. */
void tc_padded_structs_excuse(tc_match *match, const tc_program *program);

/* For a match that has failed: adds a note if every byte that is wrong may be padding. */
void tc_padded_structs_advise(const tc_match *match, const tc_program *program);

#endif
