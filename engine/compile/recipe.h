/* Compiles and links sources into instrumented libraries in the cache. A failing compiler's
 * messages are printed whole, on standard error. */
#ifndef TC_COMPILE_RECIPE_H
#define TC_COMPILE_RECIPE_H

#include "engine/compile/toolchain.h"
#include "engine/coverage/coverage.h"

/* Findings pass over lines of files in this folder. */
#define TC_GLUE_FOLDER "/include/tilecheck"

typedef struct {
    const char *path;
    const tc_toolchain *toolchain;
    bool is_cxx;
    const char *preprocessed; /* set by tc_recipe_preprocess */
    const char *glued; /* preprocessed C++ that is compiled in place of the source; or NULL */
} tc_unit;

typedef struct {
    const tc_cache *cache;
    tc_words flags; /* the spec's -D and -I */
    size_t n_units;
    tc_unit *units;
    tc_loc at;              /* where the spec names the sources */
    bool is_replayed;       /* it needs every tc_build, and not just the checked one */
    tc_text *held_messages; /* a failing compiler's; if NULL, they are printed at once */
    bool may_fail;          /* without that being an error, so the cache remembers a failure too */
    tc_coverage *coverage;  /* if the library needs a build that counts; otherwise NULL */
} tc_recipe;

/* One library for each tc_build, and one that refill.h makes. */
enum { TC_REFILLED = TC_BUILD_COUNT, TC_LIBRARIES_MAX };

/* This comes first: its output, which holds every header, is the cache's key. */
bool tc_recipe_preprocess(tc_recipe *recipe, tc_arena *arena, tc_error *err);
/* Makes the libraries, unless the cache has them. The path of one that is not needed is NULL. */
bool tc_recipe_make(const tc_recipe *recipe, const char *paths[TC_LIBRARIES_MAX], tc_arena *arena,
                    tc_error *err);
/* For the IPU path: a preprocessed unit's IR, from the cache if it is there. NULL on error. */
const char *tc_recipe_make_ir(const tc_recipe *recipe, const tc_unit *unit, tc_arena *arena,
                              tc_error *err);
/* A symbol as its source spells it, if that can be found out. */
const char *tc_recipe_demangle(const tc_recipe *recipe, const char *name, tc_arena *arena);
/* Runs a tool on a file. A failure says that it failed to `what` it. `output` may be NULL. */
bool tc_recipe_run_tool(const tc_recipe *recipe, tc_words command, const char *what,
                        const char *path, const char **output, tc_arena *arena, tc_error *err);

/* Steps that other builds share. This compiles a unit with those flags, in a workshop. */
bool tc_recipe_compile(const tc_recipe *recipe, const tc_unit *unit, tc_words flags,
                       const char *workshop, const char *object, tc_arena *arena, tc_error *err);
tc_words tc_recipe_link_command(const tc_recipe *recipe, tc_words objects, const char *library,
                                tc_arena *arena);
/* Makes a linked library safe to open, and puts it in the cache. */
bool tc_recipe_publish(const tc_recipe *recipe, const char *made, uint64_t remark, const char *path,
                       tc_error *err);

#endif
