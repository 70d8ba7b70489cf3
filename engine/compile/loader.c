/* Joins the files that have been read to the kernels that have been compiled. */
#include "engine/compile/loader.h"

#include "engine/compile/user_kernel.h"

#include <stdlib.h>

struct tc_loader {
    tc_loaded_files files;
    tc_user_kernels *kernels;
};

tc_loader *tc_loader_new(void)
{
    tc_loader *loader = calloc(1, sizeof *loader);
    if (loader && (loader->kernels = tc_user_kernels_new(&loader->files)))
        return loader;
    free(loader);
    return NULL;
}

void tc_loader_free(tc_loader *loader)
{
    if (!loader)
        return;
    tc_user_kernels_free(loader->kernels);
    tc_arena_free(&loader->files.arena);
    free(loader);
}

const tc_loaded_file *tc_loader_file(tc_loader *loader, const char *path, size_t limit_bytes,
                                     tc_loc named_at, tc_error *err)
{
    return tc_files_load(&loader->files, path, limit_bytes, named_at, err);
}

const tc_plan_file *tc_loader_plan(tc_loader *loader, const char *path, tc_loc named_at,
                                   tc_error *err)
{
    tc_loaded_file *file = tc_files_load(&loader->files, path, TC_PLAN_BYTES_MAX, named_at, err);
    if (file && !file->plan)
        file->plan =
            tc_plan_file_scan(file->path, file->bytes, file->size_bytes, &loader->files.arena, err);
    return file ? file->plan : NULL;
}

const tc_loaded_file *const *tc_loader_files(const tc_loader *loader, size_t *n_files)
{
    *n_files = loader->files.n_items;
    return (const tc_loaded_file *const *)loader->files.items;
}

const tc_kernel *tc_loader_kernel(tc_loader *loader, const tc_kernel_request *request,
                                  tc_error *err)
{
    return tc_user_kernels_get(loader->kernels, request, err);
}

const char *tc_loader_compilers(const tc_loader *loader)
{
    return tc_user_kernels_compilers(loader->kernels);
}
