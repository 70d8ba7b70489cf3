/* Declares which casts kernels.S has, and how a case finds its entry there. */
#ifndef TC_CODELETS_CAST_ASSEMBLY_H
#define TC_CODELETS_CAST_ASSEMBLY_H

#include "engine/codelet/case.h"

bool tc_cast_has_assembly(const tc_case *c, tc_error *err);
/* NULL on error. */
const tc_kernel *tc_cast_assembly_kernel(const tc_case *c, tc_error *err);

#endif
