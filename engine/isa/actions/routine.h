/* A routine does the middle of one kind of action. The registers that the action names have been
 * set before it, and are read after it. Only engine/isa/actions uses this. */
#ifndef TC_ISA_ACTIONS_ROUTINE_H
#define TC_ISA_ACTIONS_ROUTINE_H

#include "engine/isa/core/lineage.h"

typedef void tc_routine(tc_core *core, const tc_op *op, const tc_action *action);

tc_routine tc_do_start, tc_do_enter, tc_do_leave, tc_do_fence, tc_do_unset;
tc_routine tc_do_watch, tc_do_check_inline, tc_do_check_call;
tc_routine tc_do_load, tc_do_store, tc_do_memcpy, tc_do_memmove, tc_do_memset, tc_do_memcmp,
    tc_do_strlen;
tc_routine tc_do_wide, tc_do_maths, tc_do_convert, tc_do_print, tc_do_fail;

/* The place of the user's code that the running function was called from. */
uint32_t tc_frames_caller(const tc_core *core);
/* Gives each register in the set the value of one that nothing has written. */
void tc_registers_spoil(tc_core *core, uint32_t set);

TC_ALWAYS_INLINE tc_kept_word tc_slot_known(uint32_t bits)
{
    return (tc_kept_word){.word.bits = bits};
}

TC_ALWAYS_INLINE tc_kept_word tc_taken(const tc_core *core, const tc_action *action, size_t index)
{
    const tc_action_word it = action->taken[index];
    return it.is_constant ? tc_slot_known(it.value) : core->slots.current[it.value];
}

TC_ALWAYS_INLINE uint64_t tc_taken_pair(const tc_core *core, const tc_action *action, size_t index)
{
    return tc_taken(core, action, index).word.bits |
           (uint64_t)tc_taken(core, action, index + 1).word.bits << 32;
}

TC_ALWAYS_INLINE tc_kept_word *tc_given(const tc_core *core, const tc_action *action, size_t index)
{
    return &core->slots.current[action->given[index].value];
}

/* The first word that an action takes which has unknown bits, or else a known one. */
static inline tc_kept_word tc_first_unknown(const tc_core *core, const tc_action *action)
{
    for (size_t i = 0; i < action->n_taken; i++)
        if (tc_taken(core, action, i).word.unknown)
            return tc_taken(core, action, i);
    return tc_slot_known(0);
}

/* Gives words of a result, which are unknown if any word that was taken is. */
static inline void tc_give(const tc_core *core, const tc_action *action, size_t first,
                           size_t n_words, uint64_t bits)
{
    const tc_kept_word doubt = tc_first_unknown(core, action);
    for (size_t i = 0; i < n_words; i++, bits >>= 32)
        *tc_given(core, action, first + i) = (tc_kept_word){
            {(uint32_t)bits, doubt.word.unknown ? UINT32_MAX : 0}, .origin = doubt.origin};
}

TC_ALWAYS_INLINE void tc_slot_to_register(tc_core *core, size_t number, tc_kept_word slot)
{
    core->registers[number] = slot.word;
    if (slot.word.unknown)
        core->origins[number] = slot.origin;
    if (number < TC_A0)
        tc_lineage_set(core, number, slot.lineage);
}

TC_ALWAYS_INLINE tc_kept_word tc_slot_of_register(const tc_core *core, size_t number)
{
    return (tc_kept_word){core->registers[number], number < TC_A0 ? core->lineages[number] : 0,
                          core->origins[number]};
}

#endif
