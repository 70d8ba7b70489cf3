/* A walk through a program's `steps`. It holds the variables that are in scope: the test's axes,
 * and those of each `for` that it is inside. */
#ifndef TC_CUSTOM_WALK_H
#define TC_CUSTOM_WALK_H

#include "engine/codelet/case.h"
#include "engine/spec/limits.h"
#include "engine/spec/variables.h"
#include "engine/support/map.h"

/* Each counts what runs, with every round of a `repeat`. */
enum {
    TC_STEPS_MAX = 10000,
    TC_VERTICES_MAX = 1000000,
    TC_COPIED_RUNS_MAX = 4000000, /* of elements that are consecutive at both ends of a copy */
    TC_LOOP_VARIABLES_MAX = 16,
};

#define TC_FOR_KEY                                                                      \
    {                                                                                   \
        .name = "for", .kind = TC_PARAM_NODE,                                           \
        .help = "makes one for each value of its variables, as in {i: 0..3, j: [1, 5]}" \
    }

typedef struct {
    const tc_case *c;
    tc_program *program;
    tc_error *err;
    /* The first walk only counts and checks keys, so that a program over a limit is refused at
     * once. */
    bool is_counting;

    uint64_t n_rounds; /* of the `repeat`s that it is inside, multiplied */
    uint64_t n_steps, n_vertices, n_copied_runs, n_turns;
    size_t n_axes, n_variables;
    tc_variable variables[TC_SPEC_AXES_MAX + TC_LOOP_VARIABLES_MAX];
    tc_arena outline; /* lasts for the walk */
    tc_arena scratch; /* for one vertex or copy */
    tc_map kernels;
} tc_walk;

/* `program` and `err` may be NULL for a walk that only looks. */
void tc_walk_start(tc_walk *walk, const tc_case *c, tc_program *program, tc_error *err);
void tc_walk_end(tc_walk *walk);

/* A node with all its variables replaced. NULL on error. */
const tc_node *tc_walk_fill(tc_walk *walk, const tc_node *node, tc_arena *arena);
/* The same for a scalar, which may stand for a list or a mapping; another node stays as it is. */
const tc_node *tc_walk_open(tc_walk *walk, const tc_node *node);
/* Parses a mapping, but for its `for`, into the scratch arena. */
bool tc_walk_parse(tc_walk *walk, const tc_node *map, const tc_param *params, size_t n_params,
                   const char *what, tc_value *values);

/* Calls `visit` for each combination of the values of a mapping's `for`, or once if it has none. */
bool tc_walk_each(tc_walk *walk, const tc_node *map, bool (*visit)(tc_walk *walk, void *context),
                  void *context);
/* "i=3, j=0", for the variables from number `first` on. */
tc_phrase tc_walk_name_turn(const tc_walk *walk, size_t first);
/* Adds the values of the loops' variables to the error that has been set. Always false. */
bool tc_walk_fail_in_turn(const tc_walk *walk);
/* Adds to one of the walk's counts, once for each round. */
bool tc_walk_count(tc_walk *walk, uint64_t *count, uint64_t more, tc_loc at);

#endif
