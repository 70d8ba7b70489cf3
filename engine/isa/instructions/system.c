/* Control and status registers, and the supervisor's instructions that start and await workers. */
#include "engine/isa/core/faults.h"
#include "engine/isa/core/flow.h"
#include "engine/isa/core/generator.h"
#include "engine/isa/core/life.h"
#include "engine/isa/core/unknown.h"
#include "engine/isa/instructions/family.h"
#include "engine/isa/instructions/weights.h"

#include <inttypes.h>

enum {
    ZERO_ACCUMULATORS = 1 << 3,
    ZERO_WEIGHTS = 1 << 2,
    LOCAL_SYNC_ZONE = 1,
    STATUS_ACTIVE = 1,
    VERTEX_BASE_MASK = 0xffffc
};

/* TC_CSR_COUNT, after a finding, if the context has no such register. */
static tc_csr find_csr(tc_core *core, const tc_op *op, size_t operand)
{
    const uint32_t index = op->numbers[operand] + (op->form->flags & TC_AUX ? TC_CSR_UPPER : 0);
    const tc_csr csr =
        tc_csr_find(index, core->mode == TC_SUPERVISING ? TC_ON_SUPERVISOR : TC_ON_WORKER);
    if (csr != TC_CSR_COUNT && tc_flags_fit_device(tc_csrs[csr].flags, core->device))
        return csr;
    tc_phrase why = {""};
    tc_phrase_add(&why, "names control register 0x%" PRIx32 ", which %s", index,
                  csr != TC_CSR_COUNT            ? "only ipu21 has"
                  : core->mode == TC_SUPERVISING ? "the ISA manual does not give the supervisor"
                                                 : "a worker does not have");
    tc_core_refuse(core, op, why.text);
    return TC_CSR_COUNT;
}

static bool is_active(const tc_tile_run *tile, uint32_t worker, uint64_t cycle)
{
    return tile->unawaited >> worker & 1 && tc_tile_run_end_cycle(tile, worker) > cycle;
}

static tc_word read_csr(tc_core *core, const tc_op *op, tc_csr csr)
{
    uint32_t status = STATUS_ACTIVE;
    switch (csr) {
    case TC_CSR_PC:
        return (tc_word){tc_tile_run_address(core->tile, op->place), 0};
    case TC_CSR_WSR:
        if (core->tile->turn->vertex->n_workers <= 1)
            tc_core_note(core, "the vertex has one worker, which reads its own number from $WSR; a "
                               "card may give it any worker, and other workers were not tested");
        return core->csrs[csr];
    case TC_CSR_COUNT_L:
    case TC_CSR_COUNT_U:
        tc_core_note(core, "the assembly reads the cycle counter, which here counts simulated "
                           "cycles from the vertex's start");
        return (tc_word){(uint32_t)(core->context.cycle >> (csr == TC_CSR_COUNT_U ? 32 : 0)), 0};
    case TC_CSR_FP_STS:
        return (tc_word){core->csrs[csr].bits, core->unknown_fp_flags & ~core->csrs[csr].bits};
    case TC_CSR_DBG_DATA:
        return core->tile->debug_data;
    case TC_CSR_CTXT_STS:
        for (uint32_t worker = 0; worker < TC_WORKERS_MAX; worker++)
            status |= (uint32_t)is_active(core->tile, worker, core->context.cycle)
                      << 2 * (worker + 1);
        return (tc_word){status, 0};
    default:
        return tc_generator_has_csr(csr) ? (tc_word){tc_generator_get(core, csr), 0}
                                         : core->csrs[csr];
    }
}

static void get(tc_core *core, const tc_op *op)
{
    const tc_csr csr = find_csr(core, op, 1);
    if (csr != TC_CSR_COUNT)
        tc_put(core, op, 0, read_csr(core, op, csr));
    if (csr == TC_CSR_FP_STS)
        core->origins[op->to[0]].kind = TC_FROM_FP_FLAGS;
}

static void clear_fp_state(tc_core *core, uint32_t bits)
{
    core->csrs[TC_CSR_FP_STS].bits &= ~bits;
    core->unknown_fp_flags &= ~bits;
    if (bits & ZERO_ACCUMULATORS) {
        memset(core->accumulators, 0, sizeof core->accumulators);
        memset(core->accumulator_origins, 0, sizeof core->accumulator_origins);
    }
}

static uint32_t control_bits(tc_core *core, const tc_op *op, uint32_t mask)
{
    return tc_unknown_decide(core, op, 1, mask, "sets a control register from") & mask;
}

static void write_control(tc_core *core, const tc_op *op, uint32_t bits)
{
    if (bits)
        tc_core_note(core, "the ISA manual does not describe $CR; here its bit 2 clears the "
                           "weights, as poplibs expects, and its other bits do nothing");
    if (bits & ZERO_WEIGHTS)
        tc_weights_clear(core, op);
}

/* Writes to bits that are read-only are ignored. */
static void put(tc_core *core, const tc_op *op)
{
    const tc_csr csr = find_csr(core, op, 0);
    if (csr == TC_CSR_COUNT)
        return;
    const uint32_t writable = tc_csrs[csr].writable;
    if (csr == TC_CSR_FP_NFMT || csr == TC_CSR_FP_INFMT)
        core->unset_quarter_settings &= (uint8_t)~writable;
    if (csr == TC_CSR_FP_SCL || csr == TC_CSR_FP_ISCL)
        core->unset_quarter_settings &= (uint8_t)~TC_QUARTER_SCALE;
    if (csr == TC_CSR_FP_CLR)
        clear_fp_state(core, control_bits(core, op, TC_FP_TRAPS | ZERO_ACCUMULATORS));
    else if (tc_generator_has_csr(csr))
        tc_generator_put(core, csr, control_bits(core, op, UINT32_MAX));
    else if (csr == TC_CSR_CR)
        write_control(core, op, control_bits(core, op, UINT32_MAX));
    else if (csr == TC_CSR_CCCSLOAD)
        tc_weights_point(core, op);
    else if (csr == TC_CSR_DBG_DATA)
        core->tile->debug_data = tc_get(core, op, 1);
    else if (writable == UINT32_MAX) /* it holds data, and controls nothing */
        core->csrs[csr] = tc_get(core, op, 1);
    else
        core->csrs[csr].bits =
            (core->csrs[csr].bits & ~writable) | control_bits(core, op, writable);
}

/* Vets the operands of `run` and `runall`. */
static bool prepare_workers(tc_core *core, const tc_op *op, tc_worker_start *how)
{
    const tc_word entry = tc_get(core, op, 0), base = tc_get(core, op, 1);
    *how = (tc_worker_start){.vertex_base = base.bits, .supervisor = core};
    if (entry.unknown || base.unknown) {
        tc_unknown_report(core, op, "was stopped, since it starts a worker with");
        tc_core_stop(core);
        return false;
    }
    if (base.bits % 4) {
        tc_core_refuse(core, op, "gives a worker a vertex address that is not a multiple of 4");
        return false;
    }
    tc_checker_order(core->context.checker, 1 << TC_SUPERVISOR);
    return tc_flow_find_place(core, op, entry.bits, "starts a worker at", &how->place);
}

static void start_worker(tc_core *core, uint32_t worker, tc_worker_start how, uint32_t offset)
{
    how.vertex_base = (how.vertex_base + offset) & VERTEX_BASE_MASK;
    how.cycle = tc_round_up(core->context.cycle + 1, TC_WORKERS_MAX);
    tc_life_start_worker(core->tile, worker, how);
}

/* The manual does not say which idle worker is taken. One that has not run since the last `sync`
 * comes first, so that as many races as possible are between different workers. */
static uint32_t next_free_worker(const tc_tile_run *tile)
{
    uint32_t first_done = 0;
    for (uint32_t worker = 0; worker < TC_WORKERS_MAX; worker++) {
        if (!(tile->unawaited >> worker & 1))
            return worker;
        if (tc_tile_run_end_cycle(tile, worker) < tc_tile_run_end_cycle(tile, first_done))
            first_done = worker;
    }
    return first_done;
}

static void run(tc_core *core, const tc_op *op)
{
    tc_worker_start how;
    if (!prepare_workers(core, op, &how))
        return;
    if (how.vertex_base >= core->tile->stacks->whole.start &&
        how.vertex_base <= core->tile->state.end)
        tc_core_note_hazard(core, TC_BAD_INSTRUCTION,
                            "`run` was given the address of the state or the stack, and adds the "
                            "tile's first address to it; subtract TMEM_REGION0_BASE_ADDR first");
    start_worker(core, next_free_worker(core->tile), how,
                 4 * op->numbers[2] + core->device->first_address);
}

static void runall(tc_core *core, const tc_op *op)
{
    tc_worker_start how;
    if (core->tile->unawaited)
        tc_core_refuse(core, op,
                       "starts all workers while some may be running; wait with `sync "
                       "TEXCH_SYNCZONE_LOCAL` first");
    else if (prepare_workers(core, op, &how))
        for (uint32_t worker = 0; worker < TC_WORKERS_MAX; worker++)
            start_worker(core, worker, how, 4 * op->numbers[2] * worker);
}

static void await_workers(tc_core *core, const tc_op *op)
{
    tc_tile_run *tile = core->tile;
    if (op->numbers[0] != LOCAL_SYNC_ZONE) {
        tc_core_refuse(core, op,
                       "waits for other tiles, which a vertex cannot do; its own workers are "
                       "TEXCH_SYNCZONE_LOCAL");
        return;
    }
    for (uint32_t worker = 0; worker < TC_WORKERS_MAX; worker++)
        if (is_active(tile, worker, core->context.cycle))
            core->context.cycle = tc_tile_run_end_cycle(tile, worker);
    if (tile->unawaited)
        tc_checker_order(core->context.checker, tile->unawaited);
    tile->unawaited = 0;
    tile->common.in_use = 0;
}

static void trap(tc_core *core, const tc_op *op)
{
    tc_core_report(core, op, TC_CRASH, TC_NO_ADDRESS, "hits a breakpoint; the kernel was stopped");
    tc_core_stop(core);
}

#define UPPER (TC_ON_WORKER | TC_AUX | TC_SYSTEM)
#define SUPERVISORS (TC_ON_SUPERVISOR | TC_SYSTEM | TC_SOLO)

/* clang-format off */
static const tc_form forms[] = {
    {"get", {TC_M_OUT(1), TC_CSR}, TC_ON_BOTH | TC_SYSTEM, 1, get,
     "Reads a control and status register whose index is below 256."},
    {"put", {TC_CSR, TC_M(1)}, TC_ON_BOTH | TC_SYSTEM, 1, put,
     "Writes a control and status register whose index is below 256."},
    {"run", {TC_M(1), TC_M(1), TC_ZIMM(16)}, SUPERVISORS, 1, run,
     "Starts an idle worker at the first register's address. Its vertex address is the second "
     "register, plus the number of words, plus the tile's first address."},
    {"runall", {TC_M(1), TC_M(1), TC_ZIMM(16)}, SUPERVISORS, 1, runall,
     "Starts all six workers at the first register's address. Their vertex addresses begin at the "
     "second register, and are that number of words apart."},
    {"sync", {TC_ZIMM(8)}, SUPERVISORS, 1, await_workers,
     "With TEXCH_SYNCZONE_LOCAL, waits until no worker is running."},
    {"trap", {TC_ZIMM(4)}, TC_ON_BOTH | TC_SYSTEM | TC_SOLO, 1, trap,
     "Raises a breakpoint, which is reported as a crash."},
    {"uget", {TC_A_OUT(1), TC_CSR}, UPPER, 1, get,
     "Reads a control and status register whose index is 256 or more."},
    {"uput", {TC_CSR, TC_A(1)}, UPPER, 1, put,
     "Writes a control and status register whose index is 256 or more."},
};
/* clang-format on */

const tc_form_family tc_system_forms = {"System", TC_COUNT(forms), forms};
