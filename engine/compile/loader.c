#include "engine/compile/loader.h"

#include "engine/compile/user_kernel.h"
#include "engine/support/file.h"

#include <stdlib.h>

struct tc_loader {
    tc_arena arena;
    size_t n_files;
    tc_loaded_file **files;
    tc_user_kernels *kernels;
};

tc_loader *tc_loader_new(void)
{
    tc_loader *loader = calloc(1, sizeof *loader);
    if (loader && (loader->kernels = tc_user_kernels_new()))
        return loader;
    free(loader);
    return NULL;
}

void tc_loader_free(tc_loader *loader)
{
    if (!loader)
        return;
    tc_user_kernels_free(loader->kernels);
    tc_arena_free(&loader->arena);
    free(loader);
}

static tc_loaded_file *keep_file(tc_loader *loader, const char *path, const tc_text *text)
{
    tc_arena *arena = &loader->arena;
    const tc_loaded_file file = {tc_arena_string(arena, path, strlen(path)),
                                 tc_hash_bytes(tc_text_string(text), text->length),
                                 tc_arena_string(arena, text->bytes, text->length), text->length,
                                 NULL};
    tc_loaded_file **files = tc_arena_grow(arena, loader->files, loader->n_files, sizeof *files);
    tc_loaded_file *kept = tc_arena_copy(arena, &file, sizeof file);
    if (arena->failed)
        return NULL;
    loader->files = files;
    return files[loader->n_files++] = kept;
}

static tc_loaded_file *find_or_read(tc_loader *loader, const char *path, size_t limit_bytes,
                                    tc_loc named_at, tc_error *err)
{
    for (size_t i = loader->n_files; i-- > 0;)
        if (strcmp(loader->files[i]->path, path) == 0)
            return loader->files[i];
    tc_text text = {0};
    tc_error why;
    tc_loaded_file *file = NULL;
    if (tc_file_read(path, limit_bytes, &text, &why) && !(file = keep_file(loader, path, &text)))
        tc_fail_memory(&why);
    tc_text_free(&text);
    if (file || !err)
        return file;
    *err = why;
    if (!why.is_system && named_at.line)
        tc_fail(err, named_at, "%s: %s (paths are relative to the spec)", path, why.msg);
    return NULL;
}

const tc_loaded_file *tc_loader_file(tc_loader *loader, const char *path, size_t limit_bytes,
                                     tc_loc named_at, tc_error *err)
{
    return find_or_read(loader, path, limit_bytes, named_at, err);
}

const tc_plan_file *tc_loader_plan(tc_loader *loader, const char *path, tc_loc named_at,
                                   tc_error *err)
{
    tc_loaded_file *file = find_or_read(loader, path, TC_PLAN_BYTES_MAX, named_at, err);
    if (file && !file->plan)
        file->plan =
            tc_plan_file_scan(file->path, file->bytes, file->size_bytes, &loader->arena, err);
    return file ? file->plan : NULL;
}

const tc_loaded_file *const *tc_loader_files(const tc_loader *loader, size_t *n_files)
{
    *n_files = loader->n_files;
    return (const tc_loaded_file *const *)loader->files;
}

const tc_kernel *tc_loader_kernel(tc_loader *loader, const tc_case *c, tc_error *err)
{
    const bool is_class = c->common[TC_COMMON_CLASS].is_set;
    return tc_user_kernels_get(loader->kernels, c, &c->common[TC_COMMON_SOURCE],
                               &c->common[is_class ? TC_COMMON_CLASS : TC_COMMON_ENTRY], is_class,
                               err);
}

const tc_kernel *tc_loader_function(tc_loader *loader, const tc_case *c, const tc_value *source,
                                    const tc_value *name, tc_error *err)
{
    return tc_user_kernels_get(loader->kernels, c, source, name, false, err);
}

const char *tc_loader_compilers(const tc_loader *loader)
{
    return tc_user_kernels_compilers(loader->kernels);
}
