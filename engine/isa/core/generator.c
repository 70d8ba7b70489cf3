/* Steps and seeds a worker's generator, and knows whether the code chose its state. */
#include "engine/isa/core/generator.h"

#include "engine/isa/core/faults.h"
#include "engine/isa/core/tile_run.h"

enum { ALL_WORDS = 0xf };

static tc_generator *lasting(const tc_core *core)
{
    return &core->tile->turn->generators->workers[core->context.number];
}

static tc_prng read_state(const tc_core *core)
{
    const tc_word *words = &core->csrs[TC_CSR_PRNG_0_0];
    return (tc_prng){(uint64_t)words[1].bits << 32 | words[0].bits,
                     (uint64_t)words[3].bits << 32 | words[2].bits};
}

static void write_state(tc_core *core, tc_prng state)
{
    core->csrs[TC_CSR_PRNG_0_0].bits = (uint32_t)state.low;
    core->csrs[TC_CSR_PRNG_0_1].bits = (uint32_t)(state.low >> 32);
    core->csrs[TC_CSR_PRNG_1_0].bits = (uint32_t)state.high;
    core->csrs[TC_CSR_PRNG_1_1].bits = (uint32_t)(state.high >> 32);
}

tc_draw tc_generator_draw(tc_core *core)
{
    tc_prng state = read_state(core);
    const tc_draw draw = tc_prng_draw(&state);
    write_state(core, state);
    if (core->preset_generator_words) /* the steps have spread them over the others */
        core->preset_generator_words = ALL_WORDS;
    return draw;
}

static void note_preset(tc_core *core)
{
    tc_core_note(core, "the assembly used a random number generator that it had not seeded; its "
                       "state came from 'prng-seed', and a card's would depend on what ran before");
}

void tc_generator_record_use(tc_core *core, const tc_op *op, tc_chance chance)
{
    if (op->to[0] == TC_DISCARDED)
        return;
    core->tile->turn->generators->chances |= (uint8_t)chance;
    if (core->preset_generator_words)
        note_preset(core);
}

uint32_t tc_generator_get(tc_core *core, tc_csr csr)
{
    if (core->preset_generator_words >> (csr - TC_CSR_PRNG_0_0) & 1)
        note_preset(core);
    return core->csrs[csr].bits;
}

void tc_generator_put(tc_core *core, tc_csr csr, uint32_t value)
{
    if (csr == TC_CSR_PRNG_SEED) {
        write_state(core, tc_prng_seed(value));
        core->preset_generator_words = 0;
    } else {
        core->csrs[csr].bits = value;
        core->preset_generator_words &= (uint8_t) ~(1u << (csr - TC_CSR_PRNG_0_0));
    }
}

void tc_generator_load(tc_core *core)
{
    const tc_turn *turn = core->tile->turn;
    const tc_generator *saved = lasting(core);
    write_state(core, saved->is_set
                          ? saved->state
                          : tc_prng_start(turn->program->prng_seed, (uint32_t)turn->program->piece,
                                          turn->vertex->tile, core->context.number));
    core->preset_generator_words = saved->is_set ? saved->preset_words : ALL_WORDS;
}

void tc_generator_save(const tc_core *core)
{
    *lasting(core) = (tc_generator){read_state(core), true, core->preset_generator_words};
}
