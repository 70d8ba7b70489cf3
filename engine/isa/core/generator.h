/* A running worker's random number generator. Its state is in the four $PRNG registers, and never
 * has unknown bits. */
#ifndef TC_ISA_CORE_GENERATOR_H
#define TC_ISA_CORE_GENERATOR_H

#include "engine/ipu/generator.h"
#include "engine/isa/core/core.h"

tc_draw tc_generator_draw(tc_core *core);
/* For an instruction whose result depends on its draw. It gives a note unless the code has seeded
 * the generator, or throws the result away. */
void tc_generator_record_use(tc_core *core, const tc_op *op, tc_chance chance);

static inline bool tc_generator_has_csr(tc_csr csr)
{
    return csr >= TC_CSR_PRNG_0_0 && csr <= TC_CSR_PRNG_SEED;
}

/* `uget` and `uput` on those registers. */
uint32_t tc_generator_get(tc_core *core, tc_csr csr);
void tc_generator_put(tc_core *core, tc_csr csr, uint32_t value);

/* A worker starts with the state that it last left on its tile, or else with one from the seed. */
void tc_generator_load(tc_core *core);
void tc_generator_save(const tc_core *core);

#endif
