/* A draft is the spec that `init --from` prints: a test for each kernel of some source files. */
#ifndef TC_TOOLS_INIT_DRAFT_H
#define TC_TOOLS_INIT_DRAFT_H

#include "engine/compile/survey.h"
#include "tools/cli/command.h"

/* The placeholder for every length, and for every number whose name suggests one. */
enum { TC_DRAFT_LENGTH = 8 };

typedef struct {
    const tc_args *args;
    tc_arena *arena;
    const tc_device *device;
    tc_words sources;
    bool has_assembly, takes_ipu_path;
    bool has_broken_half; /* the sources test for the IPU, but do not compile without it */
    tc_words test_names;
    tc_text out;
} tc_draft;

/* Prints the draft for the command's files. */
bool tc_draft_print(const tc_args *args, tc_error *err);

/* The C++ files beside or above the assembly that define the classes of its symbols. */
tc_words tc_draft_find_classes(tc_words assembly, tc_words symbols, tc_arena *arena);

/* These add to `out`, where running out of memory shows. */

/* A YAML scalar that means exactly this text to a spec. */
void tc_draft_text(tc_draft *draft, const char *text);
/* A test's keys, up to `entry` or `class`, which is `key`. */
void tc_draft_start_test(tc_draft *draft, const char *key, const char *kernel);
/* "- {name: NAME", for the caller to finish. */
void tc_draft_start_field(tc_draft *draft, const char *name);
/* A placeholder for a member called `name`. */
void tc_draft_value(tc_draft *draft, const tc_shape *shape, const char *name);
void tc_draft_number(tc_draft *draft, tc_type type, const char *name);
/* For an input of integers, which may be indices: a `range` that keeps them inside the tensors. */
void tc_draft_range(tc_draft *draft, tc_type type);

void tc_draft_functions(tc_draft *draft, const tc_survey *survey, const char *wanted);
/* The assembly at each label that one of the functions is named after, with that as its reference.
 */
void tc_draft_labels(tc_draft *draft, const tc_survey *survey, tc_words labels, const char *wanted);
/* `portable` is the class without __IPU__, if `found` is the device's; it may be NULL. */
bool tc_draft_class(tc_draft *draft, const tc_found_kernel *found, const tc_found_kernel *portable,
                    tc_error *err);

#endif
