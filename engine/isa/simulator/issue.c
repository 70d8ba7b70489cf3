/* The simulator's inner loops: one for a worker, and one for the supervisor. */
#include "engine/isa/simulator/issue.h"

#include "engine/isa/core/faults.h"
#include "engine/isa/core/life.h"
#include "engine/model/alarm.h"

enum {
    GROUPS_A_TURN = TC_HISTORY_SHORT,
    PATIENT_TURNS = 1 << 15,
    ALL_WORKERS = (1 << TC_WORKERS_MAX) - 1
};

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
static bool start_turn(tc_core *core, tc_recorder *recorder, size_t n_groups, bool heeds_alarm)
{
    if (tc_alarm_has_rung && heeds_alarm) {
        const tc_op op = op_at(core);
        tc_core_report(core, &op, TC_TIMEOUT, TC_NO_ADDRESS,
                       "is still running when the case's time is up");
    } else if (tc_recorder_reserve(recorder, core->context.number, n_groups)) {
        return true;
    }
    tc_core_stop(core);
    return false;
}

TC_ALWAYS_INLINE void execute_halves(tc_core *core, const tc_issue_group *group)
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

TC_ALWAYS_INLINE void issue(tc_core *core, const tc_issue_group *group, tc_ring_entry *entry,
                            uint64_t cycle)
{
    core->context.cycle = cycle;
    if (group->is_simple) {
        group->first.execute(core, &group->first);
        tc_recorder_keep(entry, core, group, cycle, true);
    } else {
        execute_halves(core, group);
        tc_recorder_keep(entry, core, group, cycle, false);
    }
}

/* After `last` has jumped. Returns the cycles that this costs. */
static uint32_t end_jump(tc_core *core, tc_recorder *recorder, const tc_issue_group *last)
{
    const uint32_t cycles = core->stall_cycles;
    core->mode = TC_WORKING;
    recorder->tallies[last->place].n_jumps++;
    if (cycles) {
        recorder->tallies[last->place].other_cycles += cycles;
        core->stall_cycles = 0;
    }
    return cycles;
}

/* The entries of a ring that a worker's turn may still fill. They do not wrap. */
typedef struct {
    tc_ring_entry *next;
    const tc_ring_entry *end;
} room;

/* This and run_loop go on until the room is full or the mode changes, and return the next entry.
 * They keep the position and the clock in locals, which the compiler can leave in registers. */
__attribute__((noinline)) static tc_ring_entry *run_straight(tc_core *core, tc_recorder *recorder,
                                                             room left)
{
    const tc_issue_group *const groups = recorder->decoded->groups;
    const tc_issue_group *group = &groups[core->place];
    uint64_t cycle = core->context.cycle;
    while (left.next != left.end && group->modes & TC_WORKING) {
        const tc_issue_group *const last = group;
        issue(core, last, left.next++, cycle);
        tc_recorder_count(recorder, last->place);
        cycle += last->worker_cycles;
        group = last->next;
        if (core->mode == TC_WORKING)
            continue;
        if (core->mode != TC_JUMPING)
            break;
        cycle += end_jump(core, recorder, last);
        group = &groups[core->place];
    }
    core->context.cycle = cycle;
    core->place = group->place;
    if (core->mode == TC_ENTERING_LOOP)
        core->mode = TC_REPEATING;
    return left.next;
}

__attribute__((noinline)) static tc_ring_entry *run_loop(tc_core *core, tc_recorder *recorder,
                                                         room left)
{
    const tc_decoded *const decoded = recorder->decoded;
    const tc_issue_group *group = &decoded->groups[core->place];
    const tc_issue_group *const first = &decoded->groups[core->repeat_first];
    /* A loop that runs off the end of the code gets an end that is never reached. */
    const tc_issue_group *const end =
        decoded->groups + TC_MIN(core->repeat_end, decoded->linked->n_instructions + 1);
    uint64_t cycle = core->context.cycle;
    while (left.next != left.end && group->modes & TC_REPEATING) {
        issue(core, group, left.next++, cycle);
        tc_recorder_count(recorder, group->place);
        cycle += group->worker_cycles;
        group = group->next;
        if (!TC_LIKELY(core->mode == TC_REPEATING))
            break;
        if (group != end)
            continue;
        if (!TC_LIKELY(--core->csrs[TC_CSR_REPEAT_COUNT].bits)) {
            core->mode = TC_WORKING;
            break;
        }
        group = first;
    }
    core->context.cycle = cycle;
    core->place = group->place;
    return left.next;
}

static void take_worker_turn(tc_core *core, tc_recorder *recorder, size_t most_groups)
{
    tc_ring *const ring = &recorder->rings[core->context.number];
    tc_ring_entry *const start = tc_ring_next(ring);
    room left = {start,
                 start + TC_MIN(most_groups, GROUPS_A_TURN - ring->n_issued % GROUPS_A_TURN)};
    while (core->mode != TC_IDLE) {
        if (!(recorder->decoded->groups[core->place].modes & core->mode))
            refuse(core, recorder->decoded);
        else if (left.next == left.end)
            break;
        else
            left.next =
                (core->mode == TC_REPEATING ? run_loop : run_straight)(core, recorder, left);
    }
    ring->n_issued += (size_t)(left.next - start);
}

/* The running worker whose clock is furthest behind, or NULL. */
static tc_core *next_worker(tc_tile_run *tile)
{
    tc_core *next = NULL;
    for (uint32_t left = tile->running & ALL_WORKERS; left; left &= left - 1) {
        tc_core *core = &tile->cores[__builtin_ctz(left)];
        if (!next || core->context.cycle < next->context.cycle)
            next = core;
    }
    return next;
}

/* When time is up, a supervisor's workers get a while to end, since the endless loop may be its
 * own. */
static void run_workers(tc_tile_run *tile, tc_recorder *recorder)
{
    const size_t most_groups = tile->turn->program->runs_in_lockstep ? 1 : GROUPS_A_TURN;
    const uint64_t n_patient_turns = tile->started >> TC_SUPERVISOR ? PATIENT_TURNS : 0;
    uint64_t n_turns = 0;
    for (tc_core *core; !tile->was_stopped && (core = next_worker(tile));) {
        if (!start_turn(core, recorder, most_groups, ++n_turns > n_patient_turns))
            return;
        take_worker_turn(core, recorder, most_groups);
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
    tc_ring *ring = &recorder->rings[TC_SUPERVISOR];
    uint64_t ready[TC_REGISTER_COUNT] = {0};
    while (core->mode != TC_IDLE && !tile->was_stopped && start_turn(core, recorder, 1, true)) {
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
        const uint64_t issued = tile->unawaited ? next_free_slot(tile, unstalled) : unstalled;
        core->place = group->next->place;
        issue(core, group, tc_ring_next(ring), issued);
        tc_recorder_count(recorder, place);
        ring->n_issued++;
        recorder->tallies[place].n_jumps += core->mode == TC_JUMPING;
        if (core->mode == TC_JUMPING)
            core->mode = TC_SUPERVISING;
        for (size_t i = 0; i < group->n_writes; i++)
            ready[group->writes[i]] = issued + TC_SUPERVISOR_LATENCY;
        const uint32_t cycles = group->cycles + core->stall_cycles;
        recorder->tallies[place].supervisors_count++;
        recorder->tallies[place].other_cycles += waited + cycles;
        core->context.cycle += cycles;
        core->stall_cycles = 0;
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
