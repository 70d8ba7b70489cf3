/* A file of built-in kernels in assembly. Make preprocesses each codelets/FAMILY/NAME.S, without
 * any device's macros, and defines `tc_assembly_FAMILY_NAME` for it. `__IPU_ARCH_VERSION__` is
 * then a symbol of the assembler, so `.if` can test it, both there and in a user's copy. */
#ifndef TC_COMPILE_BUILT_IN_H
#define TC_COMPILE_BUILT_IN_H

typedef struct {
    const char *path, *text;
} tc_built_in_assembly;

#endif
