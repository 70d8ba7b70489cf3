/* Links the assembly of a request, decodes it, and measures the tile memory that it takes. */
#include "engine/compile/simulated_kernel.h"

#include "engine/isa/state/state.h"
#include "engine/support/hash.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct made_kernel {
    tc_simulated_code code; /* first, so that a pointer to it is one to the whole */
    struct made_kernel *next;
    uint64_t key;
    tc_kernel kernel;
    const tc_linked *linked;
} made_kernel;

struct tc_simulated_kernels {
    tc_arena arena;
    tc_assemblies *assemblies;
    made_kernel *made;
};

tc_simulated_kernels *tc_simulated_kernels_new(tc_assemblies *assemblies)
{
    tc_simulated_kernels *kernels = calloc(1, sizeof *kernels);
    if (kernels)
        kernels->assemblies = assemblies;
    return kernels;
}

void tc_simulated_kernels_free(tc_simulated_kernels *kernels)
{
    if (kernels)
        tc_arena_free(&kernels->arena);
    free(kernels);
}

static bool list_paths(const tc_kernel_request *request, tc_arena *arena, tc_words *paths,
                       tc_error *err)
{
    for (size_t i = 0; i < tc_paths_count(request->source); i++) {
        const char *path = tc_request_path(request, tc_paths_node(request->source, i), arena, err);
        if (!path)
            return false;
        if (tc_assembly_is_source(path))
            tc_words_add(paths, arena, path);
    }
    return true;
}

static const tc_linked *link_from(const tc_simulated_kernels *kernels,
                                  const tc_kernel_request *request, const char *symbol,
                                  tc_error *err)
{
    tc_arena scratch = {0};
    tc_assembly_request wanted = {.device = request->device,
                                  .entry = symbol,
                                  .sources_at = request->source->at,
                                  .entry_at = request->name->at};
    const tc_linked *linked = list_paths(request, &scratch, &wanted.paths, err) &&
                                      tc_request_add_flags(request, &scratch, &wanted.flags, err)
                                  ? tc_assemblies_link(kernels->assemblies, &wanted, err)
                                  : NULL;
    tc_arena_free(&scratch);
    return linked;
}

bool tc_simulated_kernels_lack(tc_simulated_kernels *kernels, const tc_kernel_request *request,
                               const char *symbol)
{
    tc_error ignored;
    const tc_linked *whole = link_from(kernels, request, NULL, &ignored);
    for (size_t i = 0; whole && i < whole->n_symbols; i++)
        if (strcmp(whole->symbols[i].name, symbol) == 0)
            return false;
    return whole != NULL;
}

const tc_linked *tc_simulated_linked(const tc_kernel *kernel)
{
    return ((const made_kernel *)kernel->code)->linked;
}

bool tc_simulated_is_supervisor(const tc_kernel *kernel)
{
    return tc_simulated_linked(kernel)->entry->is_supervisor;
}

static tc_case_state adapt(tc_vertex *vertex, tc_program *program, tc_error *err)
{
    const uint32_t all = program->device->n_workers;
    if (tc_simulated_is_supervisor(vertex->kernel)) {
        if (vertex->n_workers > 1 && vertex->n_workers < all) {
            tc_fail(err, TC_NOWHERE,
                    "'workers' is %" PRIu32 ", but '%.80s' is supervisor code, which starts its "
                    "workers itself; leave 'workers' out",
                    vertex->n_workers, vertex->kernel->name);
            return TC_CASE_ERROR;
        }
        vertex->n_workers = all;
    }
    const tc_device_state state = tc_state_of_fields(vertex, program->device, program->arena);
    return tc_state_adopt(vertex, &state, program, err);
}

static tc_footprint measure(const tc_linked *linked, const tc_decoded *decoded)
{
    const uint32_t state_address = tc_simulator_state_address(decoded);
    tc_footprint footprint = {.code_bytes = 4 * linked->n_instructions,
                              .stack_bytes = state_address - linked->end_address,
                              .state_address = state_address};
    for (size_t i = 0; i < linked->n_segments; i++)
        footprint.constant_bytes += linked->segments[i].size_bytes;
    return footprint;
}

static const char *note_for(const tc_device *device)
{
    return device->arch_version == 1 ? "the ISA manual does not cover ipu1, so its assembly runs "
                                       "by the rules and the timing of ipu2"
                                     : NULL;
}

static const tc_kernel *find(const tc_simulated_kernels *kernels, uint64_t key)
{
    for (const made_kernel *it = kernels->made; it; it = it->next)
        if (it->key == key)
            return &it->kernel;
    return NULL;
}

/* `linked` is NULL after an error. */
static const tc_kernel *make(tc_simulated_kernels *kernels, uint64_t key, const tc_linked *linked,
                             bool is_users, tc_error *err)
{
    if (!linked)
        return NULL;
    const tc_decoded *decoded = tc_simulator_decode(linked, &kernels->arena);
    made_kernel *made = TC_NEW(&kernels->arena, made_kernel, 1);
    if (!decoded || !made) {
        tc_fail_memory(err);
        return NULL;
    }
    *made = (made_kernel){.next = kernels->made,
                          .key = key,
                          .kernel = {.name = linked->entry->name,
                                     .executor = &tc_simulator,
                                     .code = &made->code,
                                     .is_users = is_users,
                                     .note = note_for(linked->device),
                                     .footprint = measure(linked, decoded),
                                     .adapt = adapt},
                          .code = {.decoded = decoded, .bind = tc_state_bind},
                          .linked = linked};
    kernels->made = made;
    return &made->kernel;
}

const tc_kernel *tc_simulated_kernels_get(tc_simulated_kernels *kernels,
                                          const tc_kernel_request *request, const char *symbol,
                                          tc_error *err)
{
    const uint64_t key = tc_request_hash(request, symbol, request->device->arch_version);
    const tc_kernel *found = find(kernels, key);
    return found ? found : make(kernels, key, link_from(kernels, request, symbol, err), true, err);
}

const tc_kernel *tc_simulated_kernels_built_in(tc_simulated_kernels *kernels,
                                               const tc_built_in_assembly *file, const char *symbol,
                                               const tc_device *device, tc_error *err)
{
    const uint64_t key = tc_hash_text(symbol, tc_hash_text(file->path, device->arch_version));
    const tc_kernel *found = find(kernels, key);
    return found ? found
                 : make(kernels, key,
                        tc_assemblies_link_built_in(kernels->assemblies, file, symbol, device, err),
                        false, err);
}
