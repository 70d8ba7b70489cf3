/* Runs the compiler, objcopy and the linker in a private folder, and publishes what they make. */
#include "engine/compile/recipe.h"

#include "engine/compile/disarm.h"
#include "engine/compile/hidden_copy.h"
#include "engine/compile/old_inputs.h"
#include "engine/compile/refill.h"
#include "engine/compile/shortage.h"
#include "engine/support/escape.h"
#include "engine/support/file.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const tc_recipe *recipe;
    tc_arena *arena;
    const char *workshop;
    tc_error *err;
} maker;

/* Vertices are written for a compiler that is built on clang, which lets this pass. */
static const char *advice_on_messages(const char *messages)
{
    return strstr(messages, "error: call to non-") && strstr(messages, "constexpr")
               ? ". g++ refuses a constexpr function that always calls an ordinary one, such as "
                 "erf; if yours needs no constant result, run with CXX=clang++"
               : "";
}

static bool finish_tool(const maker *m, tc_process tool, const char *what, const char *path,
                        const char **output)
{
    tc_text printed = {0};
    int status = 0;
    bool ok = tc_process_finish(tool, &printed, &status, m->err);
    if (ok && status != 0) {
        if (m->recipe->held_messages)
            tc_text_puts(m->recipe->held_messages, tc_text_string(&printed));
        else
            tc_print(stderr, "%s", tc_text_string(&printed));
        ok = tc_fail(m->err, m->recipe->at, "'%s' failed to %s %s; its messages are above%s",
                     tool.name, what, path, advice_on_messages(tc_text_string(&printed)));
        tc_shortage_blame(m->recipe->cache, tc_text_string(&printed), status, path, m->err);
    }
    if (ok && output && !(*output = tc_arena_string(m->arena, printed.bytes, printed.length)))
        ok = tc_fail_memory(m->err);
    tc_text_free(&printed);
    return ok;
}

bool tc_recipe_run_tool(const tc_recipe *recipe, tc_words command, const char *what,
                        const char *path, const char **output, tc_arena *arena, tc_error *err)
{
    tc_process tool;
    return tc_words_start(command, arena, &tool, err) &&
           finish_tool(&(maker){recipe, arena, NULL, err}, tool, what, path, output);
}

const char *tc_recipe_demangle(const tc_recipe *recipe, const char *name, tc_arena *arena)
{
    tc_words command = {0};
    tc_words_add(&command, arena, "c++filt");
    tc_words_add(&command, arena, name);
    const char *readable = NULL;
    if (strncmp(name, "_Z", 2) == 0 &&
        tc_recipe_run_tool(recipe, command, "read", name, &readable, arena, &(tc_error){0}))
        readable = tc_arena_string(arena, readable, strcspn(readable, "\n"));
    return readable ? readable : name;
}

static size_t count_builds(const tc_recipe *recipe)
{
    return recipe->is_replayed ? TC_BUILD_COUNT : 1;
}

/* Runs a command for each build, all at once. Only the first failure is told. */
static bool run_builds(const maker *m, const tc_words *commands, const char *what, const char *path)
{
    tc_process tools[TC_BUILD_COUNT];
    size_t n_started = 0;
    while (n_started < count_builds(m->recipe) &&
           tc_words_start(commands[n_started], m->arena, &tools[n_started], m->err))
        n_started++;
    bool ok = n_started == count_builds(m->recipe);
    for (size_t i = 0; i < n_started; i++) {
        tc_text ignored = {0};
        if (ok)
            ok = finish_tool(m, tools[i], what, path, NULL);
        else
            tc_process_finish(tools[i], &ignored, &(int){0}, NULL);
        tc_text_free(&ignored);
    }
    return ok;
}

/* A compiler would take such a name for an option, or for a file of options. */
static const char *as_operand(const char *path, tc_arena *arena)
{
    return path[0] == '-' || path[0] == '@' ? tc_arena_printf(arena, "./%s", path) : path;
}

static tc_words start_compiling(const maker *m, const tc_unit *unit, tc_words flags)
{
    tc_words command = {0};
    tc_words_add_all(&command, m->arena, unit->toolchain->driver);
    tc_words_add_all(&command, m->arena, flags);
    tc_words_add_all(&command, m->arena, m->recipe->flags);
    tc_words_split(&command, m->arena, unit->is_cxx ? "-x c++" : "-x c");
    return command;
}

static bool preprocess(const maker *m, const tc_unit *unit, const char **text)
{
    const char *path = tc_arena_printf(m->arena, "%s/preprocessed", m->workshop);
    tc_words command = start_compiling(m, unit, unit->toolchain->flags[TC_BUILD_CHECKED]);
    tc_words_add(&command, m->arena, as_operand(unit->path, m->arena));
    tc_words_split(&command, m->arena, "-E -o");
    tc_words_add(&command, m->arena, path);
    if (!tc_recipe_run_tool(m->recipe, command, "compile", unit->path, NULL, m->arena, m->err))
        return false;
    if (access(path, R_OK) != 0)
        return tc_fail(
            m->err, m->recipe->at,
            "'%s' wrote no output, so it cannot instrument kernels; set $%s to gcc or clang",
            unit->toolchain->name, unit->toolchain->variable);
    tc_text read = {0};
    const bool ok =
        tc_file_read(path, INT_MAX, &read, m->err) &&
        ((*text = tc_arena_string(m->arena, read.bytes, read.length)) || tc_fail_memory(m->err));
    tc_text_free(&read);
    return ok;
}

bool tc_recipe_preprocess(tc_recipe *recipe, tc_arena *arena, tc_error *err)
{
    const maker m = {recipe, arena, tc_cache_workshop(recipe->cache, arena, err), err};
    bool ok = m.workshop != NULL;
    for (size_t i = 0; ok && i < recipe->n_units; i++)
        ok = preprocess(&m, &recipe->units[i], &recipe->units[i].preprocessed);
    if (m.workshop)
        tc_file_remove_tree(m.workshop, NULL);
    return ok;
}

static const char *write_in_workshop(const maker *m, const char *name, const char *text)
{
    const char *path = tc_arena_printf(m->arena, "%s/%s", m->workshop, name);
    return (path || tc_fail_memory(m->err)) && tc_file_replace(path, text, strlen(text), m->err)
               ? path
               : NULL;
}

static const char *object_path(const maker *m, const tc_unit *unit, tc_build build)
{
    return tc_arena_printf(m->arena, "%s/%td-%u.o", m->workshop, unit - m->recipe->units, build);
}

/* NULL on error. */
static const char *prepare_input(const maker *m, const tc_unit *unit)
{
    return unit->glued ? write_in_workshop(m, "glued.ii", unit->glued) : unit->path;
}

static void add_files(const maker *m, const tc_unit *unit, const char *input, const char *object,
                      tc_words *command)
{
    if (unit->glued)
        tc_words_split(command, m->arena, "-x c++-cpp-output");
    tc_words_add(command, m->arena, as_operand(input, m->arena));
    tc_words_split(command, m->arena, "-c -o");
    tc_words_add(command, m->arena, object);
}

static tc_words compile_command(const maker *m, const tc_unit *unit, const char *input,
                                tc_build build)
{
    tc_arena *arena = m->arena;
    tc_words command = start_compiling(m, unit, unit->toolchain->flags[build]);
    /* Findings then give paths as the user typed them, and pass over lines of our own. */
    char here[PATH_MAX];
    if (getcwd(here, sizeof here) && strcmp(here, "/") != 0)
        tc_words_add(&command, arena, tc_arena_printf(arena, "-fdebug-prefix-map=%s=.", here));
    tc_words_add(
        &command, arena,
        tc_arena_printf(arena, "-fdebug-prefix-map=%s=" TC_GLUE_FOLDER, m->recipe->cache->folder));
    add_files(m, unit, input, object_path(m, unit, build), &command);
    return command;
}

static bool is_unchanged(const maker *m, const tc_unit *unit)
{
    const char *text;
    if (!preprocess(m, unit, &text))
        return false;
    if (strcmp(text, unit->preprocessed) == 0)
        return true;
    tc_fail(m->err, m->recipe->at,
            "%s changed while it was being compiled, or uses __TIME__; run again", unit->path);
    m->err->is_system = true;
    return false;
}

static bool compile(const maker *m, const tc_unit *unit)
{
    const char *input = prepare_input(m, unit);
    if (!input)
        return false;
    tc_words commands[TC_BUILD_COUNT];
    for (tc_build build = 0; build < TC_BUILD_COUNT; build++)
        commands[build] = compile_command(m, unit, input, build);
    /* A C++ file's listing has every class, used or not, and its library's calls on locals. */
    const bool is_listed = !unit->toolchain->is_clang && !unit->is_cxx;
    const char *listing =
        tc_arena_printf(m->arena, "%s/%td.listing", m->workshop, unit - m->recipe->units);
    if (is_listed)
        tc_words_add(&commands[TC_BUILD_CHECKED], m->arena,
                     tc_arena_printf(m->arena, TC_LISTING_FLAG "%s", listing));
    return run_builds(m, commands, "compile", unit->path) &&
           (!is_listed || tc_hidden_copy_refuse(listing, m->recipe->at, m->err)) &&
           (unit->glued || is_unchanged(m, unit));
}

bool tc_recipe_compile(const tc_recipe *recipe, const tc_unit *unit, tc_words flags,
                       const char *workshop, const char *object, tc_arena *arena, tc_error *err)
{
    const maker m = {recipe, arena, workshop, err};
    const char *input = prepare_input(&m, unit);
    if (!input)
        return false;
    tc_words command = start_compiling(&m, unit, flags);
    add_files(&m, unit, input, object, &command);
    return tc_recipe_run_tool(recipe, command, "compile", unit->path, NULL, arena, err) &&
           (unit->glued || is_unchanged(&m, unit));
}

static bool instrument(const maker *m, const tc_unit *unit)
{
    tc_words commands[TC_BUILD_COUNT] = {0};
    for (tc_build build = 0; build < count_builds(m->recipe); build++) {
        const char name[] = {(char)('0' + build), '\0'};
        const char *renames = write_in_workshop(m, name, unit->toolchain->renames[build]);
        if (!renames)
            return false;
        tc_words_split(&commands[build], m->arena, "objcopy --redefine-syms");
        tc_words_add(&commands[build], m->arena, renames);
        tc_words_add(&commands[build], m->arena, object_path(m, unit, build));
    }
    return run_builds(m, commands, "instrument", unit->path);
}

tc_words tc_recipe_link_command(const tc_recipe *recipe, tc_words objects, const char *library,
                                tc_arena *arena)
{
    const tc_unit *linking = recipe->units;
    for (size_t i = 0; i < recipe->n_units; i++)
        linking = recipe->units[i].is_cxx ? &recipe->units[i] : linking;
    tc_words command = {0};
    tc_words_add_all(&command, arena, linking->toolchain->driver);
    tc_words_add_all(&command, arena, objects);
    tc_words_split(&command, arena,
                   "-shared -Wl,-Bsymbolic,-z,relro,-z,now,--gc-sections,--as-needed -lm -o");
    tc_words_add(&command, arena, library);
    return command;
}

static bool link_builds(const maker *m, const char *const *made)
{
    tc_words commands[TC_BUILD_COUNT];
    for (tc_build build = 0; build < TC_BUILD_COUNT; build++) {
        tc_words objects = {0};
        for (size_t i = 0; i < m->recipe->n_units; i++)
            tc_words_add(&objects, m->arena, object_path(m, &m->recipe->units[i], build));
        commands[build] = tc_recipe_link_command(m->recipe, objects, made[build], m->arena);
    }
    return run_builds(m, commands, "link", m->recipe->units->path);
}

bool tc_recipe_publish(const tc_recipe *recipe, const char *made, uint64_t remark, const char *path,
                       tc_error *err)
{
    tc_text library = {0};
    const bool ok = tc_file_read(made, INT_MAX, &library, err) &&
                    tc_disarm(&library, recipe->units->path, recipe->at, err) &&
                    tc_cache_publish(&library, remark, path, err);
    tc_text_free(&library);
    return ok;
}

typedef struct {
    const char *const *paths;
    uint64_t present; /* a bit for each library that the recipe has */
} libraries;

static bool make_libraries(const maker *m, void *wanted)
{
    const char *const *paths = ((libraries *)wanted)->paths;
    uint64_t *present = &((libraries *)wanted)->present;
    const tc_recipe *recipe = m->recipe;
    const char *made[TC_LIBRARIES_MAX];
    for (size_t i = 0; i < TC_LIBRARIES_MAX; i++)
        made[i] = tc_arena_printf(m->arena, "%s/%zu.so", m->workshop, i);
    for (size_t i = 0; i < recipe->n_units; i++)
        if (!compile(m, &recipe->units[i]) || !instrument(m, &recipe->units[i]))
            return false;
    if (!link_builds(m, made) ||
        (recipe->is_replayed &&
         !tc_refill(made[TC_BUILD_PATTERN], made[TC_BUILD_ZERO], made[TC_REFILLED], m->err)))
        return false;
    *present = 1u << TC_BUILD_CHECKED;
    for (size_t i = 0; i < TC_LIBRARIES_MAX; i++)
        *present |= access(made[i], F_OK) == 0 ? 1u << i : 0;
    for (size_t i = 0; i < TC_LIBRARIES_MAX; i++)
        if (*present >> i & 1 && !tc_recipe_publish(recipe, made[i], *present, paths[i], m->err))
            return false;
    return true;
}

/* The checked build says which others belong to it, so that the loss of one cannot drop a check. */
static bool are_cached(const char *const *paths, uint64_t *present)
{
    if (!tc_cache_is_whole(paths[TC_BUILD_CHECKED], present))
        return false;
    for (size_t i = TC_BUILD_PATTERN; i < TC_LIBRARIES_MAX; i++)
        if (*present >> i & 1 && !tc_cache_is_whole(paths[i], &(uint64_t){0}))
            return false;
    return true;
}

static const char *text_of(const tc_unit *unit)
{
    return unit->glued ? unit->glued : unit->preprocessed;
}

static void hash_unit(const maker *m, const tc_unit *unit, tc_build build, tc_hasher *hasher)
{
    const tc_words command = start_compiling(m, unit, unit->toolchain->flags[build]);
    for (size_t i = 0; i < command.n_items; i++)
        tc_hasher_string(hasher, command.items[i]);
    const char *const texts[] = {unit->toolchain->version, unit->toolchain->renames[build],
                                 text_of(unit)};
    for (size_t i = 0; i < TC_COUNT(texts); i++)
        tc_hasher_string(hasher, texts[i] ? texts[i] : "");
}

static bool name_libraries(const maker *m, const char **paths)
{
    static const char *const endings[TC_LIBRARIES_MAX] = {".so", ".pattern", ".zero", ".refilled"};
    tc_hasher *hasher = tc_hasher_new();
    if (!hasher)
        return false;
    for (tc_build build = 0; build < count_builds(m->recipe); build++)
        for (size_t i = 0; i < m->recipe->n_units; i++)
            hash_unit(m, &m->recipe->units[i], build, hasher);
    for (size_t i = 0; i < TC_LIBRARIES_MAX; i++)
        paths[i] = tc_cache_path(m->recipe->cache, tc_hasher_digest(hasher), endings[i], m->arena);
    tc_hasher_free(hasher);
    return !m->arena->failed;
}

/* The entry has the error, on one line, and then the compiler's messages. */
static bool has_failed_before(const maker *m, const char *path)
{
    const char *entry = m->recipe->held_messages && path ? tc_cache_get_text(path, m->arena) : NULL;
    if (!entry)
        return false;
    tc_fail(m->err, m->recipe->at, "%.*s", (int)strcspn(entry, "\n"), entry);
    tc_text_puts(m->recipe->held_messages, entry + strcspn(entry, "\n") + (*entry != '\0'));
    return true;
}

/* So that a run which goes on after the failure need not compile again. Only a fault that the
 * compiler found in the text is sure to come again. */
static void remember_failure(const maker *m, const char *path, const char *messages)
{
    if (!path || m->err->is_system || !strstr(messages, "error: ") ||
        !(m->recipe->may_fail || tc_old_inputs_may_help(messages)))
        return;
    tc_text entry = {0};
    tc_text_printf(&entry, "%s\n%s", m->err->msg, messages);
    tc_cache_publish(&entry, 0, path, NULL);
    tc_text_free(&entry);
}

/* Calls `make` in a new workshop, for the cache's entry at `path`. */
static bool make_entry(maker *m, const char *path, bool (*make)(const maker *m, void *context),
                       void *context)
{
    const char *failure = tc_arena_printf(m->arena, "%s.failed", path);
    const tc_text *held = m->recipe->held_messages;
    const size_t n_earlier = held ? held->length : 0;
    if (has_failed_before(m, failure) ||
        !(m->workshop = tc_cache_workshop(m->recipe->cache, m->arena, m->err)))
        return false;
    const bool is_made = make(m, context);
    tc_file_remove_tree(m->workshop, NULL);
    if (!is_made && held)
        remember_failure(m, failure, tc_text_string(held) + n_earlier);
    return is_made;
}

bool tc_recipe_make(const tc_recipe *recipe, const char *paths[TC_LIBRARIES_MAX], tc_arena *arena,
                    tc_error *err)
{
    maker m = {recipe, arena, NULL, err};
    if (!name_libraries(&m, paths))
        return tc_fail_memory(err);
    libraries wanted = {.paths = paths};
    if (!are_cached(paths, &wanted.present) &&
        !make_entry(&m, paths[TC_BUILD_CHECKED], make_libraries, &wanted))
        return false;
    for (size_t i = TC_BUILD_PATTERN; i < TC_LIBRARIES_MAX; i++)
        if (!(wanted.present >> i & 1))
            paths[i] = NULL;
    return true;
}

typedef struct {
    const tc_unit *unit;
    const char *path;
} ir_file;

static bool compile_to_ir(const maker *m, void *wanted)
{
    const tc_unit *unit = ((ir_file *)wanted)->unit;
    const char *path = ((ir_file *)wanted)->path;
    const char *input = write_in_workshop(m, "unit", text_of(unit));
    const char *output = tc_arena_printf(m->arena, "%s/unit.ll", m->workshop);
    tc_words command = start_compiling(m, unit, unit->toolchain->flags[TC_BUILD_CHECKED]);
    tc_words_split(&command, m->arena, unit->is_cxx ? "-x c++-cpp-output" : "-x cpp-output");
    tc_words_add(&command, m->arena, input);
    tc_words_split(&command, m->arena, "-S -emit-llvm -o");
    tc_words_add(&command, m->arena, output);
    tc_text ir = {0};
    const bool ok =
        input &&
        tc_recipe_run_tool(m->recipe, command, "compile", unit->path, NULL, m->arena, m->err) &&
        tc_file_read(output, INT_MAX, &ir, m->err) && tc_cache_publish(&ir, 0, path, m->err);
    tc_text_free(&ir);
    return ok;
}

const char *tc_recipe_make_ir(const tc_recipe *recipe, const tc_unit *unit, tc_arena *arena,
                              tc_error *err)
{
    maker m = {recipe, arena, NULL, err};
    tc_hasher *hasher = tc_hasher_new();
    if (hasher)
        hash_unit(&m, unit, TC_BUILD_CHECKED, hasher);
    const char *path =
        hasher ? tc_cache_path(recipe->cache, tc_hasher_digest(hasher), ".ll", arena) : NULL;
    tc_hasher_free(hasher);
    const char *ir = path ? tc_cache_get_text(path, arena) : NULL;
    if (!ir && path && !arena->failed) {
        if (!make_entry(&m, path, compile_to_ir, &(ir_file){unit, path}))
            return NULL;
        ir = tc_cache_get_text(path, arena);
    }
    if (!ir)
        tc_fail_memory(err);
    return ir;
}
