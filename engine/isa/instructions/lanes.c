/* Reports what floating-point instructions meet. */
#include "engine/isa/instructions/lanes.h"

#include "engine/isa/core/faults.h"
#include "engine/isa/core/unknown.h"

static const struct {
    uint32_t met;
    const char *text;
} notes[] = {
    {TC_MET_HALF_INFINITY, "a half infinity stayed infinite as a float, as it does on ipu21; the "
                           "ISA manual of earlier devices gives both that and a NaN"},
    {TC_MET_INEXACT_DOT, "`f16v4mix` or `cmac` added two products inexactly; tilecheck rounds the "
                         "sum once, to the nearest float, and an IPU's last bits may differ"},
    {TC_MET_INVERSE_ROOT,
     "`f32oorx` gave the nearest float; an IPU's result may be up to 1.5 ulp away"},
    {TC_MET_TWO_NANS, "the minimum or maximum of two quiet NaNs gave the IPU's fixed NaN; the ISA "
                      "manual gives both that and one of the operands"},
    {TC_MET_CLASS_CODE, "a `class` instruction gave a code from 3 to 10; the ISA manual does not "
                        "give these codes, so they are inferred from Graphcore's code"},
    {TC_MET_SECOND_SET, "bit 1 of the last operand of `gina` chose the second set of accumulators, "
                        "and higher bits were ignored; the text of the ISA manual names no bit"},
    {TC_MET_FLOAT_FUNCTION,
     "`f32exp`, `f32exp2`, `f32ln`, `f32log2`, `f32tanh` or `f32sigm` gave the nearest float; an "
     "IPU's result may be up to 1.5 ulp away, or 2.5 ulp for `f32sigm`"},
    {TC_MET_HALF_SIGMOID,
     "`f16v2sigm` gave the nearest half; an IPU's result may be up to 16.5 ulp away"},
};

void tc_fpu_report(tc_core *core, const tc_op *op, uint32_t met)
{
    if (met & TC_FP_TRAPS)
        tc_core_raise(core, op, met & TC_FP_TRAPS);
    if (met & TC_MET_UNKNOWN)
        tc_unknown_compute(core, op);
    if (core->device->arch_version == 21)
        met &= ~(uint32_t)TC_MET_HALF_INFINITY;
    for (size_t i = 0; i < TC_COUNT(notes) && met >= notes[i].met; i++)
        if (met & notes[i].met)
            tc_core_note(core, notes[i].text);
}
