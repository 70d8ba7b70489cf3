/* The assembler's limits, each of them for one source file. docs/limits.md lists them. */
#ifndef TC_ISA_ASSEMBLER_LIMITS_H
#define TC_ISA_ASSEMBLER_LIMITS_H

enum {
    TC_ASM_STATEMENTS_MAX = 1000000,      /* with macros and repeats expanded */
    TC_ASM_TEXT_BYTES_MAX = 64 * 1048576, /* likewise */
    TC_ASM_OUTPUT_BYTES_MAX = 1048576,    /* of all sections, and so of one `.space` */
    TC_ASM_REPEATS_MAX = 262144,
    TC_ASM_NESTING_MAX = 100, /* of macro calls and repeats */
    TC_ASM_INCLUDE_DEPTH_MAX = 32,
    TC_ASM_PARAMETERS_MAX = 64,
    TC_ASM_EXPRESSION_DEPTH_MAX = 256, /* through the definitions of its symbols too */
    TC_ASM_ALIGN_BYTES_MAX = 32768,
};

#endif
