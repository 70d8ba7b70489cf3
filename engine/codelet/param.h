/* A parameter's description, and how to parse its value. One row feeds the spec loader, `try`,
 * `describe` and the schema. Harnesses parse their own nested mappings with the same rows. */
#ifndef TC_CODELET_PARAM_H
#define TC_CODELET_PARAM_H

#include "engine/support/arena.h"
#include "engine/support/value.h"

typedef enum {
    TC_PARAM_INT,    /* number, within min..max; may be an expression; or one of `words` */
    TC_PARAM_BOOL,   /* number: 0 or 1 */
    TC_PARAM_REAL,   /* real */
    TC_PARAM_TYPE,   /* number: a tc_type, one of `types` */
    TC_PARAM_DEVICE, /* number: an index into tc_devices */
    TC_PARAM_WORD,   /* number: an index into `words` */
    TC_PARAM_TEXT,   /* text */
    TC_PARAM_INTS,   /* list, each within min..max; a lone integer is a list of one */
    TC_PARAM_SIZE,   /* list: N, [rows], or for RxC the two numbers with is_grid set */
    TC_PARAM_NODE,   /* node, with $names replaced: the codelet reads it */
} tc_param_kind;

enum {
    TC_PARAM_REQUIRED = 1,
    TC_PARAM_METHOD =
        2, /* says how a case is computed: unhashed, and --set keeps the golden judge */
    TC_PARAM_UNHASHED = 4, /* left out of the input hash */
    TC_PARAM_FILES = 8, /* a scalar, or each of a list of scalars, is a path relative to the spec */
    /* It came after release 1.0.0. An axis of its name stays a variable in a test that uses its
     * $name, and a trace leaves its default out. */
    TC_PARAM_NEWER = 16,
    /* With NEWER: it came after assembly too, so a variable of its name never sets it. */
    TC_PARAM_AFTER_ASSEMBLY = 32,
    TC_PARAM_RANGES = 64, /* a range A..B is one value, and makes no axis */
    /* It has variables of its own, so its $names are left for the codelet to replace. */
    TC_PARAM_SCOPED = 128,
    TC_PARAM_ROW = 256, /* a key of a list of mappings, which holds an exchange row */
};

typedef struct tc_param {
    const char *name;      /* NULL: a row that this table leaves out; only for `keys` */
    const char *alias;     /* upstream's option, or NULL */
    const char *shorthand; /* a key that sets every parameter that names it, or NULL */
    tc_param_kind kind;
    uint32_t flags;
    const char *fallback;        /* as a spec would say it; "all" makes an axis; NULL: left unset */
    int64_t min, max;            /* both 0: 0 .. UINT32_MAX */
    const char *const *words;    /* ended by NULL; matched in any letter case */
    uint32_t types;              /* a bit for each tc_type allowed; 0: all */
    const struct tc_param *keys; /* of a NODE that is a mapping or a list of them: for help */
    size_t n_keys;
    const char *help;
} tc_param;

/* Errors say what was wrong and what would be right. The value lives in the arena. */
bool tc_param_parse(const tc_param *param, const tc_node *node, tc_arena *arena, tc_value *value,
                    tc_error *err);
/* The value of a parameter that the user left out, placed `at` what left it out. */
bool tc_param_fallback(const tc_param *param, tc_loc at, tc_arena *arena, tc_value *value,
                       tc_error *err);
/* The spellings that "all" stands for, one by one from index 0; NULL after the last. */
const char *tc_param_choice(const tc_param *param, size_t index);
/* Whether text that should give a reason is a way to write "no" or "nothing" instead. */
bool tc_param_says_no(const tc_node *node);
/* The canonical text of any node: a scalar's own, else flow style with sorted keys. */
const char *tc_param_spell(const tc_node *node, tc_arena *arena);
/* Every flag that one of the parameters has, or one of their keys. */
uint32_t tc_params_all_flags(const tc_param *params, size_t n_params);
const char *tc_param_spell_numbers(const int64_t *numbers, size_t n_numbers, char separator,
                                   tc_arena *arena);

/* Whether it is a mapping with no unknown key. `what` is as below. */
bool tc_params_check_keys(const tc_param *params, size_t n_params, const tc_node *map,
                          const char *what, tc_error *err);
/* Parses a mapping into values[n_params], with fallbacks. Unknown and missing keys are errors;
 * `what` names the mapping in them, as in "a field". */
bool tc_params_parse_map(const tc_param *params, size_t n_params, const tc_node *map,
                         const char *what, tc_arena *arena, tc_value *values, tc_error *err);

#endif
