/* A kernel that converts whole rows touches each of its windows once, from end to end. Such
 * accesses can break a rule only in ways that show without a mark for each byte. So a vertex starts
 * with an empty shadow, and gets its rights and marks only when it does something else. */
#ifndef TC_CHECK_WHOLE_H
#define TC_CHECK_WHOLE_H

#include "engine/check/context.h"

/* Gives a vertex that has just started its rights, now or later. */
void tc_whole_start_vertex(tc_checker *checker);
/* Takes the first access to a window, if it is permitted, covers just that window, and meets no
 * other. Otherwise it calls tc_whole_mark, and leaves the access to be judged by the marks. */
bool tc_whole_take(const tc_context *context, const tc_access *access, tc_interval range);
/* Brings the shadow up to date. Whatever reads or changes marks must call this first. */
void tc_whole_mark(tc_checker *checker);

#endif
