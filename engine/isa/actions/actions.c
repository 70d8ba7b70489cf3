/* Moves an action's words between slots and registers, around its routine. */
#include "engine/isa/actions/actions.h"

#include "engine/isa/actions/routine.h"

/* What `carried` points to. */
typedef struct {
    tc_op op;
    const tc_action *action;
    tc_routine *routine; /* NULL: the instruction */
} wrapped;

static tc_routine *const routines[TC_ACTION_KINDS] = {
    [TC_DO_UNSET] = tc_do_unset,
    [TC_DO_START] = tc_do_start,
    [TC_DO_ENTER] = tc_do_enter,
    [TC_DO_LEAVE] = tc_do_leave,
    [TC_DO_FENCE] = tc_do_fence,
    [TC_DO_WATCH] = tc_do_watch,
    [TC_DO_CHECK_INLINE] = tc_do_check_inline,
    [TC_DO_CHECK_CALL] = tc_do_check_call,
    [TC_DO_LOAD] = tc_do_load,
    [TC_DO_STORE] = tc_do_store,
    [TC_DO_MEMCPY] = tc_do_memcpy,
    [TC_DO_MEMMOVE] = tc_do_memmove,
    [TC_DO_MEMSET] = tc_do_memset,
    [TC_DO_MEMCMP] = tc_do_memcmp,
    [TC_DO_STRLEN] = tc_do_strlen,
    [TC_DO_WIDE] = tc_do_wide,
    [TC_DO_MATHS] = tc_do_maths,
    [TC_DO_CONVERT] = tc_do_convert,
    [TC_DO_PRINT] = tc_do_print,
    [TC_DO_FAIL] = tc_do_fail,
};

TC_ALWAYS_INLINE void set_registers(tc_core *core, const tc_action *action)
{
    for (size_t i = 0; i < action->n_taken; i++)
        if (action->taken[i].in_register != TC_NO_REGISTER)
            tc_slot_to_register(core, action->taken[i].in_register, tc_taken(core, action, i));
}

TC_ALWAYS_INLINE void finish(tc_core *core, const wrapped *it, const tc_op *op)
{
    const tc_action *action = it->action;
    if (it->routine)
        it->routine(core, op, action);
    else
        op->execute(core, op);
    if (core->mode == TC_IDLE)
        return;
    for (size_t i = 0; i < action->n_given; i++)
        if (action->given[i].in_register != TC_NO_REGISTER)
            *tc_given(core, action, i) = tc_slot_of_register(core, action->given[i].in_register);
}

TC_ALWAYS_INLINE const wrapped *unwrap(const tc_op *op)
{
    return (const wrapped *)op->carried;
}

static void run(tc_core *core, const tc_op *op)
{
    set_registers(core, unwrap(op)->action);
    finish(core, unwrap(op), op->carried);
}

static void run_in_library(tc_core *core, const tc_op *op)
{
    tc_op blamed = *op->carried;
    blamed.place = tc_frames_caller(core);
    set_registers(core, unwrap(op)->action);
    finish(core, unwrap(op), &blamed);
}

/* Its words say what the registers must still hold. */
static void run_check(tc_core *core, const tc_op *op)
{
    finish(core, unwrap(op), op->carried);
}

static void run_copy(tc_core *core, const tc_op *op)
{
    const tc_action *action = unwrap(op)->action;
    for (size_t i = 0; i < action->n_given; i++)
        *tc_given(core, action, i) = tc_taken(core, action, i);
}

void tc_actions_wrap(tc_op *op, const tc_action *action, tc_arena *arena)
{
    const tc_action_kind kind = action->kind;
    const wrapped *made =
        tc_arena_copy(arena, &(wrapped){*op, action, routines[kind]}, sizeof *made);
    if (!made)
        return;
    op->carried = &made->op;
    /* These two need their own places, and the first has no slots yet. */
    const bool moves_blame = action->is_in_library && kind != TC_DO_ENTER && kind != TC_DO_UNSET;
    op->execute = kind == TC_DO_COPY                                       ? run_copy
                  : kind == TC_DO_CHECK_INLINE || kind == TC_DO_CHECK_CALL ? run_check
                  : moves_blame                                            ? run_in_library
                                                                           : run;
}
