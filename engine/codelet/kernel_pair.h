/* `source` in a program of two built-in kernels. */
#ifndef TC_CODELET_KERNEL_PAIR_H
#define TC_CODELET_KERNEL_PAIR_H

#include "engine/codelet/codelet.h"

/* Replaces one of two built-in kernels if the case has `source`: the second if `entry` is its
 * function's name, `second_function`, or if `class` names its vertex; else the main one. */
bool tc_kernel_pair_replace(const tc_case *c, const tc_kernel **main_kernel,
                            const tc_kernel **second, const char *second_function, tc_error *err);

#endif
