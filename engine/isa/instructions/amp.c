/* Accumulating matrix products. A unit spends all its phases on one sum. Meanwhile the odd
 * accumulators carry the last sums out and the next partial sums in. */
#include "engine/isa/instructions/chain.h"

/* Floats have twice the phases, so their odd accumulators move only in every other one. */
TC_ALWAYS_INLINE tc_chain_route route(unsigned phase, bool is_float)
{
    if (phase == 0)
        return (tc_chain_route){.addend = TC_OWN_ODD, .odd = TC_NEXT_EVEN, .output = TC_OWN_EVEN};
    return (tc_chain_route){.addend = TC_OWN_EVEN,
                            .odd = is_float && phase % 2 ? TC_OWN_ODD : TC_NEXT_ODD,
                            .output = TC_OWN_ODD};
}

static const tc_chain_style style = {
    .router = route, .n_phases = 8, .narrow_flags = TC_TAMP_F16V4, .float_flags = TC_TAMP_F32};

/* The last arguments are the types of the input, the partial sums and the results, and the sets. */
#define AMP(name, ...) TC_INSTRUCTION(name, tc_chain_run, style, __VA_ARGS__)
AMP(f16v4sisoamp, TC_F16, TC_F32, TC_F32, 1)
AMP(f16v4sihoamp, TC_F16, TC_F32, TC_F16, 1)
AMP(f16v4hihoamp, TC_F16, TC_F16, TC_F16, 1)
AMP(f16v4hihov4amp, TC_F16, TC_F16, TC_F16, 2)
AMP(f8v8hihov4amp, TC_F8, TC_F16, TC_F16, 2)
AMP(f32sisoamp, TC_F32, TC_F32, TC_F32, 1)
AMP(f32sisov2amp, TC_F32, TC_F32, TC_F32, 2)

static const tc_form forms[] = {
    TC_CHAIN_FORM(f16v4sisoamp, 2, 2, 2, 0,
                  "One of the four phases that multiply 16 halves by 8 rows of weights. It takes 4 "
                  "of the halves and 2 partial sums, and gives 2 earlier results. The partial sums "
                  "and the results are floats."),
    TC_CHAIN_FORM(f16v4sihoamp, 1, 2, 2, TC_BEFORE_IPU21,
                  "Like `f16v4sisoamp`, but the results are halves."),
    TC_CHAIN_FORM(f16v4hihoamp, 1, 2, 1, 0,
                  "Like `f16v4sisoamp`, but the partial sums and the results are halves."),
    TC_CHAIN_FORM(f16v4hihov4amp, 2, 2, 2, 0,
                  "Like `f16v4hihoamp`, with 16 rows of weights, 4 partial sums and 4 results."),
    TC_CHAIN_FORM(f8v8hihov4amp, 2, 2, 2, TC_IPU21_ONLY,
                  "Like `f16v4hihov4amp`, with 8 quarters in each phase. `$FP_NFMT` gives the "
                  "formats, and `$FP_SCL` scales the products."),
    TC_CHAIN_FORM(f32sisoamp, 2, 1, 2, 0,
                  "One of the eight phases that multiply 8 floats by 8 rows of weights. An even "
                  "phase also takes 2 partial sums and gives 2 earlier results."),
    TC_CHAIN_FORM(f32sisov2amp, 2, 1, 2, 0,
                  "Like `f32sisoamp`, with 8 more rows that take their turn in the odd phases. It "
                  "keeps its input for them in `$TAS`."),
};

const tc_form_family tc_amp_forms = {"Matrix products (AMP)", TC_COUNT(forms), forms};
