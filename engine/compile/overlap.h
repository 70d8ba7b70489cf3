/* Notes a reference that is not independent of its kernel, so that both can be wrong alike. */
#ifndef TC_COMPILE_OVERLAP_H
#define TC_COMPILE_OVERLAP_H

#include "engine/compile/functions.h"
#include "engine/ipu/program.h"
#include "engine/isa/code/linked.h"

typedef enum {
    TC_OVERLAP_NONE,
    TC_OVERLAP_SAME,
    TC_OVERLAP_REFERENCE_CALLS,
    TC_OVERLAP_KERNEL_CALLS,
    TC_OVERLAP_HELPER,
} tc_overlap_kind;

typedef struct {
    tc_overlap_kind kind;
    const char *helper; /* to which both hand their whole state */
} tc_overlap;

tc_overlap tc_overlap_of_functions(tc_callees kernel, tc_callees reference);
/* Branches to an address in a register are not followed. Failure shows in `scratch`. */
tc_overlap tc_overlap_of_assembly(const tc_linked *kernel, const tc_linked *reference,
                                  tc_arena *scratch);
void tc_overlap_note(tc_overlap overlap, const tc_kernel *kernel, const tc_kernel *reference,
                     tc_findings *findings);

#endif
