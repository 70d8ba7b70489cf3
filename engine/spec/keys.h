/* Lists the keys of a spec that are not a codelet's parameters, and finds the parameters that any
 * other key sets. */
#ifndef TC_SPEC_KEYS_H
#define TC_SPEC_KEYS_H

#include "engine/codelet/codelet.h"
#include "engine/support/suggest.h"

enum {
    TC_TEST_NAME,
    TC_TEST_CODELET,
    TC_TEST_MATRIX,
    TC_TEST_EXCLUDE,
    TC_TEST_INPUTS,
    TC_TEST_EXPECT,
    TC_TEST_ALLOW,
    TC_TEST_TOLERANCE,
    TC_TEST_SKIP,
    TC_TEST_GOLDEN,
    TC_TEST_NIGHTLY,
    TC_TEST_KEY_COUNT
};
extern const tc_param tc_test_keys[TC_TEST_KEY_COUNT];

/* A suite also takes the test keys from TC_TEST_SKIP on, and the parameter `strict`. */
enum { TC_SUITE_NAME, TC_SUITE_DEFAULTS, TC_SUITE_TESTS, TC_SUITE_KEY_COUNT };
extern const tc_param tc_suite_keys[TC_SUITE_KEY_COUNT];

/* Keys of `expect` other than tensors' names. */
enum {
    TC_EXPECT_CYCLES,
    TC_EXPECT_TILE_BYTES,
    TC_EXPECT_TILE_TOTAL_BYTES,
    TC_EXPECT_REGIONS,
    TC_EXPECT_FINDING,
    TC_EXPECT_KEY_COUNT
};
extern const tc_param tc_expect_keys[TC_EXPECT_KEY_COUNT];

/* The row with this name; n_params if there is none. */
size_t tc_keys_find(const tc_param *params, size_t n_params, const char *name);

/* A case's values are the common parameters and then the codelet's; a slot is a place in them. */
static inline size_t tc_slot_count(const tc_codelet *codelet)
{
    return TC_COMMON_COUNT + codelet->n_params;
}

static inline const tc_param *tc_slot_param(const tc_codelet *codelet, size_t slot)
{
    return slot < TC_COMMON_COUNT ? &tc_common_params[slot]
                                  : &codelet->params[slot - TC_COMMON_COUNT];
}

/* The parameters that a key sets: by name or alias one, by shorthand several, or else none. */
typedef struct {
    const char *name; /* canonical */
    bool is_shorthand;
    size_t n_slots, slots[4];
} tc_key;
tc_key tc_keys_resolve(const tc_codelet *codelet, const char *name);

static inline uint32_t tc_key_flags(const tc_codelet *codelet, const tc_key *key)
{
    return key->n_slots ? tc_slot_param(codelet, key->slots[0])->flags : 0;
}

/* Whether any of the codelets has this parameter. */
bool tc_keys_is_parameter(tc_codelets codelets, const char *name);
void tc_keys_offer_parameters(const tc_codelet *codelet, tc_suggest *suggest);
void tc_keys_offer(const tc_param *params, size_t n_params, tc_suggest *suggest);

#endif
