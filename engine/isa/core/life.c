/* Gives a context what the hardware and the runtime give it, and leaves all else unknown. */
#include "engine/isa/core/life.h"

#include "engine/isa/core/faults.h"
#include "engine/isa/core/generator.h"
#include "engine/isa/core/lineage.h"
#include "engine/isa/core/unknown.h"

static uint32_t initial_fp_control(const tc_program *program)
{
    return (program->traps ? TC_FP_TRAPS : 0u) | (program->fp_mode.nanoo ? TC_FP_NANOO : 0u) |
           (program->rounds_stochastically ? TC_FP_STOCHASTIC : 0u);
}

static void reset(tc_tile_run *tile, tc_core *core)
{
    const tc_device *device = tile->turn->program->device;
    *core = (tc_core){.device = device,
                      .tile = tile,
                      .memory = tile->turn->memory,
                      .unknown_memory = tc_unknown_memory,
                      .data = {tile->stacks->whole.end, device->end_address},
                      .loaded_cycle = UINT64_MAX,
                      .unset_quarter_settings = TC_QUARTER_SETTINGS};
    for (uint32_t i = 0; i < TC_REGISTER_COUNT; i++) {
        const bool is_constant =
            i == TC_MWORKER_BASE || i == TC_MVERTEX_BASE || i == TC_MZERO || i >= TC_AZEROS;
        core->registers[i] = is_constant ? (tc_word){0} : tc_unwritten_register(i);
        core->origins[i] = (tc_unknown_origin){TC_FROM_REGISTER, i, 0};
    }
    for (uint32_t i = 0; i < TC_ACCUMULATORS; i++)
        core->accumulators[i] = tc_unwritten_register(0);
    tc_lineage_reset(core);
}

static tc_core *start(tc_tile_run *tile, uint32_t context, uint32_t place, uint64_t cycle)
{
    tc_core *core = &tile->cores[context];
    const uint8_t bit = (uint8_t)(1u << context);
    if (!(tile->started & bit))
        reset(tile, core);
    if (!tile->activities[context].cycles)
        tile->activities[context] = (tc_activity){.worker = context, .start_cycle = cycle};
    tile->started |= bit;
    tile->running |= bit;
    core->context = tc_checker_start_context(tile->turn->checker, context);
    core->context.follows_unwritten = true;
    core->context.cycle = cycle;
    core->first_stamp = core->context.stamp + tile->first_site;
    core->place = place;
    core->stack =
        tc_stacks_bounds(tile->stacks, tile->linked, context, tc_tile_run_address(tile, place));
    return core;
}

void tc_life_start_worker(tc_tile_run *tile, uint32_t worker, tc_worker_start how)
{
    tc_core *core = start(tile, worker, how.place, how.cycle);
    core->mode = TC_WORKING;
    core->context.cycle += worker;
    core->csrs[TC_CSR_WSR].bits = worker;
    core->registers[TC_MWORKER_BASE].bits = core->csrs[TC_CSR_WORKER_BASE].bits =
        tile->stacks->tops[worker];
    core->registers[TC_MVERTEX_BASE].bits = core->csrs[TC_CSR_VERTEX_BASE].bits = how.vertex_base;
    core->csrs[TC_CSR_FP_STS].bits = core->unknown_fp_flags = 0;
    core->csrs[TC_CSR_FP_CTL].bits = initial_fp_control(tile->turn->program);
    core->csrs[TC_CSR_TAS] = core->csrs[TC_CSR_REPEAT_FIRST] = core->csrs[TC_CSR_REPEAT_END] =
        tc_unwritten_register(0);
    tc_generator_load(core);
    if (!how.supervisor)
        return;
    core->csrs[TC_CSR_FP_CTL] = how.supervisor->csrs[TC_CSR_FP_ICTL];
    core->csrs[TC_CSR_FP_NFMT].bits = how.supervisor->csrs[TC_CSR_FP_INFMT].bits;
    core->csrs[TC_CSR_FP_SCL] = how.supervisor->csrs[TC_CSR_FP_ISCL];
    core->unset_quarter_settings = how.supervisor->unset_quarter_settings;
    tile->unawaited |= (uint8_t)(1u << worker);
}

uint32_t tc_life_return_address(const tc_tile_run *tile)
{
    return tile->linked->code_address - 8;
}

void tc_life_start_supervisor(tc_tile_run *tile, uint32_t place)
{
    tc_core *core = start(tile, TC_SUPERVISOR, place, 0);
    core->mode = TC_SUPERVISING;
    core->registers[TC_M0] = (tc_word){tile->state.start, 0};
    core->registers[TC_LR] = (tc_word){tc_life_return_address(tile), 0};
    core->registers[TC_SP] = (tc_word){tile->stacks->tops[TC_SUPERVISOR], 0};
    core->csrs[TC_CSR_FP_ICTL].bits = initial_fp_control(tile->turn->program);
}

void tc_life_resume_supervisor(tc_tile_run *tile, uint32_t place)
{
    tc_core *core = &tile->cores[TC_SUPERVISOR];
    const tc_interval stack = core->stack; /* it was declared for the entry */
    memset(tile->activities, 0, sizeof tile->activities);
    start(tile, TC_SUPERVISOR, place, 0);
    core->mode = TC_SUPERVISING;
    core->stack = stack;
    core->context.cycle = TC_SUPERVISOR_LATENCY; /* the row's jump back */
}

void tc_life_return(tc_core *core, const tc_op *op)
{
    const tc_tile_run *tile = core->tile;
    const tc_word sp = core->registers[TC_SP];
    const uint32_t first_sp = tile->stacks->tops[TC_SUPERVISOR];
    const uint32_t control = core->csrs[TC_CSR_FP_ICTL].bits;
    tc_phrase faults = {""};
    if (core->registers[TC_FP].bits != tc_unwritten_register(TC_FP).bits)
        tc_phrase_add(&faults, ", and without restoring $m9");
    if (sp.unknown)
        tc_phrase_add(&faults, ", and without restoring $sp");
    else if (sp.bits != first_sp)
        tc_phrase_add(&faults, ", and without restoring $sp, which is off by %d bytes",
                      (int)(int32_t)(sp.bits - first_sp));
    if (control != initial_fp_control(tile->turn->program))
        tc_phrase_add(&faults, ", and without restoring $FP_ICTL, which was 0x%x and is 0x%x",
                      (unsigned)initial_fp_control(tile->turn->program), (unsigned)control);
    for (tc_csr base = TC_CSR_INCOMING_BASE; base <= TC_CSR_OUTGOING_BASE; base++)
        if (core->csrs[base].bits)
            tc_phrase_add(&faults, ", and without restoring $%s, which was 0 and is 0x%x",
                          tc_csrs[base].name, (unsigned)core->csrs[base].bits);
    if (tile->unawaited)
        tc_phrase_add(
            &faults,
            ", and while workers may be running; `sync TEXCH_SYNCZONE_LOCAL` waits for them");
    if (faults.text[0])
        tc_core_report(core, op, TC_BAD_RETURN, TC_NO_ADDRESS, "returns%s",
                       faults.text + strlen(", and"));
    core->mode = TC_IDLE;
}

void tc_life_end(tc_core *core)
{
    const uint32_t context = core->context.number;
    tc_activity *activity = &core->tile->activities[context];
    if (context != TC_SUPERVISOR)
        tc_generator_save(core);
    tc_checker_end_context(&core->context);
    core->tile->running &= (uint8_t) ~(1u << context);
    activity->cycles =
        core->context.cycle - (context == TC_SUPERVISOR ? 0 : context) - activity->start_cycle;
    activity->loads += core->context.loads;
    activity->stores += core->context.stores;
    activity->fp_flags |= core->csrs[TC_CSR_FP_STS].bits;
}
