/* The parameters that `custom` and `program` share, most of which name the reference. */
#ifndef TC_CUSTOM_REFERENCE_KEYS_H
#define TC_CUSTOM_REFERENCE_KEYS_H

#include "engine/codelet/case.h"

/* Each codelet has two of its own before these. */
enum { TC_REFERENCE = 2, TC_REFERENCE_SOURCE, TC_APART, TC_REFERENCE_ARGUMENTS };

#define TC_REFERENCE_PARAMS                                                                      \
    [TC_REFERENCE] =                                                                             \
        {.name = "reference",                                                                    \
         .kind = TC_PARAM_TEXT,                                                                  \
         .flags = TC_PARAM_UNHASHED,                                                             \
         .help =                                                                                 \
             "computes the right results: FILE.py:FUNCTION, or a function of a kernel's form"},  \
    [TC_REFERENCE_SOURCE] = {.name = "reference-source",                                         \
                             .kind = TC_PARAM_NODE,                                              \
                             .flags = TC_PARAM_UNHASHED | TC_PARAM_FILES,                        \
                             .help =                                                             \
                                 "the reference's file, or a list of files; default: `source`"}, \
    [TC_APART] =                                                                                 \
        {.name = "apart",                                                                        \
         .kind = TC_PARAM_NODE,                                                                  \
         .flags = TC_PARAM_UNHASHED,                                                             \
         .help =                                                                                 \
             "two tensors that must lie in different memory elements, or a list of such pairs"}, \
    [TC_REFERENCE_ARGUMENTS] = {                                                                 \
        .name = "reference-arguments",                                                           \
        .kind = TC_PARAM_NODE,                                                                   \
        .flags = TC_PARAM_UNHASHED | TC_PARAM_NEWER | TC_PARAM_AFTER_ASSEMBLY,                   \
        .help = "further keyword arguments for a reference in Python, as a mapping"}

bool tc_reference_check_keys(const tc_case *c, tc_error *err);
/* For a reference that is compiled or assembled. */
tc_kernel_request tc_reference_request(const tc_case *c);

bool tc_reference_is_python(const tc_case *c);
/* The fields become its arguments, and must last as long as the program. */
bool tc_reference_add_python(const tc_case *c, const tc_field *fields, size_t n_fields,
                             tc_program *program, tc_error *err);

#endif
