/* The words by which a source's text shows that it is written for the IPU. */
#ifndef TC_COMPILE_IPU_SIGNS_H
#define TC_COMPILE_IPU_SIGNS_H

enum {
    TC_SIGN_OF_HALVES = 1, /* it tests one of the device's macros */
    TC_SIGN_OF_BUILTINS = 2,
    TC_SIGN_OF_ASM = 4,
    TC_SIGN_OF_VECTORS = 8, /* which portable code may have too */
};

/* A set of those. */
unsigned tc_ipu_signs_in(const char *text);

#endif
