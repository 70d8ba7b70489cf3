/* Loads the instrumented library of a recipe, which is compiled unless the cache has it. */
#ifndef TC_COMPILE_LIBRARY_H
#define TC_COMPILE_LIBRARY_H

#include "engine/compile/recipe.h"
#include "engine/host/kernel.h"

/* These hold on both paths. */
#define TC_CALLABLE                                                                        \
    "a kernel may call <math.h>, memcpy, memmove, memset, memcmp, strlen, printf, assert " \
    "and what its sources define, so list the file that has it if it is yours"
#define TC_MATHS_NOTE "the source calls <math.h>, so its results depend on the host's libm"

typedef struct tc_library {
    void *handle;
    const char *path;
    tc_image image;
    bool uses_maths;
    bool hides_unset_locals; /* its compiler cannot fill them */
    bool lacks_compute;      /* loading failed, because a compute() is declared but not defined */
    size_t n_replays;
    struct tc_library *replays;  /* its further builds */
    struct tc_library *counting; /* its build for coverage, or NULL */
    tc_flows flows;              /* of such a build */
} tc_library;

/* `scratch` may be reset afterwards; the library lives in `lasting`. */
bool tc_library_load(const tc_recipe *recipe, tc_arena *scratch, tc_arena *lasting,
                     tc_library *library, tc_error *err);
void tc_library_close(tc_library *library);

typedef void (*tc_function)(void);
/* A function that the library itself exports, or NULL. */
tc_function tc_library_function(const tc_library *library, const char *name);
/* Such a function as a kernel, with its replays. Running out of memory shows in the arena. */
tc_host_code tc_library_code(const tc_library *library, const char *name, tc_arena *lasting);

#endif
