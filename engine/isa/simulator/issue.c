/* The simulator's inner loops: one for a worker, and one for the supervisor. */
#include "engine/isa/simulator/issue.h"

#include "engine/isa/core/faults.h"
#include "engine/isa/core/life.h"
#include "engine/model/alarm.h"

enum { GROUPS_A_TURN = 1024, ALL_WORKERS = (1 << TC_WORKERS_MAX) - 1 };

/* An instruction to blame, for a fault that arises between two. */
static tc_op op_at(const tc_core *core)
{
    return (tc_op){.place = TC_MIN(core->place, core->tile->linked->n_instructions - 1)};
}

static void refuse(tc_core *core, const tc_decoded *decoded)
{
    const tc_op op = op_at(core);
    tc_core_refuse(core, &op, tc_decode_explain(decoded, core->place, core->mode).text);
}

/* Returns whether the context may go on. */
static bool start_turn(tc_core *core, tc_recorder *recorder, size_t n_groups)
{
    if (tc_alarm_has_rung) {
        const tc_op op = op_at(core);
        tc_core_report(core, &op, TC_TIMEOUT, TC_NO_ADDRESS,
                       "is still running when the case's time is up");
    } else if (tc_recorder_reserve(recorder, core->context.number, n_groups)) {
        return true;
    }
    tc_core_stop(core);
    return false;
}

TC_ALWAYS_INLINE void execute(tc_core *core, const tc_issue_group *group)
{
    group->first.execute(core, &group->first);
    if (!group->second.execute)
        return;
    group->second.execute(core, &group->second);
    for (size_t i = 0; i < group->n_held; i++) {
        const tc_word held = core->registers[TC_HELD + i];
        core->registers[group->held_for + i] = held;
        if (held.unknown)
            core->origins[group->held_for + i] = core->origins[TC_HELD + i];
    }
}

static void take_worker_turn(tc_core *core, tc_recorder *recorder)
{
    const tc_issue_group *const groups = recorder->decoded->groups;
    for (size_t n_left = GROUPS_A_TURN; n_left; n_left--) {
        const uint32_t place = core->place;
        const tc_issue_group *group = &groups[place];
        if (!TC_LIKELY(group->modes & core->mode)) {
            if (core->mode != TC_IDLE)
                refuse(core, recorder->decoded);
            return;
        }
        core->next_place = place + group->n_words;
        execute(core, group);
        const uint32_t cycles = TC_WORKERS_MAX * group->cycles + core->stall_cycles;
        tc_recorder_add(recorder, core, group, place, core->context.cycle, cycles);
        core->context.cycle += cycles;
        core->stall_cycles = 0;
        core->place = core->next_place;
        if (core->mode == TC_REPEATING && core->place == core->repeat_end) {
            if (--core->csrs[TC_CSR_REPEAT_COUNT].bits)
                core->place = core->repeat_first;
            else
                core->mode = TC_WORKING;
        }
    }
}

static void run_workers(tc_tile_run *tile, tc_recorder *recorder)
{
    for (uint32_t worker = 0; tile->running & ALL_WORKERS && !tile->was_stopped;
         worker = (worker + 1) % TC_WORKERS_MAX) {
        tc_core *core = &tile->cores[worker];
        if (!(tile->running >> worker & 1) || !start_turn(core, recorder, GROUPS_A_TURN))
            continue;
        take_worker_turn(core, recorder);
        if (core->mode == TC_IDLE)
            tc_life_end(core);
    }
}

/* The first cycle from this one on whose slot no worker holds. */
static uint64_t next_free_slot(const tc_tile_run *tile, uint64_t cycle)
{
    uint64_t earliest = UINT64_MAX;
    for (uint32_t slot = 0; slot < TC_WORKERS_MAX; slot++) {
        const uint64_t from =
            TC_MAX(cycle, tile->unawaited >> slot & 1 ? tc_tile_run_end_cycle(tile, slot) : 0);
        earliest = TC_MIN(earliest,
                          from + (slot + TC_WORKERS_MAX - from % TC_WORKERS_MAX) % TC_WORKERS_MAX);
    }
    return earliest;
}

static uint64_t when_operands_are_ready(const tc_op *op, const uint64_t *ready, uint64_t cycle)
{
    for (size_t i = 0; i < TC_OPERANDS_MAX; i++)
        if (op->form->operands[i].use & TC_READS)
            cycle = TC_MAX(cycle, ready[op->from[i]]);
    return cycle;
}

static void run_supervisor(tc_tile_run *tile, tc_recorder *recorder)
{
    tc_core *core = &tile->cores[TC_SUPERVISOR];
    uint64_t ready[TC_REGISTER_COUNT] = {0};
    while (core->mode != TC_IDLE && !tile->was_stopped && start_turn(core, recorder, 1)) {
        const uint32_t place = core->place;
        const tc_issue_group *group = &recorder->decoded->groups[place];
        if (!(group->modes & TC_SUPERVISING)) {
            refuse(core, recorder->decoded);
            return;
        }
        const uint64_t unstalled =
            when_operands_are_ready(&group->first, ready, core->context.cycle);
        /* The profile leaves out time spent waiting for workers, which is theirs. */
        const uint32_t waited = (uint32_t)(unstalled - core->context.cycle);
        const uint64_t issued = core->context.cycle =
            tile->unawaited ? next_free_slot(tile, unstalled) : unstalled;
        core->next_place = place + 1;
        execute(core, group);
        for (size_t i = 0; i < group->n_writes; i++)
            ready[group->writes[i]] = issued + TC_SUPERVISOR_LATENCY;
        const uint32_t cycles = group->cycles + core->stall_cycles;
        tc_recorder_add(recorder, core, group, place, issued, waited + cycles);
        core->context.cycle += cycles;
        core->stall_cycles = 0;
        core->place = core->next_place;
        run_workers(tile, recorder);
    }
}

void tc_issue_all(tc_tile_run *tile, tc_recorder *recorder)
{
    tc_alarm_has_rung = 0;
    if (tile->running >> TC_SUPERVISOR)
        run_supervisor(tile, recorder);
    run_workers(tile, recorder);
    for (uint32_t context = 0; context < TC_CONTEXTS_MAX; context++)
        if (tile->running >> context & 1)
            tc_life_end(&tile->cores[context]);
}
