/* From what a spec says of C or C++ to the loaded kernel. Each is made once, and then remembered;
 * so is a failure. */
#ifndef TC_COMPILE_USER_KERNEL_H
#define TC_COMPILE_USER_KERNEL_H

#include "engine/compile/files.h"
#include "engine/compile/functions.h"
#include "engine/compile/poplar_class.h"
#include "engine/compile/request.h"
#include "engine/ipu/vertex.h"
#include "engine/support/phrase.h"

typedef struct tc_user_kernels tc_user_kernels;

/* Sources and headers are read through `files`. NULL: out of memory. */
tc_user_kernels *tc_user_kernels_new(tc_loaded_files *files);
void tc_user_kernels_free(tc_user_kernels *kernels);

/* Assembly among the sources is left out. NULL on error. */
const tc_kernel *tc_user_kernels_get(tc_user_kernels *kernels, const tc_kernel_request *request,
                                     tc_error *err);
/* The request's class as it is compiled for the request's device. NULL on error. */
tc_poplar_class *tc_user_kernels_device_class(tc_user_kernels *kernels,
                                              const tc_kernel_request *request, tc_error *err);
/* Whether the sources compile, but do not define the function, or the class's compute(). */
bool tc_user_kernels_lack(tc_user_kernels *kernels, const tc_kernel_request *request);

typedef enum {
    TC_HALF_DIFFERS, /* or it is meant to, and asking for it gives the error that it has */
    TC_HALF_SAME,    /* the sources never ask whether they are compiled for an IPU */
    TC_HALF_ABSENT,  /* the kernel exists or compiles only for an IPU */
} tc_portable_half;
/* What the sources of a kernel on the IPU path are without __IPU__. It prints nothing, and adds
 * to `why` if the half is absent. */
tc_portable_half tc_user_kernels_portable_half(tc_user_kernels *kernels,
                                               const tc_kernel_request *request, tc_phrase *why);

/* The functions that a kernel runs; none if it is not one of these. */
bool tc_user_kernels_callees(tc_user_kernels *kernels, const tc_kernel *kernel, tc_callees *callees,
                             tc_error *err);

/* The versions of the compilers that have been used, and a way to add one. */
const char *tc_user_kernels_compilers(const tc_user_kernels *kernels);
void tc_user_kernels_note_compiler(tc_user_kernels *kernels, const char *version);
/* Opens it at its first use. NULL on error. */
const tc_cache *tc_user_kernels_cache(tc_user_kernels *kernels, tc_error *err);

#endif
