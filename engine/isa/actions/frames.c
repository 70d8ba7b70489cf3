/* A compiled function's slots, and its local variables on the stack. */
#include "engine/check/fault.h"
#include "engine/isa/actions/routine.h"
#include "engine/isa/core/faults.h"
#include "engine/isa/core/unknown.h"

#include <inttypes.h>

enum { FIRST_CAPACITY = 1024, SLOTS_MAX = 1 << 20 };

/* A function's first slot holds this in its word. */
typedef struct {
    uint32_t callers_slots; /* their index */
    uint32_t caller;        /* a place */
} link;

static link link_of(const tc_core *core)
{
    const tc_word word = core->slots.current->word;
    return (link){word.bits, word.unknown};
}

uint32_t tc_frames_caller(const tc_core *core)
{
    return link_of(core).caller;
}

static uint32_t find_caller(const tc_core *core, const tc_op *op)
{
    const tc_linked *linked = core->tile->linked;
    const uint32_t call = (core->registers[TC_LR].bits - linked->code_address) / 4 - 1;
    if (call >= linked->n_instructions)
        return op->place;
    const tc_action *action = linked->instructions[call].action;
    if (action && !core->slots.n_used) /* the vertex starts here */
        return op->place;
    return action && action->is_in_library ? tc_frames_caller(core) : call;
}

static bool grow(tc_core *core, uint32_t n_needed)
{
    tc_slot_stack *slots = &core->slots;
    const uint32_t capacity = TC_MAX(2 * n_needed, FIRST_CAPACITY);
    tc_kept_word *all = tc_arena_bytes(core->tile->scratch, capacity * sizeof *all);
    if (!all)
        return false;
    if (slots->n_used)
        memcpy(all, slots->all, slots->n_used * sizeof *all);
    *slots = (tc_slot_stack){all, all + (slots->n_used ? slots->current - slots->all : 0),
                             slots->n_used, capacity};
    return true;
}

static bool has_stack(tc_core *core, const tc_op *op, const tc_action *action)
{
    const tc_word top = core->registers[TC_SP];
    if (top.unknown || top.bits > core->stack.end || top.bits % 8)
        tc_core_report(core, op, TC_STACK_OVERFLOW, TC_NO_ADDRESS,
                       "was stopped, since this function was called with no $sp that points into "
                       "the stack and is aligned to 8 bytes; a worker's assembly must first copy "
                       "$mworker_base to $sp");
    else if (top.bits < core->stack.start + action->size_bytes ||
             core->slots.n_used + action->number > SLOTS_MAX)
        tc_core_report(core, op, TC_STACK_OVERFLOW, TC_NO_ADDRESS,
                       "was stopped, since its calls are nested too deeply for its stack of "
                       "%" PRIu32 " bytes",
                       core->tile->stacks->tops[core->context.number] - core->stack.start);
    else
        return true;
    return false;
}

void tc_do_enter(tc_core *core, const tc_op *op, const tc_action *action)
{
    tc_slot_stack *slots = &core->slots;
    const uint32_t n_needed = slots->n_used + action->number;
    if (!has_stack(core, op, action) || (n_needed > slots->capacity && !grow(core, n_needed))) {
        tc_core_stop(core);
        return;
    }
    const tc_word made = {(uint32_t)(slots->current - slots->all), find_caller(core, op)};
    slots->current = slots->all + slots->n_used;
    slots->current->word = made;
    slots->n_used = n_needed;
    *tc_given(core, action, 1) = tc_slot_of_register(core, TC_SP);

    /* What an earlier call left there is no value of this one's variables. */
    const uint32_t frame = core->registers[TC_SP].bits -= action->size_bytes;
    memset(tc_unknown_memory + frame, 0xff, action->size_bytes);
    tc_unknown_start_memory((tc_interval){frame, frame + action->size_bytes});
}

void tc_do_leave(tc_core *core, const tc_op *op, const tc_action *action)
{
    tc_slot_stack *slots = &core->slots;
    slots->n_used = (uint32_t)(slots->current - slots->all);
    slots->current = slots->all + link_of(core).callers_slots;
    tc_registers_spoil(core, action->number);
    op->execute(core, op);
}

void tc_do_start(tc_core *core, const tc_op *op, const tc_action *action)
{
    (void)op;
    const uint32_t n_workers = TC_MAX(core->tile->turn->vertex->n_workers, 1);
    const bool is_one_of_several = n_workers > 1 || action->number;
    tc_slot_to_register(core, 1, tc_slot_known(is_one_of_several ? core->context.number : 0));
    tc_slot_to_register(core, 2, tc_slot_known(n_workers));
    /* Inline assembly may have ended the context's last run inside a function. */
    core->slots.n_used = 0;
}

void tc_do_unset(tc_core *core, const tc_op *op, const tc_action *action)
{
    for (size_t i = 0; i < action->n_given; i++)
        *tc_given(core, action, i) =
            (tc_kept_word){{tc_unwritten_register(0).bits & action->number, action->number},
                           .origin = {TC_FROM_VARIABLE, .place = op->place}};
}

void tc_do_fence(tc_core *core, const tc_op *op, const tc_action *action)
{
    (void)op;
    const uint32_t start = tc_taken(core, action, 0).word.bits + action->number;
    for (uint32_t at = start; at < start + action->size_bytes; at++) {
        if (tc_unknown_memory[at] != UINT8_MAX) {
            tc_fault_at_last_store(&core->context, TC_OUT_OF_BOUNDS_WRITE, at, action->text);
            return;
        }
    }
}
