/* Finds a tolerance that is too wide to tell right results from plainly wrong ones. */
#ifndef TC_JUDGE_TOLERANCE_H
#define TC_JUDGE_TOLERANCE_H

#include "engine/judge/match.h"

/* A wrong result that the tolerance accepts for every finite expected value, in words such as "the
 * unchanged input". NULL if it tells each of those that are tried from the right one. */
const char *tc_tolerance_find_impostor(const tc_match *match);

#endif
