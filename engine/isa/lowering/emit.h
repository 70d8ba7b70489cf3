/* Writes instructions with their actions. An action is started, given its words, and then emitted;
 * giving it a word may first emit what computes that word. */
#ifndef TC_ISA_LOWERING_EMIT_H
#define TC_ISA_LOWERING_EMIT_H

#include "engine/isa/lowering/state.h"

static inline tc_low_word tc_low_constant(uint32_t number)
{
    return (tc_low_word){.number = number};
}

static inline bool tc_low_is_constant(tc_low_word word)
{
    return !word.slot && !word.symbol;
}

static inline tc_low_word tc_low_plus(tc_low_word word, uint32_t number)
{
    word.number += number;
    return word;
}

tc_low_word tc_low_new_slot(tc_lowering *l);

tc_action *tc_low_start(tc_lowering *l, tc_action_kind kind);
/* `number` is a register's, or TC_NO_REGISTER. */
void tc_low_take(tc_lowering *l, tc_action *action, uint32_t number, tc_low_word word);
void tc_low_give_to(tc_lowering *l, tc_action *action, uint32_t number, tc_low_word slot);
tc_low_word tc_low_give(tc_lowering *l, tc_action *action, uint32_t number);
void tc_low_emit(tc_lowering *l, const tc_action *action, const char *fmt, ...) TC_PRINTF(3, 4);
/* An instruction that needs no words. */
#define TC_LOW_EMIT_PLAIN(l, ...) \
    tc_low_emit((l), tc_low_start((l), TC_DO_INSTRUCTION), __VA_ARGS__)
/* For an action's `text`. */
const char *tc_low_keep(tc_lowering *l, const char *text);
void tc_low_copy(tc_lowering *l, const tc_low_word *to, const tc_low_word *from, size_t n_words);
/* Stops the kernel. `string` may be NULL; see TC_DO_FAIL. */
void tc_low_fail(tc_lowering *l, const char *text, const tc_low_word *string);

/* An instruction of the main pipeline, unless its result is known without it. */
tc_low_word tc_low_main(tc_lowering *l, const char *name, tc_low_word a, tc_low_word b);
tc_low_word tc_low_main_by(tc_lowering *l, const char *name, tc_low_word a, uint32_t number);
/* One of the aux pipeline. `ending` follows the operand of the first. */
tc_low_word tc_low_aux_of_one(tc_lowering *l, const char *name, tc_low_word a, const char *ending);
tc_low_word tc_low_aux(tc_lowering *l, const char *name, tc_low_word a, tc_low_word b);

/* Sets the place of what is emitted next, if the IR's location gives one. */
void tc_low_move_to(tc_lowering *l, const char *location);
bool tc_low_is_library_file(const tc_lowering *l, const char *path);
/* A path as findings give it. It outlives the lowering. */
const char *tc_low_path(tc_lowering *l, const char *path);

#endif
