/* The user's compiler, and the flags that instrument a kernel under it. */
#ifndef TC_COMPILE_TOOLCHAIN_H
#define TC_COMPILE_TOOLCHAIN_H

#include "engine/compile/cache.h"
#include "engine/support/process.h"

typedef enum { TC_LANGUAGE_C, TC_LANGUAGE_CXX, TC_LANGUAGE_COUNT } tc_language;

/* The words of a command. Failure shows in the arena. */
typedef struct {
    size_t n_items;
    const char **items;
} tc_words;
void tc_words_add(tc_words *words, tc_arena *arena, const char *word);
void tc_words_add_all(tc_words *words, tc_arena *arena, tc_words more);
bool tc_words_has(tc_words words, const char *word);
void tc_words_split(tc_words *words, tc_arena *arena, const char *text);
/* It may be "ccache gcc", or one path that has spaces. */
void tc_words_add_command(tc_words *words, tc_arena *arena, const char *command);
/* Runs them, never through a shell. `output` gets all that they print. */
bool tc_words_run(tc_words words, tc_arena *arena, tc_text *output, int *status, tc_error *err);
bool tc_words_start(tc_words words, tc_arena *arena, tc_process *process, tc_error *err);

/* The ways in which a user's source is compiled. The last two are for engine/host/replay.h, and
 * differ in what they fill unset local variables with. */
typedef enum { TC_BUILD_CHECKED, TC_BUILD_PATTERN, TC_BUILD_ZERO, TC_BUILD_COUNT } tc_build;

typedef struct {
    const char *variable; /* "CC" or "CXX" */
    const char *name;     /* as that variable has it */
    const char *version;  /* one line */
    tc_words driver, flags[TC_BUILD_COUNT];
    const char *renames[TC_BUILD_COUNT]; /* for objcopy */
    bool is_clang;
    bool fills_locals; /* otherwise the last two builds are the same */
    bool is_proven;    /* by the probe */
    tc_words counting_flags,
        survey_flags; /* for counting_build.h; the second has all of the first */
} tc_toolchain;

tc_language tc_language_of(const char *path);
bool tc_toolchain_find(tc_language language, const tc_cache *cache, tc_arena *arena,
                       tc_toolchain *toolchain, tc_error *err);

#endif
