/* Holds the tables of the keys that suites, tests and `expect` take. */
#include "engine/spec/keys.h"

const tc_param tc_test_keys[TC_TEST_KEY_COUNT] = {
    [TC_TEST_NAME] = {.name = "name",
                      .kind = TC_PARAM_TEXT,
                      .flags = TC_PARAM_REQUIRED,
                      .help = "the test's part of its cases' ids"},
    [TC_TEST_CODELET] = {.name = "codelet", .kind = TC_PARAM_TEXT, .help = "what to test"},
    [TC_TEST_MATRIX] =
        {.name = "matrix",
         .kind = TC_PARAM_NODE,
         .help = "axes whose cross product makes the cases: each a list, a range A..B, or all"},
    [TC_TEST_EXCLUDE] = {.name = "exclude",
                         .kind = TC_PARAM_NODE,
                         .help = "a list of mappings: combinations to drop"},
    [TC_TEST_INPUTS] = {.name = "inputs",
                        .kind = TC_PARAM_NODE,
                        .help = "data for input tensors, by name"},
    [TC_TEST_EXPECT] = {.name = "expect",
                        .kind = TC_PARAM_NODE,
                        .keys = tc_expect_keys,
                        .n_keys = TC_EXPECT_KEY_COUNT,
                        .help = "data for results, by name; limits; or a finding"},
    [TC_TEST_ALLOW] = {.name = "allow",
                       .kind = TC_PARAM_NODE,
                       .help = "finding kinds that become notes, each with its reason"},
    [TC_TEST_TOLERANCE] = {.name = "tolerance",
                           .kind = TC_PARAM_NODE,
                           .keys = tc_tolerance_keys,
                           .n_keys = TC_TOLERANCE_KEY_COUNT,
                           .help = "how far results may be from the reference and `expect`"},
    [TC_TEST_SKIP] = {.name = "skip", .kind = TC_PARAM_TEXT, .help = "the reason not to run it"},
    [TC_TEST_GOLDEN] = {.name = "golden",
                        .kind = TC_PARAM_BOOL,
                        .fallback = "true",
                        .help = "whether cases have golden lines"},
    [TC_TEST_NIGHTLY] = {.name = "nightly",
                         .kind = TC_PARAM_BOOL,
                         .fallback = "false",
                         .help = "run it only under --nightly"},
};

const tc_param tc_suite_keys[TC_SUITE_KEY_COUNT] = {
    [TC_SUITE_NAME] =
        {.name = "suite",
         .kind = TC_PARAM_TEXT,
         .help = "names the golden file and starts each id; the file's base name if omitted"},
    [TC_SUITE_DEFAULTS] = {.name = "defaults",
                           .kind = TC_PARAM_NODE,
                           .help = "keys for every test that does not set them"},
    [TC_SUITE_TESTS] = {.name = "tests",
                        .kind = TC_PARAM_NODE,
                        .flags = TC_PARAM_REQUIRED,
                        .help = "a list of tests"},
};

#define KIND_NAME(id, name, meaning) name,
static const char *const kind_names[] = {TC_FINDING_KINDS(KIND_NAME) NULL};

const tc_param tc_expect_keys[TC_EXPECT_KEY_COUNT] = {
    [TC_EXPECT_CYCLES] = {.name = "max-cycles",
                          .kind = TC_PARAM_INT,
                          .max = INT64_MAX,
                          .help = "the most cycles, estimated or simulated"},
    [TC_EXPECT_TILE_BYTES] = {.name = "max-tile-bytes",
                              .kind = TC_PARAM_INT,
                              .max = INT64_MAX,
                              .help = "the most data on the fullest tile, guards apart"},
    [TC_EXPECT_TILE_TOTAL_BYTES] =
        {.name = "max-tile-total-bytes",
         .kind = TC_PARAM_INT,
         .max = INT64_MAX,
         .help = "the most data, vertex state and code on a tile; only for assembly"},
    [TC_EXPECT_REGIONS] = {.name = "max-regions",
                           .kind = TC_PARAM_INT,
                           .max = INT64_MAX,
                           .help = "the most var regions of the slice"},
    /* Its words start after TC_NOTE. */
    [TC_EXPECT_FINDING] = {.name = "finding",
                           .kind = TC_PARAM_WORD,
                           .words = kind_names + 1,
                           .help = "makes a negative test, which passes only if this is found"},
};

size_t tc_keys_find(const tc_param *params, size_t n_params, const char *name)
{
    size_t row = 0;
    while (row < n_params && strcmp(params[row].name, name) != 0)
        row++;
    return row;
}

tc_key tc_keys_resolve(const tc_codelet *codelet, const char *name)
{
    tc_key key = {.name = name};
    for (size_t slot = 0; slot < tc_slot_count(codelet); slot++) {
        const tc_param *param = tc_slot_param(codelet, slot);
        if (strcmp(name, param->name) == 0 || (param->alias && strcmp(name, param->alias) == 0))
            return (tc_key){.name = param->name, .n_slots = 1, .slots = {slot}};
        if (param->shorthand && strcmp(name, param->shorthand) == 0 &&
            key.n_slots < TC_COUNT(key.slots)) {
            key.is_shorthand = true;
            key.slots[key.n_slots++] = slot;
        }
    }
    return key;
}

bool tc_keys_is_parameter(tc_codelets codelets, const char *name)
{
    for (size_t i = 0; i < codelets.n_items; i++)
        if (tc_keys_resolve(codelets.items[i], name).n_slots)
            return true;
    return false;
}

void tc_keys_offer(const tc_param *params, size_t n_params, tc_suggest *suggest)
{
    for (size_t i = 0; i < n_params; i++)
        tc_suggest_offer(suggest, params[i].name);
}

void tc_keys_offer_parameters(const tc_codelet *codelet, tc_suggest *suggest)
{
    tc_keys_offer(codelet->params, codelet->n_params, suggest);
    tc_keys_offer(tc_common_params, TC_COMMON_COUNT, suggest);
    for (size_t slot = 0; slot < tc_slot_count(codelet); slot++) {
        const tc_param *param = tc_slot_param(codelet, slot);
        if (param->alias)
            tc_suggest_offer(suggest, param->alias);
        if (param->shorthand && tc_keys_resolve(codelet, param->shorthand).slots[0] == slot)
            tc_suggest_offer(suggest, param->shorthand);
    }
}
