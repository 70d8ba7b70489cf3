/* Vets what a library imports, opens it and its further builds, and finds functions in them. */
#include "engine/compile/library.h"

#include "engine/host/constructors.h"
#include "engine/host/overrun.h"
#include "engine/host/runtime.h"
#include "engine/host/statics.h"
#include "engine/support/host_memory.h"

#include <dlfcn.h>
#include <link.h>

typedef struct {
    const tc_recipe *recipe;
    tc_arena *arena;
    tc_error *err;
} build;

static bool fail_import(const build *b, const char *name)
{
    const char *hint = strncmp(name, "__tsan_atomic", 13) == 0 ? "workers have no atomic operations"
                       : strstr(name, "ipu") ? "IPU built-ins run only with 'path: ipu'"
                                             : TC_CALLABLE;
    const char *readable = tc_recipe_demangle(b->recipe, name, b->arena);
    return tc_fail(
        b->err, b->recipe->at,
        "%s uses '%s', which 'source' does not define and the access checker cannot see into; %s",
        b->recipe->units->path, readable, hint);
}

static bool check_imports(const build *b, const char *path, tc_library *library)
{
    tc_words command = {0};
    /* Without a target, nm loads every linker plug-in, and LLVM's takes 200 MB. */
    tc_words_split(&command, b->arena,
                   "nm --target=elf64-little --dynamic --undefined-only --portability");
    tc_words_add(&command, b->arena, path);
    const char *listing;
    if (!tc_recipe_run_tool(b->recipe, command, "read", path, &listing, b->arena, b->err))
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
    if (!library->handle || dlinfo(library->handle, RTLD_DI_LINKMAP, &map) != 0) {
        tc_error_set(b->err, b->recipe->at, "cannot load the compiled kernel: %s", dlerror());
        /* Without a limit, a segment fails to map because its disk forbids running programs. */
        if (tc_host_memory_limit() != UINT64_MAX && strstr(b->err->msg, "failed to map"))
            tc_error_set_memory(b->err, " while loading a compiled kernel");
        return false;
    }
    library->path = map->l_name;
    library->image = tc_image_find(map->l_ld);
    library->image.constructors = tc_constructors_find(map);
    library->image.keep_nan_payloads = tc_library_function(library, "tc_keep_nan_payloads");
    return tc_statics_adopt(&library->image, lasting) || tc_fail_memory(b->err);
}

static bool open_replays(const build *b, const char *const *paths, tc_arena *lasting,
                         tc_library *library)
{
    library->replays = TC_NEW(lasting, tc_library, TC_LIBRARIES_MAX);
    if (!library->replays)
        return tc_fail_memory(b->err);
    for (size_t i = TC_BUILD_PATTERN; i < TC_LIBRARIES_MAX; i++)
        if (paths[i] &&
            !open_library(b, paths[i], lasting, &library->replays[library->n_replays++]))
            return false;
    for (size_t i = 0; i < b->recipe->n_units; i++)
        library->hides_unset_locals |= !b->recipe->units[i].toolchain->fills_locals;
    return true;
}

bool tc_library_load(const tc_recipe *recipe, tc_arena *scratch, tc_arena *lasting,
                     tc_library *library, tc_error *err)
{
    *library = (tc_library){0};
    const build b = {recipe, scratch, err};
    const char *paths[TC_LIBRARIES_MAX];
    return tc_recipe_make(recipe, paths, scratch, err) &&
           check_imports(&b, paths[TC_BUILD_CHECKED], library) &&
           open_library(&b, paths[TC_BUILD_CHECKED], lasting, library) &&
           (!recipe->is_replayed || open_replays(&b, paths, lasting, library));
}

static void close_file(tc_library *library)
{
    if (!library->handle)
        return;
    tc_overrun_forget(&library->image);
    dlclose(library->handle);
    library->handle = NULL;
}

void tc_library_close(tc_library *library)
{
    for (size_t i = 0; i < library->n_replays; i++)
        close_file(&library->replays[i]);
    close_file(library);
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

tc_host_code tc_library_code(const tc_library *library, const char *name, tc_arena *lasting)
{
    tc_host_code *replays = TC_NEW(lasting, tc_host_code, library->n_replays);
    for (size_t i = 0; replays && i < library->n_replays; i++)
        replays[i] =
            (tc_host_code){.entry = (tc_entry)tc_library_function(&library->replays[i], name),
                           .image = &library->replays[i].image};
    return (tc_host_code){.entry = (tc_entry)tc_library_function(library, name),
                          .image = &library->image,
                          .n_replays = replays ? library->n_replays : 0,
                          .replays = replays};
}
