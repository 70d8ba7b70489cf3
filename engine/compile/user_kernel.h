/* From what a spec says of a kernel to the loaded kernel. Each is made once, and then remembered;
 * so is a failure. */
#ifndef TC_COMPILE_USER_KERNEL_H
#define TC_COMPILE_USER_KERNEL_H

#include "engine/codelet/codelet.h"

typedef struct tc_user_kernels tc_user_kernels;

tc_user_kernels *tc_user_kernels_new(void); /* NULL: out of memory */
void tc_user_kernels_free(tc_user_kernels *kernels);

/* The C function, or with `is_class` the Poplar class, that `name` names in `source`. The case
 * gives `defines` and `include`. NULL on error. */
const tc_kernel *tc_user_kernels_get(tc_user_kernels *kernels, const tc_case *c,
                                     const tc_value *source, const tc_value *name, bool is_class,
                                     tc_error *err);
const char *tc_user_kernels_compilers(const tc_user_kernels *kernels);

#endif
