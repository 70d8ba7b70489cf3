/* For the functions that a kernel's calls are renamed to. */
#ifndef TC_HOST_STAND_IN_H
#define TC_HOST_STAND_IN_H

/* The place in the kernel that made the call. */
#define TC_CALLER __builtin_return_address(0)

/* Defines what a kernel's calls of `name` go to. runtime.c lists the names that are renamed. */
#define TC_RUNTIME(type, name, parameters) \
    type tc_runtime_##name parameters;     \
    type tc_runtime_##name parameters /* NOLINT(bugprone-macro-parentheses) */

#endif
