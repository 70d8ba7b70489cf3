/* Steps and seeds a worker's generator, and knows whether the code chose its state. */
#include "engine/isa/core/generator.h"

#include "engine/isa/core/faults.h"
#include "engine/isa/core/tile_run.h"

enum { ALL_WORDS = (1 << TC_GENERATOR_WORDS) - 1, WARM_UP_DRAWS = 15 };

static tc_generator *lasting(const tc_core *core)
{
    return &core->tile->turn->generators->workers[core->context.number];
}

static uint64_t read_pair(const tc_core *core, tc_csr lower)
{
    return (uint64_t)core->csrs[lower + 1].bits << 32 | core->csrs[lower].bits;
}

static void write_pair(tc_core *core, tc_csr lower, uint64_t bits)
{
    core->csrs[lower].bits = (uint32_t)bits;
    core->csrs[lower + 1].bits = (uint32_t)(bits >> 32);
}

static uint64_t rotate_left(uint64_t x, unsigned count)
{
    return x << count | x >> (64 - count);
}

TC_ALWAYS_INLINE uint64_t step(uint64_t *low, uint64_t *high)
{
    const uint64_t differing = *low ^ *high, common = *low & *high;
    *low = rotate_left(*low, 55) ^ differing ^ differing << 14;
    *high = rotate_left(differing, 36);
    return differing ^ (rotate_left(common, 1) | rotate_left(common, 2));
}

tc_draw tc_generator_draw(tc_core *core)
{
    uint64_t low = read_pair(core, TC_CSR_PRNG_0_0), high = read_pair(core, TC_CSR_PRNG_1_0);
    const uint64_t first = step(&low, &high);
    const uint64_t second = step(&low, &high);
    write_pair(core, TC_CSR_PRNG_0_0, low);
    write_pair(core, TC_CSR_PRNG_1_0, high);
    if (core->preset_generator_words) /* the steps have spread them over the others */
        core->preset_generator_words = ALL_WORDS;
    return (tc_draw){first, second};
}

static void note_preset(tc_core *core)
{
    tc_core_note(core, "the assembly used a random number generator that it had not seeded; its "
                       "state came from 'prng-seed', and a card's would depend on what ran before");
}

bool tc_generator_note_use(tc_core *core, const tc_op *op)
{
    const bool is_kept = op->to[0] != TC_DISCARDED;
    if (is_kept && core->preset_generator_words)
        note_preset(core);
    return is_kept;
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
        const uint64_t low = (uint64_t)~value << 32 | value;
        write_pair(core, TC_CSR_PRNG_0_0, low);
        write_pair(core, TC_CSR_PRNG_1_0, rotate_left(low, 13));
        core->preset_generator_words = 0;
    } else {
        core->csrs[csr].bits = value;
        core->preset_generator_words &= (uint8_t) ~(1u << (csr - TC_CSR_PRNG_0_0));
    }
}

/* The state that poplibs' setSeed gives for the seed {prng-seed, piece} and the modifier 0, so that
 * a card can be given the same. */
static void preset(tc_core *core)
{
    const tc_turn *turn = core->tile->turn;
    core->csrs[TC_CSR_PRNG_0_0].bits = turn->program->prng_seed;
    core->csrs[TC_CSR_PRNG_0_1].bits = (uint32_t)turn->program->piece;
    core->csrs[TC_CSR_PRNG_1_0].bits =
        0xaaaaaaa0 ^ (turn->vertex->tile << 4 | core->context.number);
    core->csrs[TC_CSR_PRNG_1_1].bits = 0x55555555;
    core->preset_generator_words = ALL_WORDS;
    for (int i = 0; i < WARM_UP_DRAWS; i++)
        tc_generator_draw(core);
}

void tc_generator_load(tc_core *core)
{
    const tc_generator *saved = lasting(core);
    if (!saved->is_set) {
        preset(core);
        return;
    }
    for (size_t i = 0; i < TC_GENERATOR_WORDS; i++)
        core->csrs[TC_CSR_PRNG_0_0 + i].bits = saved->words[i];
    core->preset_generator_words = saved->preset_words;
}

void tc_generator_save(const tc_core *core)
{
    tc_generator *saved = lasting(core);
    *saved = (tc_generator){.is_set = true, .preset_words = core->preset_generator_words};
    for (size_t i = 0; i < TC_GENERATOR_WORDS; i++)
        saved->words[i] = core->csrs[TC_CSR_PRNG_0_0 + i].bits;
}
