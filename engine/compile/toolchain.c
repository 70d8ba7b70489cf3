/* Finds the user's compiler, and the flags and renames that instrument its output. */
#include "engine/compile/toolchain.h"

#include "engine/compile/shortage.h"
#include "engine/coverage/notes.h"
#include "engine/host/redzones.h"
#include "engine/host/runtime.h"
#include "engine/support/embed.h"
#include "engine/support/phrase.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

TC_EMBED(kernel_flags, "engine/host/kernel.flags");
TC_EMBED(gcc_renames, "engine/host/gcc.syms");
TC_EMBED(clang_renames, "engine/host/clang.syms");

enum { FIRST_GCC_THAT_FILLS = 12 };

static const struct {
    const char *variable, *fallback, *flags, *gcc_flags;
} languages[TC_LANGUAGE_COUNT] = {
    [TC_LANGUAGE_C] = {"CC", "cc", "-std=gnu11 -Werror=implicit-function-declaration", ""},
    /* Upstream's files instantiate hundreds of classes; hiding them lets the linker drop all but
     * the one in use. Members are bound by name even if they are private. */
    [TC_LANGUAGE_CXX] = {"CXX", "c++",
                         "-std=gnu++17 -D__POPC__ -fno-exceptions -fno-rtti "
                         "-fno-threadsafe-statics -fno-access-control "
                         "-fvisibility=hidden -ffunction-sections -fdata-sections -w",
                         "-fpermissive"},
};

/* gcc does not instrument a struct that a call copies straight from or to tile memory, so calls
 * are inlined. */
static const char gcc_flags[] = "-finline-small-functions -finline-functions -finline-limit=2000 "
                                "-fno-semantic-interposition -fno-working-directory";

void tc_words_add(tc_words *words, tc_arena *arena, const char *word)
{
    const char **items = tc_arena_grow(arena, words->items, words->n_items, sizeof *items);
    if (!items)
        return;
    items[words->n_items++] = word;
    words->items = items;
}

void tc_words_add_all(tc_words *words, tc_arena *arena, tc_words more)
{
    for (size_t i = 0; i < more.n_items; i++)
        tc_words_add(words, arena, more.items[i]);
}

void tc_words_split(tc_words *words, tc_arena *arena, const char *text)
{
    for (size_t length; *(text += strspn(text, " \t")) && *text != '\n'; text += length)
        tc_words_add(words, arena, tc_arena_string(arena, text, length = strcspn(text, " \t\n")));
}

bool tc_words_has(tc_words words, const char *word)
{
    for (size_t i = 0; i < words.n_items; i++)
        if (strcmp(words.items[i], word) == 0)
            return true;
    return false;
}

void tc_words_add_command(tc_words *words, tc_arena *arena, const char *command)
{
    if (strchr(command, '/') && access(command, X_OK) == 0)
        tc_words_add(words, arena, command);
    else
        tc_words_split(words, arena, command + strspn(command, " \t\n"));
}

bool tc_words_start(tc_words words, tc_arena *arena, tc_process *process, tc_error *err)
{
    const char **argv = TC_NEW(arena, const char *, words.n_items + 1);
    if (arena->failed)
        return tc_fail_memory(err);
    for (size_t i = 0; i < words.n_items; i++)
        argv[i] = words.items[i];
    return tc_process_start(argv, process, err);
}

bool tc_words_run(tc_words words, tc_arena *arena, tc_text *output, int *status, tc_error *err)
{
    tc_process process = {0};
    return tc_words_start(words, arena, &process, err) &&
           tc_process_finish(process, output, status, err);
}

tc_language tc_language_of(const char *path)
{
    static const char *const cxx_endings[] = {".cpp", ".cc",  ".cxx", ".c++",
                                              ".C",   ".CPP", ".hpp", ".hh"};
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < TC_COUNT(cxx_endings); i++)
        if (strcmp(ending, cxx_endings[i]) == 0)
            return TC_LANGUAGE_CXX;
    return TC_LANGUAGE_C;
}

/* `answer` gets the first line that the compiler prints. */
static bool ask(const tc_toolchain *toolchain, const tc_cache *cache, const char *option,
                const char **answer, tc_arena *arena, tc_error *err)
{
    tc_words command = {0};
    tc_words_add_all(&command, arena, toolchain->driver);
    tc_words_add(&command, arena, option);
    tc_text output = {0};
    int status = 0;
    const bool has_run = tc_words_run(command, arena, &output, &status, err);
    const char *text = tc_text_string(&output);
    *answer = tc_arena_string(arena, text, strcspn(text, "\n"));
    tc_text_free(&output);
    if (!has_run && err->is_system)
        return false;
    if (!*answer)
        return tc_fail_memory(err);
    if (has_run && status == 0)
        return true;
    tc_error_set(err, TC_NOWHERE,
                 "cannot run the compiler '%s'; install gcc or clang, or name one in $%s",
                 toolchain->name, toolchain->variable);
    if (has_run)
        tc_shortage_blame(cache, *answer, status, "any source", err);
    return false;
}

static void add_listed_flags(tc_words *flags, const char *compiler, const char *builds,
                             tc_arena *arena)
{
    for (const char *line = kernel_flags; *line; line = strchr(line, '\n') + 1) {
        char for_compiler[16], for_builds[16];
        int length = 0;
        if (sscanf(line, "%15[a-z] %15s%n", for_compiler, for_builds, &length) == 2 &&
            (strcmp(for_compiler, "both") == 0 || strcmp(for_compiler, compiler) == 0) &&
            strstr(builds, for_builds))
            tc_words_split(flags, arena, line + length);
    }
}

static void add_replay_flags(const tc_toolchain *toolchain, tc_build build, tc_words *flags,
                             tc_arena *arena)
{
    tc_phrase map = {""};
    tc_phrase_add(&map, "%s=%#" PRIx64,
                  toolchain->is_clang ? "-mllvm -asan-mapping-offset" : "-fasan-shadow-offset",
                  TC_REDZONE_MAP);
    tc_words_split(flags, arena, map.text);
    /* The drivers of some clangs refuse a fill of zero, although the compiler has it. */
    if (toolchain->is_clang)
        tc_words_add(flags, arena, "-Xclang");
    if (toolchain->fills_locals)
        tc_words_add(flags, arena,
                     build == TC_BUILD_ZERO ? "-ftrivial-auto-var-init=zero"
                                            : "-ftrivial-auto-var-init=pattern");
}

static void add_common_flags(const tc_toolchain *toolchain, tc_language language,
                             const tc_cache *cache, tc_words *flags, tc_arena *arena)
{
    const bool is_clang = toolchain->is_clang;
    tc_words_split(flags, arena, languages[language].flags);
    tc_words_split(flags, arena, is_clang ? "-Wno-unused-command-line-argument" : gcc_flags);
    tc_words_split(flags, arena, is_clang ? "" : languages[language].gcc_flags);
    tc_words_split(flags, arena, "-fno-plt -fno-lto -isystem");
    tc_words_add(flags, arena, cache->include);
    tc_words_split(flags, arena, "-include tilecheck/prelude.h");
}

static void describe_counting(tc_toolchain *toolchain, tc_language language, const tc_cache *cache,
                              tc_arena *arena)
{
    tc_words *flags = &toolchain->counting_flags;
    add_listed_flags(flags, toolchain->is_clang ? "clang" : "gcc", "all counting", arena);
    tc_words_split(flags, arena, toolchain->is_clang ? TC_NOTES_FLAGS_OF_CLANG : "");
    /* Otherwise an `inline` function of C's would have no code of its own to count. */
    tc_words_split(flags, arena, language == TC_LANGUAGE_C ? "-fgnu89-inline" : "");
    tc_words_add(flags, arena,
                 tc_arena_printf(arena, "-fprofile-exclude-files=/%s/;^/usr/include/",
                                 basename(cache->include)));
    add_common_flags(toolchain, language, cache, flags, arena);
    for (size_t i = 0; i < flags->n_items; i++)
        tc_words_add(&toolchain->survey_flags, arena, flags->items[i]);
    add_listed_flags(&toolchain->survey_flags, toolchain->is_clang ? "clang" : "gcc", "survey",
                     arena);
}

static void describe_build(tc_toolchain *toolchain, tc_build build, tc_language language,
                           const tc_cache *cache, tc_arena *arena)
{
    const bool is_clang = toolchain->is_clang, is_replay = build != TC_BUILD_CHECKED;
    tc_words *flags = &toolchain->flags[build];
    tc_words_add(flags, arena, "-gdwarf-4");
    add_listed_flags(flags, is_clang ? "clang" : "gcc",
                     is_replay ? "all replay" : "all checked users", arena);
    if (is_replay)
        add_replay_flags(toolchain, build, flags, arena);
    add_common_flags(toolchain, language, cache, flags, arena);

    /* Both compilers build a replay with the sanitizer that clang's checked build has. */
    tc_text renames = {0};
    tc_text_puts(&renames, is_clang || is_replay ? clang_renames : gcc_renames);
    tc_runtime_list_renames(&renames);
    toolchain->renames[build] = tc_text_take(&renames, arena);
}

bool tc_toolchain_find(tc_language language, const tc_cache *cache, tc_arena *arena,
                       tc_toolchain *toolchain, tc_error *err)
{
    const char *name = getenv(languages[language].variable);
    if (!name || !name[strspn(name, " \t\n")])
        name = languages[language].fallback;
    *toolchain = (tc_toolchain){.variable = languages[language].variable, .name = name};
    tc_words_add_command(&toolchain->driver, arena, name);
    if (!ask(toolchain, cache, "--version", &toolchain->version, arena, err))
        return false;
    toolchain->is_clang = strstr(toolchain->version, "clang") != NULL;
    const char *release = NULL;
    if (!toolchain->is_clang && !ask(toolchain, cache, "-dumpversion", &release, arena, err))
        return false;
    toolchain->fills_locals = !release || strtol(release, NULL, 10) >= FIRST_GCC_THAT_FILLS;
    for (tc_build build = 0; build < TC_BUILD_COUNT; build++)
        describe_build(toolchain, build, language, cache, arena);
    describe_counting(toolchain, language, cache, arena);
    return !arena->failed || tc_fail_memory(err);
}
