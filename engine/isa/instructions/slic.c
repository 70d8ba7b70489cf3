/* Slim convolutions. A sum passes through the engines, and meets a later input in each. */
#include "engine/isa/instructions/chain.h"

/* A vector of weights holds two floats, so their sums stay in an engine for a second phase. */
TC_ALWAYS_INLINE tc_chain_route route(unsigned position, bool is_float)
{
    return (tc_chain_route){.addend = is_float && position % 2 ? TC_OWN_EVEN : TC_NEXT_EVEN,
                            .odd = TC_OWN_ODD,
                            .output = TC_OWN_EVEN};
}

static const tc_chain_style style = {
    .router = route, .n_phases = 2, .narrow_flags = TC_TSLIC_F16V4, .float_flags = TC_TSLIC_F32};

/* The last arguments are the types of the input, the partial sums and the results, and the sets. */
#define SLIC(name, ...) TC_INSTRUCTION(name, tc_chain_run, style, __VA_ARGS__)
SLIC(f16v4sisoslic, TC_F16, TC_F32, TC_F32, 1)
SLIC(f16v4sihoslic, TC_F16, TC_F32, TC_F16, 1)
SLIC(f16v4hihoslic, TC_F16, TC_F16, TC_F16, 1)
SLIC(f16v4hihov4slic, TC_F16, TC_F16, TC_F16, 2)
SLIC(f8v8hihov4slic, TC_F8, TC_F16, TC_F16, 2)
SLIC(f32sisoslic, TC_F32, TC_F32, TC_F32, 1)
SLIC(f32sisov2slic, TC_F32, TC_F32, TC_F32, 2)

static const tc_form forms[] = {
    TC_CHAIN_FORM(f16v4sisoslic, 2, 2, 2, 0,
                  "One step of a convolution along a row. It takes a pixel of 4 halves and 2 "
                  "partial sums, and gives the 2 results of an earlier pixel. The partial sums and "
                  "the results are floats."),
    TC_CHAIN_FORM(f16v4sihoslic, 1, 2, 2, TC_BEFORE_IPU21,
                  "Like `f16v4sisoslic`, but the results are halves."),
    TC_CHAIN_FORM(f16v4hihoslic, 1, 2, 1, 0,
                  "Like `f16v4sisoslic`, but the partial sums and the results are halves."),
    TC_CHAIN_FORM(f16v4hihov4slic, 2, 2, 2, 0,
                  "Like `f16v4hihoslic`, with 4 partial sums and 4 results."),
    TC_CHAIN_FORM(f8v8hihov4slic, 2, 2, 2, TC_IPU21_ONLY,
                  "Like `f16v4hihov4slic`, with a pixel of 8 quarters. `$FP_NFMT` gives the "
                  "formats, and `$FP_SCL` scales the products."),
    TC_CHAIN_FORM(f32sisoslic, 2, 1, 2, 0,
                  "One of the two phases of a step on a pixel of 2 floats. Phase 0 takes 2 partial "
                  "sums and gives 2 results."),
    TC_CHAIN_FORM(f32sisov2slic, 2, 1, 2, 0,
                  "Like `f32sisoslic`, with 2 more partial sums and results in phase 1. It keeps "
                  "its input for them in `$TAS`."),
};

const tc_form_family tc_slic_forms = {"Slim convolutions (SLIC)", TC_COUNT(forms), forms};
