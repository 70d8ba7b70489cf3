/* Asks clang for its version and for the host's header folders, which serve the 32-bit target too.
 */
#include "engine/compile/ipu_toolchain.h"

#include "engine/compile/recipe.h"
#include "engine/compile/shortage.h"

#include <stdlib.h>

#define VERSION_WORDS "clang version "

enum { FIRST_CLANG = 14, LAST_TRIED_CLANG = 22, FIRST_WITH_NATIVE_HALF_ARGUMENTS = 16 };

/* XCore's sizes are the IPU's, but for the alignment of long long. */
static const char target_flags[] =
    "--target=xcore -Xclang -malign-double -fsigned-char -Xclang -fnative-half-type -O0 "
    "-ffp-contract=off -fno-stack-protector -gline-tables-only -fdebug-compilation-dir=. "
    "-fno-discard-value-names -fno-color-diagnostics -Wno-unused-command-line-argument -nostdinc "
    "-Xclang -fsanitize=array-bounds -Xclang -fsanitize-trap=array-bounds "
    "-D__POPC__ -DTC_IPU_PATH -include tilecheck/ipu/prelude.h";

static const char *const language_flags[TC_LANGUAGE_COUNT] = {
    [TC_LANGUAGE_C] = "-std=gnu11 -Werror=implicit-function-declaration",
    [TC_LANGUAGE_CXX] = "-std=gnu++17 -fno-exceptions -fno-rtti -fno-threadsafe-statics "
                        "-fno-access-control -w",
};

/* NULL if the user has not chosen. */
static const char *find_chosen(void)
{
    static const char *const variables[] = {"CLANG", "CXX", "CC"};
    for (size_t i = 0; i < TC_COUNT(variables); i++) {
        const char *name = getenv(variables[i]);
        if (name && name[strspn(name, " \t\n")] && (i == 0 || strstr(name, "clang")))
            return name;
    }
    return NULL;
}

/* NULL if it cannot be run; then `err` is set if that is the machine's fault. */
static const char *ask(tc_toolchain *clang, const char *name, const tc_cache *cache,
                       tc_arena *arena, tc_error *err)
{
    *clang = (tc_toolchain){.variable = "CLANG", .name = name, .is_clang = true};
    tc_words_add_command(&clang->driver, arena, name);
    *err = (tc_error){0};
    tc_words command = {0};
    tc_words_add_all(&command, arena, clang->driver);
    tc_words_split(&command, arena, "-v -fsyntax-only -x c++ /dev/null");
    tc_text output = {0};
    int status = 0;
    const bool has_run = tc_words_run(command, arena, &output, &status, err);
    const char *answer = tc_text_take(&output, arena);
    if (!answer)
        tc_fail_memory(err);
    else if (has_run && status != 0)
        tc_shortage_blame(cache, answer, status, "any source", err);
    return has_run && status == 0 ? answer : NULL;
}

static void list_folders(const char *answer, const tc_cache *cache, tc_arena *arena,
                         tc_words *folders)
{
    tc_words_add(folders, arena, cache->include);
    tc_words_add(folders, arena, tc_arena_printf(arena, "%s/tilecheck/ipu/libc", cache->include));
    const char *line = strstr(answer, "<...>");
    for (; line && (line = strchr(line, '\n')) && line[1] == ' '; line += 2)
        tc_words_add(folders, arena, tc_arena_string(arena, line + 2, strcspn(line + 2, "\n")));
}

static void add_flags(tc_toolchain *clang, tc_language language, long release, tc_words folders,
                      tc_arena *arena)
{
    tc_words *flags = &clang->flags[TC_BUILD_CHECKED];
    tc_words_split(flags, arena, target_flags);
    tc_words_split(flags, arena,
                   release < FIRST_WITH_NATIVE_HALF_ARGUMENTS
                       ? "-Xclang -fallow-half-arguments-and-returns"
                       : "-Xclang -fnative-half-arguments-and-returns");
    tc_words_split(flags, arena, language_flags[language]);
    for (size_t i = 0; i < folders.n_items && !arena->failed; i++) {
        if (language == TC_LANGUAGE_C && strstr(folders.items[i], "/c++/"))
            continue;
        tc_words_add(flags, arena, "-isystem");
        tc_words_add(flags, arena, folders.items[i]);
    }
}

bool tc_ipu_toolchain_find(const tc_cache *cache, tc_arena *arena, tc_ipu_toolchain *toolchain,
                           tc_error *err)
{
    const char *chosen = find_chosen(), *name = chosen ? chosen : "clang";
    tc_toolchain clang;
    const char *answer = ask(&clang, name, cache, arena, err);
    /* Distributions install their releases side by side, and not always one under the plain name.
     */
    for (int tried = LAST_TRIED_CLANG;
         !chosen && !answer && !err->is_system && tried >= FIRST_CLANG; tried--) {
        const char *numbered = tc_arena_printf(arena, "clang-%d", tried);
        answer = ask(&clang, numbered ? numbered : name, cache, arena, err);
    }
    if (!answer && err->is_system)
        return false;
    const char *version = answer ? strstr(answer, VERSION_WORDS) : NULL;
    const long release = version ? strtol(version + strlen(VERSION_WORDS), NULL, 10) : 0;
    if (release < FIRST_CLANG)
        return tc_fail(err, TC_NOWHERE,
                       "'path: ipu' needs clang %d or later, and '%s' %s. gcc cannot serve this "
                       "path, since tilecheck runs the IR that clang writes; install clang, as "
                       "'make setup' does, or name one in $CLANG",
                       FIRST_CLANG, name, answer ? "is none" : "cannot be run");
    clang.version = tc_arena_string(arena, answer, strcspn(answer, "\n"));
    *toolchain = (tc_ipu_toolchain){0};
    list_folders(answer, cache, arena, &toolchain->library_folders);
    for (tc_language language = 0; language < TC_LANGUAGE_COUNT; language++) {
        toolchain->languages[language] = clang;
        add_flags(&toolchain->languages[language], language, release, toolchain->library_folders,
                  arena);
    }
    tc_words_add(&toolchain->library_folders, arena, TC_GLUE_FOLDER);
    return !arena->failed || tc_fail_memory(err);
}
