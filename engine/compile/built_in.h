/* A file of built-in kernels in assembly. Make preprocesses each codelets/FAMILY/NAME.S, without
 * any device's macros, and defines `tc_assembly_FAMILY_NAME` for it. */
#ifndef TC_COMPILE_BUILT_IN_H
#define TC_COMPILE_BUILT_IN_H

typedef struct {
    const char *path, *text;
} tc_built_in_assembly;

#endif
