/* The descriptor that a harness fills in, and the case that it is given. */
#ifndef TC_CODELET_CODELET_H
#define TC_CODELET_CODELET_H

#include "engine/codelet/data.h"
#include "engine/codelet/param.h"
#include "engine/compile/loader.h"
#include "engine/ipu/program.h"

/* Parameters that every codelet has. */
enum {
    TC_COMMON_DEVICE,
    TC_COMMON_TILES,
    TC_COMMON_SEED,
    TC_COMMON_FILL,
    TC_COMMON_NANOO,
    TC_COMMON_TRAPS,
    TC_COMMON_PART,
    TC_COMMON_PARTS,
    TC_COMMON_SOURCE,
    TC_COMMON_ENTRY,
    TC_COMMON_CLASS,
    TC_COMMON_DEFINES,
    TC_COMMON_INCLUDE,
    TC_COMMON_KERNEL,
    TC_COMMON_STOCHASTIC,
    TC_COMMON_PRNG_SEED,
    TC_COMMON_STRICT,
    TC_COMMON_PATH,
    TC_COMMON_COUNT
};
extern const tc_param tc_common_params[TC_COMMON_COUNT];

enum { TC_KERNEL_C, TC_KERNEL_ASM };    /* the words of `kernel` */
enum { TC_PATH_PORTABLE, TC_PATH_IPU }; /* the words of `path` */
extern const char *const tc_path_words[];

typedef struct {
    bool is_set;
    uint64_t most;
    tc_loc at;
} tc_limit;

/* A test's `expect`, `allow` and `tolerance`. */
typedef struct {
    size_t n_tensors;
    const tc_data *tensors;
    tc_limit cycles, tile_bytes, tile_total_bytes, regions;
    tc_kind finding;                    /* a negative test's; TC_NOTE if it is none */
    const char *allowed[TC_KIND_COUNT]; /* the reason, for each kind that is allowed */
    tc_tolerance tolerance;
} tc_expect;

typedef struct tc_codelet tc_codelet;
typedef struct tc_variables tc_variables;

typedef struct {
    const char *id;
    const tc_codelet *codelet;
    size_t suite;                  /* its number among the loaded suites */
    tc_loc at;                     /* the test */
    const char *dir;               /* the spec's folder, to which its paths are relative */
    const tc_value *common;        /* by TC_COMMON_ */
    const tc_value *values;        /* by the codelet's params */
    const tc_variables *variables; /* the axes' values, if a parameter is SCOPED; else NULL */
    size_t n_inputs;
    const tc_data *inputs;
    const tc_expect *expect; /* never NULL */
    const char *skip;        /* the reason, or NULL */
    bool is_nightly;
    bool is_strict;     /* a hazard fails the case, and is not just a note */
    bool wants_golden;  /* false for `golden: false` and for a negative test */
    uint32_t run_nonce; /* for `nonce: random`; set by whoever runs the case */
    tc_loader *loader;  /* compiles users' sources, and remembers the files that cases read */
} tc_case;

typedef struct {
    const char *name, *help;
} tc_tensor_help;

struct tc_codelet {
    const char *name, *help;
    const tc_param *params;
    size_t n_params;
    const tc_tensor_help *tensors;
    size_t n_tensors;
    bool has_exhaustive_fill;
    bool always_vet; /* `build` can find errors that `check` cannot, so it is tried before a run */

    /* Whether the parameters make a case. It is called for every combination of a matrix, so it
     * must be quick. UNDEFINED leaves the combination out, with the reason in `err`, which is
     * shown if a value ends up in no case. `err` is NULL when nobody wants the reason; tc_fail
     * accepts that. */
    tc_case_state (*check)(const tc_case *c, tc_arena *arena, tc_error *err);
    /* Whether a case that has passed `check` can use built-in kernels in assembly. If not, it says
     * why in `err`, which may be NULL. NULL: the codelet has none. */
    bool (*has_assembly)(const tc_case *c, tc_error *err);
    /* Only for a codelet whose own parameters name users' kernels, so that the test's `source` and
     * `entry` are just defaults: whether those parameters name any assembly. */
    bool (*names_assembly)(const tc_case *c);
    /* How many pieces a long case has; NULL: one. `part` and `parts` pick among them. */
    uint64_t (*count_pieces)(const tc_case *c);
    /* Declares a piece's tensors and steps. It generates no data. */
    bool (*build)(const tc_case *c, uint64_t piece, tc_program *program, tc_error *err);
    /* Computes results from each input's `initial`, through tc_tensor_expect; may be NULL. It
     * shares no arithmetic with the kernel. False, with the reason in `why`, if it cannot: the case
     * then fails, or after a system error the run ends. */
    bool (*reference)(const tc_case *c, tc_program *program, tc_error *why);
};

/* Each folder of codelets/ defines `const tc_codelet *const tc_family_FOLDER[]`, ended by NULL. */
typedef struct {
    const tc_codelet *const *items;
    size_t n_items;
} tc_codelets;

#endif
