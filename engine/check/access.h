/* The rules on an access: what a context may load and store. An executor calls tc_access_check
 * before each access that it makes. A fault is reported, and the access still goes ahead, as it
 * would on hardware. */
#ifndef TC_CHECK_ACCESS_H
#define TC_CHECK_ACCESS_H

#include "engine/check/context.h"

/* Judges an access and marks it in the shadow. False, having done neither, if the access is wild:
 * it leaves the tile's memory, or the vertex has no tensor at all. Unless the memory is the
 * executor's own, it must then call tc_fault_wild and stop the vertex. */
bool tc_access_check(tc_context *context, const tc_access *access);

/* For an executor that learns an access's `meant` only after it has been judged without. If it
 * strayed to another field, blames the one that it left instead, and returns true. */
bool tc_access_blame_stray(const tc_context *context, const tc_access *access);

#endif
