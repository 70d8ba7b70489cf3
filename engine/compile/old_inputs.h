/* Until late 2021 the SDK did not make the elements of an Input const. Some sources of each age
 * compile only under their own rule, so a class that fails over a const is tried under the old one.
 */
#ifndef TC_COMPILE_OLD_INPUTS_H
#define TC_COMPILE_OLD_INPUTS_H

#include "engine/support/error.h"
#include "engine/support/text.h"

#define TC_OLD_INPUTS_FLAG "-DTC_NON_CONST_INPUTS"
#define TC_OLD_INPUTS_NOTE                                                                       \
    "the source compiles only if the elements of an Input are not const, as in SDKs until late " \
    "2021, so it was compiled in that way; a newer SDK refuses it"

/* Whether a compiler's messages are such that the old rule may end them. */
bool tc_old_inputs_may_help(const char *messages);

/* Calls `compile`, which leaves a failing compiler's messages in `held`, and if need be calls it
 * again with `*are_old` set. If both fail, `held` and `err` are those of the first. */
bool tc_old_inputs_try(bool (*compile)(void *context), void *context, bool *are_old, tc_text *held,
                       tc_error *err);

#endif
