/* Keeps each object and each linked result under a hash of what made it. */
#include "engine/compile/assembly.h"

#include "engine/compile/preprocess.h"
#include "engine/isa/assembler/assembler.h"
#include "engine/isa/assembler/names.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

/* An object or linked code; or else why there is none. */
typedef struct {
    tc_hash key;
    const void *made;
    tc_error *failure;
} outcome;

struct tc_assemblies {
    tc_arena arena;
    tc_loaded_files *files;
    tc_preprocessor preprocessor;
    tc_asm_names outcomes;
};

typedef struct {
    tc_assemblies *all;
    tc_assembly_request request;
    tc_arena scratch;
    tc_error *err;
} maker;

static bool has_ending(const char *path, const char *ending)
{
    const char *dot = strrchr(path, '.');
    return dot && strcmp(dot, ending) == 0;
}

bool tc_assembly_is_source(const char *path)
{
    return has_ending(path, ".S") || has_ending(path, ".s");
}

void tc_assembly_add_device_flags(tc_words *flags, const tc_device *device, tc_arena *arena)
{
    tc_words_add(
        flags, arena,
        tc_arena_printf(arena, "-D__IPU_ARCH_VERSION__=%u", (unsigned)device->arch_version));
    tc_words_split(flags, arena,
                   "-D__IPU__ -DVECTOR_AVAIL_SHORT_SPAN -DVECTOR_AVAIL_SCALED_PTR128");
    if (device->arch_version == 1)
        tc_words_split(flags, arena,
                       "-DVECTOR_AVAIL_SCALED_PTR32 -DVECTOR_AVAIL_SCALED_PTR64 "
                       "-DVECTORLIST_AVAIL_DELTAN");
}

tc_assemblies *tc_assemblies_new(tc_loaded_files *files)
{
    tc_assemblies *assemblies = calloc(1, sizeof *assemblies);
    if (assemblies)
        assemblies->files = files;
    return assemblies;
}

void tc_assemblies_free(tc_assemblies *assemblies)
{
    if (!assemblies)
        return;
    tc_arena_free(&assemblies->preprocessor.arena);
    tc_arena_free(&assemblies->arena);
    free(assemblies);
}

const char *tc_assemblies_preprocessor(const tc_assemblies *assemblies)
{
    return assemblies->preprocessor.toolchain.version;
}

static bool load(const maker *m, const char *path, tc_loc named_at, tc_asm_file *file,
                 tc_error *err)
{
    const tc_loaded_file *loaded =
        tc_files_load(m->all->files, path, TC_SOURCE_BYTES_MAX, named_at, err);
    if (loaded)
        *file = (tc_asm_file){loaded->path, loaded->bytes, loaded->size_bytes};
    return loaded != NULL;
}

/* Only files that the preprocessor read are loaded, so a `#line` cannot name another. */
static bool find_original(void *context, const char *path, tc_asm_file *file)
{
    const maker *m = context;
    const tc_loaded_file *found = tc_files_find(m->all->files, path);
    return found && load(m, found->path, TC_NOWHERE, file, NULL);
}

/* Looks beside the file that includes it, then in the -I folders, and then in the current one. */
static bool find_included(void *context, const char *name, const char *from, tc_asm_file *file,
                          tc_error *err)
{
    maker *m = context;
    const tc_words flags = m->request.flags;
    const char *slash = strrchr(from, '/');
    tc_words folders = {0};
    tc_words_add(&folders, &m->scratch,
                 tc_arena_string(&m->scratch, from, slash ? (size_t)(slash - from) : 0));
    for (size_t i = 0; i < flags.n_items; i++)
        if (strncmp(flags.items[i], "-I", 2) == 0 && (flags.items[i][2] || i + 1 < flags.n_items))
            tc_words_add(&folders, &m->scratch,
                         flags.items[i][2] ? flags.items[i] + 2 : flags.items[i + 1]);
    tc_words_add(&folders, &m->scratch, "");
    for (size_t i = 0; i < folders.n_items && !m->scratch.failed; i++) {
        const char *path = tc_files_path(folders.items[i], name, &m->scratch);
        if (path && access(path, F_OK) == 0)
            return load(m, path + (strncmp(path, "./", 2) == 0 ? 2 : 0), TC_NOWHERE, file, err);
    }
    return m->scratch.failed
               ? tc_fail_memory(err)
               : tc_fail(err, TC_NOWHERE, "it is not beside this file, nor in an include folder");
}

static const tc_object *assemble(maker *m, const char *path)
{
    const tc_assembly_request *request = &m->request;
    tc_asm_file file;
    if (!load(m, path, request->sources_at, &file, m->err))
        return NULL;
    if (!has_ending(path, ".s")) {
        tc_words flags = {0};
        tc_assembly_add_device_flags(&flags, request->device, &m->scratch);
        tc_words_add_all(&flags, &m->scratch, request->flags);
        if (!tc_preprocess_assembly(&m->all->preprocessor, m->all->files, flags,
                                    request->sources_at, &m->scratch, &file, m->err))
            return NULL;
    }
    const tc_asm_reader reader = {m, find_included, find_original};
    return tc_assemble_file(&file, &reader, request->device, &m->all->arena, m->err);
}

/* `purpose` tells the kinds of outcome apart. NULL: out of memory. */
static outcome *find_outcome(const maker *m, const char *purpose, tc_words paths, const char *entry)
{
    tc_hasher *hasher = tc_hasher_new();
    if (!hasher)
        return NULL;
    const char *const texts[] = {purpose, m->request.device->name, entry ? entry : ""};
    for (size_t i = 0; i < TC_COUNT(texts); i++)
        tc_hasher_string(hasher, texts[i]);
    tc_hasher_number(hasher, paths.n_items);
    for (size_t i = 0; i < paths.n_items; i++)
        tc_hasher_string(hasher, paths.items[i]);
    for (size_t i = 0; i < m->request.flags.n_items; i++)
        tc_hasher_string(hasher, m->request.flags.items[i]);
    const tc_hash key = tc_hasher_digest(hasher);
    tc_hasher_free(hasher);

    tc_assemblies *all = m->all;
    outcome *found =
        tc_asm_names_get(&all->outcomes, (tc_asm_word){(const char *)&key, sizeof key});
    if (found || !(found = tc_arena_copy(&all->arena, &(outcome){.key = key}, sizeof *found)))
        return found;
    return tc_asm_names_put(&all->outcomes, (tc_asm_word){(const char *)&found->key, sizeof key},
                            found, &all->arena)
               ? found
               : NULL;
}

static bool is_new(const outcome *it)
{
    return it && !it->made && !it->failure;
}

/* Remembers a new failure, or repeats an old one. */
static const void *conclude(const maker *m, outcome *it)
{
    if (is_new(it))
        it->failure = tc_arena_copy(&m->all->arena, m->err, sizeof *m->err);
    else if (!it)
        tc_fail_memory(m->err);
    else if (it->failure)
        *m->err = *it->failure;
    return it ? it->made : NULL;
}

/* Makes paths inside the current folder relative, whether they stand alone or after -I. */
static tc_words shorten_paths(tc_words words, tc_arena *arena)
{
    char here[PATH_MAX];
    if (!getcwd(here, sizeof here))
        return words;
    const size_t length = strlen(here);
    tc_words shortened = {0};
    for (size_t i = 0; i < words.n_items; i++) {
        const char *word = words.items[i], *path = word + (strncmp(word, "-I", 2) == 0 ? 2 : 0);
        if (strncmp(path, here, length) == 0 && path[length] == '/')
            word = tc_arena_printf(arena, "%s%s", path == word ? "" : "-I./",
                                   path + length + strspn(path + length, "/"));
        tc_words_add(&shortened, arena, word);
    }
    return shortened;
}

static bool assemble_all(maker *m, const tc_object **objects)
{
    tc_assembly_request *request = &m->request;
    if (!request->keeps_paths) {
        request->paths = shorten_paths(request->paths, &m->scratch);
        request->flags = shorten_paths(request->flags, &m->scratch);
    }
    if (m->scratch.failed)
        return tc_fail_memory(m->err);
    const tc_words paths = request->paths;
    for (size_t i = 0; i < paths.n_items; i++) {
        outcome *object = find_outcome(m, "assemble", (tc_words){1, &paths.items[i]}, NULL);
        if (is_new(object))
            object->made = assemble(m, paths.items[i]);
        if (!(objects[i] = conclude(m, object)))
            return false;
    }
    return true;
}

bool tc_assemblies_assemble(tc_assemblies *assemblies, const tc_assembly_request *request,
                            const tc_object **objects, tc_error *err)
{
    maker m = {.all = assemblies, .request = *request, .err = err};
    const bool ok = assemble_all(&m, objects);
    tc_arena_free(&m.scratch);
    return ok;
}

static const tc_linked *assemble_and_link(maker *m)
{
    const size_t count = m->request.paths.n_items;
    const tc_object **objects = TC_NEW(&m->scratch, const tc_object *, count);
    return assemble_all(m, objects) ? tc_link(objects, count, m->request.entry, m->request.entry_at,
                                              &m->all->arena, m->err)
                                    : NULL;
}

const tc_linked *tc_assemblies_link(tc_assemblies *assemblies, const tc_assembly_request *request,
                                    tc_error *err)
{
    if (request->device->arch_version == 0) {
        tc_fail(err, request->sources_at,
                "the device '%s' runs no assembly; choose ipu1, ipu2 or ipu21",
                request->device->name);
        return NULL;
    }
    maker m = {.all = assemblies, .request = *request, .err = err};
    outcome *linked =
        find_outcome(&m, request->entry ? "link" : "list", request->paths, request->entry);
    if (is_new(linked))
        linked->made = assemble_and_link(&m);
    tc_arena_free(&m.scratch);
    return conclude(&m, linked);
}

static const tc_object *assemble_built_in(const tc_built_in_assembly *file, const tc_device *device,
                                          tc_arena *arena, tc_error *err)
{
    const char *text = tc_arena_printf(arena, ".set __IPU_ARCH_VERSION__, %u\n%s",
                                       (unsigned)device->arch_version, file->text);
    if (!text) {
        tc_fail_memory(err);
        return NULL;
    }
    return tc_assemble(text, strlen(text), file->path, device, arena, err);
}

const tc_linked *tc_assemblies_link_built_in(tc_assemblies *assemblies,
                                             const tc_built_in_assembly *file, const char *entry,
                                             const tc_device *device, tc_error *err)
{
    const maker m = {.all = assemblies, .request.device = device, .err = err};
    const char *path = file->path;
    outcome *found = find_outcome(&m, "built in", (tc_words){1, &path}, NULL);
    if (is_new(found))
        found->made = assemble_built_in(file, device, &assemblies->arena, err);
    const tc_object *object = conclude(&m, found);
    return object ? tc_link(&object, 1, entry, TC_NOWHERE, &assemblies->arena, err) : NULL;
}
