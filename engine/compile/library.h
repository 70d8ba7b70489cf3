/* Compiles sources into an instrumented library, through the cache, and loads it. */
#ifndef TC_COMPILE_LIBRARY_H
#define TC_COMPILE_LIBRARY_H

#include "engine/compile/toolchain.h"
#include "engine/host/image.h"

typedef struct {
    const char *path;
    const tc_toolchain *toolchain;
    bool is_cxx;
    const char *preprocessed; /* set by tc_library_preprocess */
    const char *glued; /* preprocessed C++ that is compiled in place of the source; or NULL */
} tc_unit;

typedef struct {
    const tc_cache *cache;
    tc_words flags; /* the spec's -D and -I */
    size_t n_units;
    tc_unit *units;
    tc_loc at; /* where the spec names the sources */
} tc_recipe;

typedef struct {
    void *handle;
    const char *path;
    tc_image image;
    bool uses_maths;
    bool lacks_compute; /* loading failed, because a compute() is declared but not defined */
} tc_library;

/* Preprocessing comes first: its output, which holds every header, is the cache's key. Both print
 * a failing compiler's messages whole, on standard error. */
bool tc_library_preprocess(tc_recipe *recipe, tc_arena *arena, tc_error *err);
/* `scratch` may be reset afterwards; the library lives in `lasting`. */
bool tc_library_load(const tc_recipe *recipe, tc_arena *scratch, tc_arena *lasting,
                     tc_library *library, tc_error *err);
void tc_library_close(tc_library *library);

typedef void (*tc_function)(void);
/* A function that the library itself exports, or NULL. */
tc_function tc_library_function(const tc_library *library, const char *name);

#endif
