/* How an instruction reports what goes wrong. The context runs on, unless the function says
 * otherwise. */
#ifndef TC_ISA_CORE_FAULTS_H
#define TC_ISA_CORE_FAULTS_H

#include "engine/check/window.h"
#include "engine/isa/core/core.h"

/* Sets flags of convert.h in $FP_STS. One that $FP_CTL traps is an `fp-exception`. */
void tc_core_raise(tc_core *core, const tc_op *op, uint32_t flags);
/* Any finding. `address` is that of the element involved, or TC_NO_ADDRESS, and the text follows
 * "worker 3 at k.S:12". */
void tc_core_report(tc_core *core, const tc_op *op, tc_kind kind, int64_t address, const char *fmt,
                    ...) TC_PRINTF(5, 6);
/* Counts a finding and returns true if it has been reported, which spares the caller its wording.
 */
bool tc_core_repeats(tc_core *core, const tc_op *op, tc_kind kind, int64_t address);
/* Stops the vertex, after a finding. */
void tc_core_stop(tc_core *core);
/* A `bad-instruction` that stops the vertex. */
void tc_core_refuse(tc_core *core, const tc_op *op, const char *why);
/* A note on the case, given once, for a result that rests on a choice which the manual leaves open.
 * `text` must be a literal. */
void tc_core_note(tc_core *core, const char *text);
/* Likewise for a hazard, which is a finding in a strict case. */
void tc_core_note_hazard(tc_core *core, tc_kind if_strict, const char *text);
/* For an instruction that depends on those settings of csr.h. */
void tc_core_use_quarter_settings(tc_core *core, uint32_t settings);

#endif
