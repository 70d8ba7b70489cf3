/* How an instruction reports what goes wrong. The context runs on, unless the function says
 * otherwise. */
#ifndef TC_ISA_CORE_FAULTS_H
#define TC_ISA_CORE_FAULTS_H

#include "engine/isa/core/core.h"

/* Sets flags of convert.h in $FP_STS. One that $FP_CTL traps is an `fp-exception`. */
void tc_core_raise(tc_core *core, const tc_op *op, uint32_t flags);
/* For an instruction that can raise flags, when a lane that it works on has unknown bits. That is a
 * finding only while $FP_CTL traps something. */
void tc_core_compute_unknown(tc_core *core, const tc_op *op);
/* A `bad-instruction` that stops the vertex. `why` follows "worker 3 at k.S:12". */
void tc_core_refuse(tc_core *core, const tc_op *op, const char *why);
/* A note on the case, given once, for a result that rests on a choice which the manual leaves open.
 * `text` must be a literal. */
void tc_core_note(tc_core *core, const char *text);

#endif
