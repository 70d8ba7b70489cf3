/* These types hold a test that has been read and is ready to expand. Whatever does not depend on an
 * axis is parsed just once. */
#ifndef TC_SPEC_TEST_H
#define TC_SPEC_TEST_H

#include "engine/spec/keys.h"
#include "engine/spec/yaml.h"
#include "engine/support/map.h"

/* A value of an axis, for one key. */
typedef struct {
    size_t key; /* among the test's */
    const tc_node *node;
    bool has_variables; /* then `value` and `id_text` wait for the case */
    tc_value value;
    const char *id_text;
    size_t id_length;
} tc_binding;

/* One step along an axis: a value, or a mapping that sets several keys. */
typedef struct {
    tc_loc at;
    bool is_written; /* by itself, not as part of `all` or a range */
    size_t n_bindings;
    tc_binding *bindings;
} tc_choice;

typedef struct {
    const char *text; /* its part of an id; NULL if it holds variables */
    uint64_t choice;
} tc_spelt_choice;

typedef struct {
    const char *name;
    tc_loc at;
    uint64_t n_choices;
    tc_choice *choices; /* NULL for a long range, which is `low` and up for `key` */
    int64_t low;
    size_t key;
    bool is_as_listed; /* a short range of `exclude`, which holds only plain decimal spellings */
    tc_spelt_choice *by_id; /* a list's choices: first those that have a text, sorted by it */
    uint64_t n_spelt;
} tc_axis;

typedef struct {
    tc_key key;
    const char *id_text;
    size_t id_length, axis;
    const char *selected; /* the value that --set picks, or NULL */
} tc_axis_key;

typedef struct tc_exclusions tc_exclusions;
typedef struct tc_id_table tc_id_table;

typedef struct {
    const char *id; /* "suite/test" */
    uint64_t first_ordinal, n_combinations;
    tc_case base; /* all that the axes leave alone */
    tc_expect expect;
    tc_value *values;                                 /* by slot */
    const tc_node **late_values;                      /* by slot: those that hold variables */
    const tc_node *late_case_keys[TC_TEST_KEY_COUNT]; /* likewise */
    const tc_node *scopes[2]; /* where it may use variables: its own node and the defaults */
    tc_map mentions;          /* by name: the scope that uses it, or the test if none does */
    bool has_variables, runs_estimates;
    uint32_t param_flags; /* all those that any parameter of its codelet has, or a key of one */

    size_t n_axes, n_keys;
    tc_axis *axes;
    tc_axis_key *keys;
    size_t *keys_by_name;
    const tc_exclusions *exclusions; /* or NULL */
    tc_id_table *ids;                /* once it is validated, if its axes hold variables */
    const tc_node
        *case_keys[TC_TEST_KEY_COUNT]; /* from TC_TEST_INPUTS on, wherever they were set */
} tc_test;

/* KEY=VALUE from --set. */
typedef struct {
    const tc_node *key, *value;
    bool was_used, keeps_golden;
    const tc_error *refusal; /* why a newer key did not take the value; or NULL */
} tc_setting;

#endif
