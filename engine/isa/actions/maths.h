/* The functions of <math.h> that compiled code may call. The host's library computes them. */
#ifndef TC_ISA_ACTIONS_MATHS_H
#define TC_ISA_ACTIONS_MATHS_H

#include "engine/support/common.h"

typedef struct {
    uint32_t row;
    uint32_t float_bytes; /* 4, or 8 for a double */
    /* A letter for each argument: 'f' for a float or a double, and 'i' for an int. A capital is a
     * pointer through which the caller must store a further result of that kind. */
    const char *arguments;
    char result; /* 'f', 'l' for a long long, or '\0' */
} tc_maths_function;

/* By a name such as "expf" or "exp". */
bool tc_maths_find(const char *name, tc_maths_function *found);
/* The bits of the nearest float, with the IPU's NaN and without subnormals. */
uint32_t tc_maths_narrow(double value);

#endif
