/* Joins the files that have been read to the kernels that have been compiled. */
#include "engine/compile/loader.h"

#include "engine/compile/ipu_kernel.h"
#include "engine/compile/overlap.h"
#include "engine/compile/poplar_assembly.h"

#include <stdlib.h>

struct tc_loader {
    tc_loaded_files files;
    tc_user_kernels *kernels;
    tc_assemblies *assemblies;
    tc_simulated_kernels *simulated;
    tc_ipu_kernels *for_ipu;
    size_t n_functions;
    const tc_python_function **functions;
    tc_map functions_by_name; /* in the scope of their file */
};

tc_loader *tc_loader_new(void)
{
    tc_loader *loader = calloc(1, sizeof *loader);
    if (loader && (loader->kernels = tc_user_kernels_new(&loader->files)) &&
        (loader->assemblies = tc_assemblies_new(&loader->files)) &&
        (loader->simulated = tc_simulated_kernels_new(loader->assemblies)) &&
        (loader->for_ipu = tc_ipu_kernels_new(&loader->files, loader->kernels, loader->assemblies)))
        return loader;
    tc_loader_free(loader);
    return NULL;
}

void tc_loader_free(tc_loader *loader)
{
    if (!loader)
        return;
    tc_ipu_kernels_free(loader->for_ipu);
    tc_simulated_kernels_free(loader->simulated);
    tc_assemblies_free(loader->assemblies);
    tc_user_kernels_free(loader->kernels);
    tc_arena_free(&loader->files.arena);
    free(loader);
}

bool tc_loader_cover(tc_loader *loader)
{
    if (!tc_files_cover(&loader->files))
        return false;
    tc_simulated_kernels_cover(loader->simulated, loader->files.coverage);
    return true;
}

tc_coverage *tc_loader_coverage(const tc_loader *loader)
{
    return loader->files.coverage;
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

const tc_zip *tc_loader_npz(tc_loader *loader, const char *path, size_t limit_bytes,
                            tc_loc named_at, tc_error *err)
{
    tc_arena *arena = &loader->files.arena;
    tc_loaded_file *file = tc_files_load(&loader->files, path, limit_bytes, named_at, err);
    if (!file || file->zip)
        return file ? file->zip : NULL;
    tc_zip zip = {(const uint8_t *)file->bytes, file->size_bytes, .arena = arena};
    if (tc_zip_open(&zip))
        file->zip = tc_arena_copy(arena, &zip, sizeof zip);
    if (arena->failed)
        tc_fail_memory(err);
    else if (!file->zip)
        tc_fail(err, named_at,
                "'%s' is not a .npz file, or it is cut short; write it with numpy.savez", path);
    return file->zip;
}

const tc_loaded_file *const *tc_loader_files(const tc_loader *loader, size_t *n_files)
{
    *n_files = loader->files.n_items;
    return (const tc_loaded_file *const *)loader->files.items;
}

const tc_python_function *tc_loader_python(tc_loader *loader, const char *path, const char *name,
                                           tc_loc named_at, tc_error *err)
{
    tc_arena *arena = &loader->files.arena;
    const tc_loaded_file *file = tc_loader_file(loader, path, TC_SOURCE_BYTES_MAX, named_at, err);
    if (!file)
        return NULL;
    void **kept = tc_map_place(&loader->functions_by_name, tc_map_text(file, name), arena);
    if (kept && *kept)
        return *kept;
    const tc_python_function wanted = {file, tc_arena_string(arena, name, strlen(name)), named_at};
    tc_python_function *function = tc_arena_copy(arena, &wanted, sizeof wanted);
    const tc_python_function **all =
        tc_arena_grow(arena, loader->functions, loader->n_functions, sizeof *all);
    if (!kept || arena->failed) {
        tc_fail_memory(err);
        return NULL;
    }
    loader->functions = all;
    return all[loader->n_functions++] = *kept = function;
}

const tc_python_function *const *tc_loader_python_functions(const tc_loader *loader, size_t *count)
{
    *count = loader->n_functions;
    return loader->functions;
}

/* If both languages define the name, the kernel is the assembly and the reference is the C. */
static const tc_kernel *find_in_either(tc_loader *loader, const tc_kernel_request *request,
                                       tc_error *err)
{
    const char *name = request->name->text;
    if (request->is_reference && !tc_user_kernels_lack(loader->kernels, request))
        return tc_user_kernels_get(loader->kernels, request, err);
    const tc_kernel *kernel = tc_simulated_kernels_get(loader->simulated, request, name, err);
    if (kernel || !tc_simulated_kernels_lack(loader->simulated, request, name))
        return kernel;
    if (!tc_user_kernels_lack(loader->kernels, request))
        return tc_user_kernels_get(loader->kernels, request, err);
    tc_fail(err, request->name->at, "the C sources define no function '%.80s', and %s", name,
            err->msg);
    return NULL;
}

const tc_kernel *tc_loader_kernel(tc_loader *loader, const tc_kernel_request *request,
                                  tc_error *err)
{
    const size_t n_assembly = tc_paths_count_assembly(request->source);
    if (request->is_for_ipu && !request->is_reference && tc_paths_have_compiled(request->source))
        return tc_ipu_kernels_get(loader->for_ipu, request, err);
    if (n_assembly == 0 || (request->is_class && request->is_reference))
        return tc_user_kernels_get(loader->kernels, request, err);
    if (request->is_class)
        return tc_poplar_assembly_kernel(loader->kernels, loader->simulated, request, err);
    if (tc_paths_have_compiled(request->source))
        return find_in_either(loader, request, err);
    return tc_simulated_kernels_get(loader->simulated, request, request->name->text, err);
}

const tc_kernel *tc_loader_built_in(tc_loader *loader, const tc_built_in_assembly *file,
                                    const char *symbol, const tc_device *device, tc_error *err)
{
    return tc_simulated_kernels_built_in(loader->simulated, file, symbol, device, err);
}

bool tc_loader_note_overlap(tc_loader *loader, const tc_kernel *kernel, const tc_kernel *reference,
                            tc_program *program, tc_error *err)
{
    tc_overlap overlap = {0};
    if (tc_kernel_is_simulated(kernel) && tc_kernel_is_simulated(reference)) {
        overlap = tc_overlap_of_assembly(tc_simulated_linked(kernel),
                                         tc_simulated_linked(reference), program->arena);
    } else if (!tc_kernel_is_simulated(kernel) && !tc_kernel_is_simulated(reference)) {
        tc_callees own, references;
        if (!tc_user_kernels_callees(loader->kernels, kernel, &own, err) ||
            !tc_user_kernels_callees(loader->kernels, reference, &references, err))
            return false;
        overlap = tc_overlap_of_functions(own, references);
    }
    tc_overlap_note(overlap, kernel, reference, program->findings);
    return true;
}

const char *tc_loader_preprocessor(const tc_loader *loader)
{
    return tc_assemblies_preprocessor(loader->assemblies);
}

bool tc_loader_lacks_compute(tc_loader *loader, const tc_kernel_request *request)
{
    return tc_user_kernels_lack(loader->kernels, request);
}

tc_portable_half tc_loader_portable_half(tc_loader *loader, const tc_kernel_request *request,
                                         tc_phrase *why)
{
    return tc_user_kernels_portable_half(loader->kernels, request, why);
}

const char *tc_loader_compilers(const tc_loader *loader)
{
    return tc_user_kernels_compilers(loader->kernels);
}
