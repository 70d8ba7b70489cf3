/* A variant is a case that `shrink` or `explore` has made out of one of the specs'. */
#ifndef TC_SEARCH_VARIANT_H
#define TC_SEARCH_VARIANT_H

#include "engine/spec/lone.h"

/* More would not fit the spec that is printed. */
enum { TC_VARIANT_ELEMS_MAX = 500000 };

typedef struct {
    tc_lone_test test;
    /* Inputs whose `initial` values replace what the test gives or generates. */
    size_t n_inputs;
    tc_tensor *inputs;
} tc_variant;

/* `nonce` is what `nonce: random` becomes. Failure shows in the arena, as it does below. */
tc_variant tc_variant_of_case(const tc_specs *specs, uint64_t ordinal, uint32_t nonce,
                              bool is_strict, tc_arena *arena);
tc_variant tc_variant_copy(const tc_variant *variant, tc_arena *arena);
/* Sets a parameter, on its axis if it has one. */
tc_variant tc_variant_with(tc_variant variant, const char *key, uint64_t number, tc_arena *arena);
/* Drops a key of the test, or with `inner`, a key of that key's mapping. */
tc_variant tc_variant_without(tc_variant variant, const char *key, const char *inner,
                              tc_arena *arena);

/* Whether the test gives a case that could run. */
bool tc_variant_vet(const tc_variant *variant, tc_arena *arena, tc_case *c, tc_error *err);
/* Sets the variant's inputs to those of its case that may be edited, as the test has them. The
 * ones that the test lists are left out unless `takes_listed`. False if it gives no case. */
bool tc_variant_take_inputs(tc_variant *variant, bool takes_listed, tc_arena *arena, tc_error *err);
/* Keeps the first values of each input that both have, or the last, and fills up with the
 * value nearest to 0. */
void tc_variant_carry(tc_variant *to, const tc_variant *from, bool keeps_last, tc_arena *arena);
/* The same case, with its inputs written into its test. */
tc_variant tc_variant_inline(const tc_variant *variant, tc_arena *arena);

/* Gives the input values of its own, and returns them. NULL: out of memory. */
uint8_t *tc_input_edit(tc_tensor *input, tc_arena *arena);

#endif
