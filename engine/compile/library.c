/* Runs the compiler, objcopy and the linker, vets what the library imports, and opens it. */
#include "engine/compile/library.h"

#include "engine/compile/hidden_copy.h"
#include "engine/host/runtime.h"
#include "engine/support/escape.h"
#include "engine/support/file.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <unistd.h>

typedef struct {
    const tc_recipe *recipe;
    tc_arena *arena;
    const char *workshop;
    tc_error *err;
} build;

/* Vertices are written for a compiler that is built on clang, which lets this pass. */
static const char *advice_on_messages(const char *messages)
{
    return strstr(messages, "error: call to non-") && strstr(messages, "constexpr")
               ? ". g++ refuses a constexpr function that always calls an ordinary one, such as "
                 "erf; if yours needs no constant result, run with CXX=clang++"
               : "";
}

/* `output` may be NULL. */
static bool run_tool(const build *b, tc_words command, const char *what, const char *path,
                     const char **output)
{
    tc_text printed = {0};
    int status = 0;
    bool ok = tc_words_run(command, b->arena, &printed, &status, b->err);
    if (ok && status != 0) {
        tc_print(stderr, "%s", tc_text_string(&printed));
        ok = tc_fail(b->err, b->recipe->at, "'%s' failed to %s %s; its messages are above%s",
                     command.items[0], what, path, advice_on_messages(tc_text_string(&printed)));
        b->err->is_system = strstr(tc_text_string(&printed), "No space left on device") != NULL;
    }
    if (ok && output && !(*output = tc_arena_string(b->arena, printed.bytes, printed.length)))
        ok = tc_fail_memory(b->err);
    tc_text_free(&printed);
    return ok;
}

/* A compiler would take such a name for an option, or for a file of options. */
static const char *as_operand(const char *path, tc_arena *arena)
{
    return path[0] == '-' || path[0] == '@' ? tc_arena_printf(arena, "./%s", path) : path;
}

static tc_words start_compiling(const build *b, const tc_unit *unit)
{
    tc_words command = {0};
    tc_words_add_all(&command, b->arena, unit->toolchain->driver);
    tc_words_add_all(&command, b->arena, unit->toolchain->flags);
    tc_words_add_all(&command, b->arena, b->recipe->flags);
    tc_words_split(&command, b->arena, unit->is_cxx ? "-x c++" : "-x c");
    return command;
}

static bool preprocess(const build *b, const tc_unit *unit, const char **text)
{
    const char *path = tc_arena_printf(b->arena, "%s/preprocessed", b->workshop);
    tc_words command = start_compiling(b, unit);
    tc_words_add(&command, b->arena, as_operand(unit->path, b->arena));
    tc_words_split(&command, b->arena, "-E -o");
    tc_words_add(&command, b->arena, path);
    if (!run_tool(b, command, "compile", unit->path, NULL))
        return false;
    if (access(path, R_OK) != 0)
        return tc_fail(
            b->err, b->recipe->at,
            "'%s' wrote no output, so it cannot instrument kernels; set $%s to gcc or clang",
            unit->toolchain->name, unit->toolchain->variable);
    tc_text read = {0};
    const bool ok =
        tc_file_read(path, INT_MAX, &read, b->err) &&
        ((*text = tc_arena_string(b->arena, read.bytes, read.length)) || tc_fail_memory(b->err));
    tc_text_free(&read);
    return ok;
}

bool tc_library_preprocess(tc_recipe *recipe, tc_arena *arena, tc_error *err)
{
    const build b = {recipe, arena, tc_cache_workshop(recipe->cache, arena, err), err};
    bool ok = b.workshop != NULL;
    for (size_t i = 0; ok && i < recipe->n_units; i++)
        ok = preprocess(&b, &recipe->units[i], &recipe->units[i].preprocessed);
    if (b.workshop)
        tc_file_remove_tree(b.workshop, NULL);
    return ok;
}

static const char *write_in_workshop(const build *b, const char *name, const char *text)
{
    const char *path = tc_arena_printf(b->arena, "%s/%s", b->workshop, name);
    return (path || tc_fail_memory(b->err)) && tc_file_replace(path, text, strlen(text), b->err)
               ? path
               : NULL;
}

static bool compile(const build *b, const tc_unit *unit, const char *object)
{
    tc_arena *arena = b->arena;
    tc_words command = start_compiling(b, unit);
    /* Findings then give paths as the user typed them, and pass over lines of our own. */
    char here[PATH_MAX];
    if (getcwd(here, sizeof here) && strcmp(here, "/") != 0)
        tc_words_add(&command, arena, tc_arena_printf(arena, "-fdebug-prefix-map=%s=.", here));
    tc_words_add(&command, arena,
                 tc_arena_printf(arena, "-fdebug-prefix-map=%s=/include/tilecheck",
                                 b->recipe->cache->folder));
    const char *input = unit->glued ? write_in_workshop(b, "glued.ii", unit->glued) : unit->path;
    if (!input)
        return false;
    if (unit->glued)
        tc_words_split(&command, arena, "-x c++-cpp-output");
    /* A C++ file's listing has every class, used or not, and its library's calls on locals. */
    const bool is_listed = !unit->toolchain->is_clang && !unit->is_cxx;
    const char *listing = tc_arena_printf(arena, "%s.listing", object);
    if (is_listed)
        tc_words_add(&command, arena, tc_arena_printf(arena, TC_LISTING_FLAG "%s", listing));
    tc_words_add(&command, arena, as_operand(input, arena));
    tc_words_split(&command, arena, "-c -o");
    tc_words_add(&command, arena, object);
    if (!run_tool(b, command, "compile", unit->path, NULL) ||
        (is_listed && !tc_hidden_copy_refuse(listing, b->recipe->at, b->err)))
        return false;

    const char *text, *renames = write_in_workshop(b, "renames", unit->toolchain->renames);
    if (!renames || (!unit->glued && !preprocess(b, unit, &text)))
        return false;
    if (!unit->glued && strcmp(text, unit->preprocessed) != 0) {
        tc_fail(b->err, b->recipe->at,
                "%s changed while it was being compiled, or uses __TIME__; run again", unit->path);
        b->err->is_system = true;
        return false;
    }
    tc_words rename = {0};
    tc_words_split(&rename, arena, "objcopy --redefine-syms");
    tc_words_add(&rename, arena, renames);
    tc_words_add(&rename, arena, object);
    return run_tool(b, rename, "instrument", unit->path, NULL);
}

static bool compile_and_link(const build *b, const char *path)
{
    const tc_recipe *recipe = b->recipe;
    const tc_unit *linking = recipe->units;
    tc_words objects = {0}, command = {0};
    for (size_t i = 0; i < recipe->n_units; i++) {
        const char *object = tc_arena_printf(b->arena, "%s/%zu.o", b->workshop, i);
        if (!compile(b, &recipe->units[i], object))
            return false;
        tc_words_add(&objects, b->arena, object);
        linking = recipe->units[i].is_cxx ? &recipe->units[i] : linking;
    }
    const char *made = tc_arena_printf(b->arena, "%s/kernel.so", b->workshop);
    tc_words_add_all(&command, b->arena, linking->toolchain->driver);
    tc_words_add_all(&command, b->arena, objects);
    tc_words_split(&command, b->arena,
                   "-shared -Wl,-Bsymbolic,-z,relro,-z,now,--gc-sections,--as-needed -lm -o");
    tc_words_add(&command, b->arena, made);
    return run_tool(b, command, "link", recipe->units->path, NULL) &&
           tc_cache_publish(made, path, b->err);
}

static const char *cached_path(const build *b)
{
    tc_hasher *hasher = tc_hasher_new();
    if (!hasher)
        return NULL;
    for (const tc_unit *unit = b->recipe->units; unit < b->recipe->units + b->recipe->n_units;
         unit++) {
        const tc_words command = start_compiling(b, unit);
        for (size_t i = 0; i < command.n_items; i++)
            tc_hasher_string(hasher, command.items[i]);
        const char *const texts[] = {unit->toolchain->version, unit->toolchain->renames,
                                     unit->glued ? unit->glued : unit->preprocessed};
        for (size_t i = 0; i < TC_COUNT(texts); i++)
            tc_hasher_string(hasher, texts[i]);
    }
    const char *path = tc_cache_path(b->recipe->cache, tc_hasher_digest(hasher), ".so", b->arena);
    tc_hasher_free(hasher);
    return b->arena->failed ? NULL : path;
}

static bool fail_import(const build *b, const char *name)
{
    const char *hint = strncmp(name, "__tsan_atomic", 13) == 0 ? "workers have no atomic operations"
                       : strstr(name, "ipu")
                           ? "IPU built-ins cannot run here: only the portable path runs"
                           : "a kernel may call <math.h>, memcpy, memmove, memset, memcmp, strlen, "
                             "printf, assert and what its sources define";
    tc_words demangle = {0};
    tc_words_add(&demangle, b->arena, "c++filt");
    tc_words_add(&demangle, b->arena, name);
    const char *readable = name;
    if (strncmp(name, "_Z", 2) == 0)
        run_tool(b, demangle, "read", name, &readable);
    return tc_fail(
        b->err, b->recipe->at,
        "%s uses '%.*s', which 'source' does not define and the access checker cannot see into; %s",
        b->recipe->units->path, (int)strcspn(readable, "\n"), readable, hint);
}

static bool check_imports(const build *b, const char *path, tc_library *library)
{
    tc_words command = {0};
    tc_words_split(&command, b->arena, "nm --dynamic --undefined-only --portability");
    tc_words_add(&command, b->arena, path);
    const char *listing;
    if (!run_tool(b, command, "read", path, &listing))
        return false;
    for (const char *line = listing; *line; line = strchrnul(line, '\n'), line += *line != '\0') {
        const char *name = tc_arena_string(b->arena, line, strcspn(line, "@ \n"));
        if (!name)
            return tc_fail_memory(b->err);
        const bool is_weak = strncmp(strchrnul(line, ' '), " U", 2) != 0;
        const tc_import import = is_weak ? TC_IMPORT_ALLOWED : tc_runtime_judge_import(name);
        if (import == TC_IMPORT_REFUSED) {
            library->lacks_compute = strstr(name, "7computeE") != NULL;
            return fail_import(b, name);
        }
        library->uses_maths |= import == TC_IMPORT_MATHS;
    }
    return true;
}

static bool open_library(const build *b, const char *path, tc_arena *lasting, tc_library *library)
{
    library->handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    struct link_map *map;
    if (!library->handle || dlinfo(library->handle, RTLD_DI_LINKMAP, &map) != 0)
        return tc_fail(b->err, b->recipe->at, "cannot load the compiled kernel: %s", dlerror());
    library->path = map->l_name;
    library->image = tc_image_find(map->l_ld);
    library->image.keep_nan_payloads = tc_library_function(library, "tc_keep_nan_payloads");
    const tc_extent statics = library->image.statics;
    const void *first = (const void *)statics.start; /* NOLINT(performance-no-int-to-ptr) */
    library->image.initial_statics = tc_arena_copy(lasting, first, statics.end - statics.start);
    return library->image.initial_statics || tc_fail_memory(b->err);
}

bool tc_library_load(const tc_recipe *recipe, tc_arena *scratch, tc_arena *lasting,
                     tc_library *library, tc_error *err)
{
    *library = (tc_library){0};
    build b = {recipe, scratch, NULL, err};
    const char *path = cached_path(&b);
    if (!path)
        return tc_fail_memory(err);
    if (access(path, R_OK) != 0) {
        b.workshop = tc_cache_workshop(recipe->cache, scratch, err);
        if (!b.workshop)
            return false;
        const bool is_built = compile_and_link(&b, path);
        tc_file_remove_tree(b.workshop, NULL);
        if (!is_built)
            return false;
    }
    return check_imports(&b, path, library) && open_library(&b, path, lasting, library);
}

void tc_library_close(tc_library *library)
{
    if (library->handle)
        dlclose(library->handle);
    library->handle = NULL;
}

tc_function tc_library_function(const tc_library *library, const char *name)
{
    /* dlsym also searches the libraries that this one uses. */
    const void *symbol = dlsym(library->handle, name);
    tc_function function = NULL;
    if (symbol && tc_image_holds_constant(&library->image, symbol, 1))
        memcpy(&function, &symbol, sizeof function);
    return function;
}
