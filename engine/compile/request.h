/* All that is needed to name a user's kernel. Each vertex of a program may have its own. */
#ifndef TC_COMPILE_REQUEST_H
#define TC_COMPILE_REQUEST_H

#include "engine/support/value.h"

typedef struct {
    const char *dir;        /* the spec's folder, to which paths are relative */
    const tc_value *source; /* a path, or a list of them */
    const tc_value *name;   /* of the C function, or of the Poplar class */
    bool is_class;
    const tc_value *defines, *include; /* never NULL, but they may be unset */
    uint32_t n_workers;                /* the device's, which a class sees as a constant */
} tc_kernel_request;

#endif
