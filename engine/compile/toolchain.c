/* Finds the user's compiler, and the flags and renames that instrument its output. */
#include "engine/compile/toolchain.h"

#include "engine/host/runtime.h"
#include "engine/support/embed.h"
#include "engine/support/process.h"

#include <stdlib.h>
#include <unistd.h>

TC_EMBED(kernel_flags, "engine/host/kernel.flags");
TC_EMBED(gcc_renames, "engine/host/gcc.syms");
TC_EMBED(clang_renames, "engine/host/clang.syms");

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
static const char gcc_flags[] =
    "-finline-functions -finline-limit=2000 -fno-semantic-interposition -fno-working-directory";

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

bool tc_words_run(tc_words words, tc_arena *arena, tc_text *output, int *status, tc_error *err)
{
    const char **argv = TC_NEW(arena, const char *, words.n_items + 1);
    if (arena->failed)
        return tc_fail_memory(err);
    for (size_t i = 0; i < words.n_items; i++)
        argv[i] = words.items[i];
    return tc_process_run(argv, output, status, err);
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

static bool ask_version(tc_toolchain *toolchain, tc_arena *arena, tc_error *err)
{
    tc_words command = {0};
    tc_words_add_all(&command, arena, toolchain->driver);
    tc_words_add(&command, arena, "--version");
    tc_text output = {0};
    int status = 0;
    const bool has_run = tc_words_run(command, arena, &output, &status, err);
    const char *text = tc_text_string(&output);
    toolchain->version = tc_arena_string(arena, text, strcspn(text, "\n"));
    tc_text_free(&output);
    if (!has_run && err->is_system)
        return false;
    if (!has_run || status != 0)
        return tc_fail(err, TC_NOWHERE,
                       "cannot run the compiler '%s'; install gcc or clang, or name one in $%s",
                       toolchain->name, toolchain->variable);
    return toolchain->version || tc_fail_memory(err);
}

static void add_instrumentation(tc_words *flags, const char *compiler, tc_arena *arena)
{
    for (const char *line = kernel_flags; *line; line = strchr(line, '\n') + 1)
        if (strncmp(line, "both ", 5) == 0 || strncmp(line, compiler, strlen(compiler)) == 0)
            tc_words_split(flags, arena, strchr(line, ' '));
}

bool tc_toolchain_find(tc_language language, const tc_cache *cache, tc_arena *arena,
                       tc_toolchain *toolchain, tc_error *err)
{
    const char *name = getenv(languages[language].variable);
    if (!name || !name[strspn(name, " \t\n")])
        name = languages[language].fallback;
    *toolchain = (tc_toolchain){.variable = languages[language].variable, .name = name};
    /* It may be "ccache gcc", or one path that has spaces. */
    if (strchr(name, '/') && access(name, X_OK) == 0)
        tc_words_add(&toolchain->driver, arena, name);
    else
        tc_words_split(&toolchain->driver, arena, name + strspn(name, " \t\n"));
    if (!ask_version(toolchain, arena, err))
        return false;

    const bool is_clang = toolchain->is_clang = strstr(toolchain->version, "clang") != NULL;
    tc_words *flags = &toolchain->flags;
    add_instrumentation(flags, is_clang ? "clang " : "gcc ", arena);
    tc_words_split(flags, arena, languages[language].flags);
    tc_words_split(flags, arena, is_clang ? "-Wno-unused-command-line-argument" : gcc_flags);
    tc_words_split(flags, arena, is_clang ? "" : languages[language].gcc_flags);
    tc_words_split(flags, arena, "-gdwarf-4 -fno-plt -fno-lto -isystem");
    tc_words_add(flags, arena, cache->include);
    tc_words_split(flags, arena, "-include tilecheck/prelude.h");

    tc_text renames = {0};
    tc_text_puts(&renames, is_clang ? clang_renames : gcc_renames);
    tc_runtime_list_renames(&renames);
    toolchain->renames = tc_text_take(&renames, arena);
    return toolchain->renames || tc_fail_memory(err);
}
