/* Links the assembly of a request, decodes it, and measures the tile memory that it takes. */
#include "engine/compile/simulated_kernel.h"

#include "engine/isa/assembler/object.h"
#include "engine/isa/simulator/probes.h"
#include "engine/isa/state/state.h"
#include "engine/support/hash.h"
#include "engine/support/map.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    tc_simulated_code code; /* first, so that a pointer to it is one to the whole */
    tc_kernel kernel;
    const tc_linked *linked;
} made_kernel;

struct tc_simulated_kernels {
    tc_arena arena;
    tc_assemblies *assemblies;
    tc_map made;
    tc_coverage *coverage; /* or NULL */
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

void tc_simulated_kernels_cover(tc_simulated_kernels *kernels, tc_coverage *coverage)
{
    kernels->coverage = coverage;
}

static bool read_request(const tc_kernel_request *request, const char *symbol, tc_arena *arena,
                         tc_assembly_request *wanted, tc_error *err)
{
    *wanted = (tc_assembly_request){.device = request->device,
                                    .entry = symbol,
                                    .sources_at = request->source->at,
                                    .entry_at = request->name->at};
    for (size_t i = 0; i < tc_paths_count(request->source); i++) {
        const char *path = tc_request_path(request, tc_paths_node(request->source, i), arena, err);
        if (!path)
            return false;
        if (tc_assembly_is_source(path))
            tc_words_add(&wanted->paths, arena, path);
    }
    return tc_request_add_flags(request, arena, &wanted->flags, err);
}

static const tc_linked *link_from(const tc_simulated_kernels *kernels,
                                  const tc_kernel_request *request, const char *symbol,
                                  tc_error *err)
{
    tc_arena scratch = {0};
    tc_assembly_request wanted;
    const tc_linked *linked = read_request(request, symbol, &scratch, &wanted, err)
                                  ? tc_assemblies_link(kernels->assemblies, &wanted, err)
                                  : NULL;
    tc_arena_free(&scratch);
    return linked;
}

bool tc_simulated_objects(tc_assemblies *assemblies, const tc_kernel_request *request,
                          tc_arena *arena, const tc_object *const **objects, size_t *n_objects,
                          tc_error *err)
{
    tc_assembly_request wanted;
    if (!read_request(request, NULL, arena, &wanted, err))
        return false;
    const tc_object **made = TC_NEW(arena, const tc_object *, wanted.paths.n_items);
    *objects = made;
    *n_objects = wanted.paths.n_items;
    return made ? tc_assemblies_assemble(assemblies, &wanted, made, err) : tc_fail_memory(err);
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

tc_kernel *tc_simulated_kernel_new(const tc_linked *linked, bool is_users, tc_arena *arena,
                                   tc_error *err)
{
    const tc_decoded *decoded = tc_simulator_decode(linked, arena);
    made_kernel *made = TC_NEW(arena, made_kernel, 1);
    if (!decoded || !made) {
        tc_fail_memory(err);
        return NULL;
    }
    *made = (made_kernel){.kernel = {.name = linked->entry->name,
                                     .executor = &tc_simulator,
                                     .code = &made->code,
                                     .is_users = is_users,
                                     .is_compiled_for_ipu = linked->is_compiled,
                                     .note = note_for(linked->device),
                                     .footprint = measure(linked, decoded),
                                     .adapt = adapt},
                          .code = {.decoded = decoded, .bind = tc_state_bind},
                          .linked = linked};
    return &made->kernel;
}

bool tc_simulated_kernel_cover(tc_kernel *kernel, tc_coverage *coverage, tc_error *err)
{
    made_kernel *made = (void *)((char *)kernel - offsetof(made_kernel, kernel));
    if (coverage)
        made->code.probes = tc_probes_new(made->linked->instructions, made->linked->n_instructions,
                                          coverage, coverage->arena);
    return !coverage || !coverage->arena->failed || tc_fail_memory(err);
}

static void list_points(const tc_asm_section *section, tc_coverage *coverage, tc_arena *scratch)
{
    const size_t n_items = tc_asm_count_instructions(section);
    tc_linked_instruction *items = TC_NEW(scratch, tc_linked_instruction, n_items);
    for (size_t i = 0; items && i < n_items; i++) {
        const tc_asm_instruction *it = section->instructions[i];
        items[i] = (tc_linked_instruction){
            .form = it->form,
            .operands = {it->n_operands ? it->operands[0].first_register : 0},
            .starts_bundle = it->starts_bundle,
            .text = it->bare_name,
            .place = it->place};
    }
    tc_probes_new(items, n_items, coverage, scratch);
}

/* The linker drops the sections that no entry needs, which are those that no case tests. */
static bool list_all_points(const tc_simulated_kernels *kernels, const tc_kernel_request *request,
                            tc_error *err)
{
    tc_arena scratch = {0};
    const tc_object *const *objects;
    size_t n_objects;
    const bool ok =
        tc_simulated_objects(kernels->assemblies, request, &scratch, &objects, &n_objects, err);
    for (size_t i = 0; ok && i < n_objects; i++)
        for (size_t j = 0; j < objects[i]->n_sections; j++)
            list_points(objects[i]->sections[j], kernels->coverage, &scratch);
    tc_arena_free(&scratch);
    return ok;
}

static const tc_kernel *find(const tc_simulated_kernels *kernels, uint64_t key)
{
    return tc_map_get(&kernels->made, (tc_map_key){NULL, &key, sizeof key});
}

/* `linked` is NULL after an error. */
static const tc_kernel *make(tc_simulated_kernels *kernels, uint64_t key, const tc_linked *linked,
                             bool is_users, tc_error *err)
{
    if (!linked)
        return NULL;
    void **kept =
        tc_map_place(&kernels->made, (tc_map_key){NULL, &key, sizeof key}, &kernels->arena);
    if (!kept) {
        tc_fail_memory(err);
        return NULL;
    }
    tc_kernel *kernel = tc_simulated_kernel_new(linked, is_users, &kernels->arena, err);
    if (!kernel || (is_users && !tc_simulated_kernel_cover(kernel, kernels->coverage, err)))
        return NULL;
    return *kept = kernel;
}

const tc_kernel *tc_simulated_kernels_get(tc_simulated_kernels *kernels,
                                          const tc_kernel_request *request, const char *symbol,
                                          tc_error *err)
{
    const uint64_t key = tc_request_hash(request, symbol, request->device->arch_version);
    const tc_kernel *found = find(kernels, key);
    if (found)
        return found;
    const tc_linked *linked = link_from(kernels, request, symbol, err);
    if (linked && kernels->coverage && !list_all_points(kernels, request, err))
        return NULL;
    return make(kernels, key, linked, true, err);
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
