/* Judges tile memory while a program is still running, for a step that must know whether its work
 * came out right: a later step will overwrite it, or a diagnosis depends on it. The rule is that of
 * match.h, without tolerance. Tensors here hold 32-bit words in order. */
#ifndef TC_JUDGE_CHECKPOINT_H
#define TC_JUDGE_CHECKPOINT_H

#include "engine/codelet/codelet.h"
#include "engine/ipu/machine.h"

/* A series of checkpoints. A kind is reported from the first that has it, and later ones add to its
 * count. A zeroed series has found nothing. */
typedef struct {
    tc_finding *first_of[TC_KIND_COUNT];
} tc_checkpoints;

typedef struct {
    tc_checkpoints *series;
    tc_machine *machine;
    uint32_t iteration; /* names it in findings */
} tc_checkpoint;

/* These report what is wrong with one block of a tensor, and return whether nothing is. */
bool tc_checkpoint_result(const tc_checkpoint *at, const tc_tensor *tensor, size_t block,
                          const uint8_t *expected);
bool tc_checkpoint_guards(const tc_checkpoint *at, const tc_tensor *tensor, size_t block);
bool tc_checkpoint_source(const tc_checkpoint *at, const tc_tensor *tensor, size_t block);

/* Whether a tensor now holds what the spec's `expect` says. It reports nothing. */
bool tc_checkpoint_meets(tc_machine *machine, const tc_tensor *tensor, const tc_data *expected,
                         tc_arena *arena);

#endif
