/* The builtins of <ipu_builtins.h>, whose operands' types choose the instruction. */
#ifndef TILECHECK_IPU_OVERLOADS_H
#define TILECHECK_IPU_OVERLOADS_H

#include <tilecheck/ipu/builtins.h>

#define TC_IPU_AS_OVERLOAD(shape, builtin, short_name, ...) \
    TC_IPU_##shape(__builtin_ipu_##short_name, __VA_ARGS__)
TC_IPU_FAMILIES(TC_IPU_AS_OVERLOAD)
TC_IPU_BUILTIN_FAMILIES(TC_IPU_AS_OVERLOAD)
#undef TC_IPU_AS_OVERLOAD

#define TC_IPU_AS_TEST(test, suffix, ...) TC_IPU_CLASS_TEST(__builtin_ipu_##test, __VA_ARGS__)
TC_IPU_CLASS_TESTS(TC_IPU_AS_TEST)
#undef TC_IPU_AS_TEST

/* These have no name of their own. */
TC_IPU_R_RR(__builtin_ipu_and, "and", int, unsigned, int)
TC_IPU_R_RR(__builtin_ipu_andc, "andc", int, unsigned, int)
TC_IPU_R_RR(__builtin_ipu_or, "or", int, unsigned, int)
TC_IPU_R_R(__builtin_ipu_exp, "f32exp", float, float)
TC_IPU_R_R(__builtin_ipu_exp2, "f32exp2", float, float)
TC_IPU_R_R(__builtin_ipu_ln, "f32ln", float, float)
TC_IPU_R_R(__builtin_ipu_log2, "f32log2", float, float)
TC_IPU_R_R(__builtin_ipu_tanh, "f32tanh", float, float)
TC_IPU_PUT(__builtin_ipu_uput, "uput", int, float)
TC_IPU_PUT(__builtin_ipu_uput, "uput", float, float)

#endif
