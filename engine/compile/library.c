/* Vets what a library imports, opens it and its further builds, and finds functions in them. */
#include "engine/compile/library.h"

#include "engine/compile/counting_build.h"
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

static bool open_counting(const build *b, const char *checked, tc_arena *lasting,
                          tc_library *library)
{
    tc_library *counting = library->counting = TC_NEW(lasting, tc_library, 1);
    if (!counting)
        return tc_fail_memory(b->err);
    counting->flows.coverage = b->recipe->coverage;
    const char *path = tc_counting_build_make(b->recipe, checked, b->arena, b->err);
    if (path && open_library(b, path, lasting, counting))
        return tc_counting_build_list(b->recipe, path, counting->handle, &counting->flows, b->arena,
                                      b->err);
    const tc_error cause = *b->err;
    return !cause.is_system &&
           tc_fail(b->err, b->recipe->at,
                   "coverage needs one more build of %s, which is not optimised, but: %s",
                   b->recipe->units->path, cause.msg);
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
           (!recipe->is_replayed || open_replays(&b, paths, lasting, library)) &&
           (!recipe->coverage || open_counting(&b, paths[TC_BUILD_CHECKED], lasting, library));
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
    if (library->counting)
        close_file(library->counting);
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

static tc_host_code code_of(const tc_library *library, const char *name)
{
    return (tc_host_code){.entry = (tc_entry)tc_library_function(library, name),
                          .image = &library->image,
                          .flows = library->flows.coverage ? &library->flows : NULL};
}

tc_host_code tc_library_code(const tc_library *library, const char *name, tc_arena *lasting)
{
    tc_host_code code = code_of(library, name);
    tc_host_code *builds = TC_NEW(lasting, tc_host_code, library->n_replays + 1);
    if (!builds)
        return code;
    for (; code.n_replays < library->n_replays; code.n_replays++)
        builds[code.n_replays] = code_of(&library->replays[code.n_replays], name);
    code.replays = builds;
    if (library->counting) {
        builds[code.n_replays] = code_of(library->counting, name);
        code.counting = &builds[code.n_replays];
    }
    return code;
}
