/* Assembles the request's assembly, compiles the rest to IR, and has both lowered and linked. */
#include "engine/compile/ipu_kernel.h"

#include "engine/compile/inline_statements.h"
#include "engine/compile/ipu_entries.h"
#include "engine/compile/ipu_toolchain.h"
#include "engine/compile/ir_struct.h"
#include "engine/compile/old_inputs.h"
#include "engine/compile/poplar_assembly.h"
#include "engine/compile/poplar_glue.h"
#include "engine/compile/poplar_prune.h"
#include "engine/isa/lowering/lowering.h"
#include "engine/support/escape.h"
#include "engine/support/map.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    const tc_kernel *kernel;
    const tc_error *failure;
} outcome;

struct tc_ipu_kernels {
    tc_arena arena;
    tc_loaded_files *files;
    tc_user_kernels *compiled;
    tc_assemblies *assemblies;
    tc_ipu_toolchain toolchain;
    bool has_toolchain;
    tc_map outcomes;
};

typedef struct {
    tc_ipu_kernels *all;
    const tc_kernel_request *request;
    tc_poplar_class *described; /* NULL for a function */
    tc_arena scratch;
    tc_recipe recipe;
    tc_lowering_unit *units;
    tc_lowering_request lowering;
    tc_lowering_entry entry;
    bool starts_in_assembly, has_old_inputs;
    tc_text held_messages;
    tc_error *err;
} maker;

tc_ipu_kernels *tc_ipu_kernels_new(tc_loaded_files *files, tc_user_kernels *compiled,
                                   tc_assemblies *assemblies)
{
    tc_ipu_kernels *kernels = calloc(1, sizeof *kernels);
    if (kernels)
        *kernels = (tc_ipu_kernels){.files = files, .compiled = compiled, .assemblies = assemblies};
    return kernels;
}

void tc_ipu_kernels_free(tc_ipu_kernels *kernels)
{
    if (kernels)
        tc_arena_free(&kernels->arena);
    free(kernels);
}

static bool prepare_toolchain(maker *m)
{
    tc_ipu_kernels *all = m->all;
    if (!(m->recipe.cache = tc_user_kernels_cache(all->compiled, m->err)))
        return false;
    if (all->has_toolchain)
        return true;
    all->has_toolchain =
        tc_ipu_toolchain_find(m->recipe.cache, &all->arena, &all->toolchain, m->err);
    if (all->has_toolchain)
        tc_user_kernels_note_compiler(all->compiled, all->toolchain.languages->version);
    return all->has_toolchain;
}

static bool write_recipe(maker *m)
{
    const tc_kernel_request *request = m->request;
    tc_recipe *recipe = &m->recipe;
    const size_t n_paths = tc_paths_count(request->source);
    *recipe =
        (tc_recipe){recipe->cache, .at = request->source->at, .held_messages = &m->held_messages};
    if (m->has_old_inputs)
        tc_words_add(&recipe->flags, &m->scratch, TC_OLD_INPUTS_FLAG);
    /* One more is for the names that assembly uses. */
    if (!(recipe->units = TC_NEW(&m->scratch, tc_unit, n_paths + 1)) ||
        !(m->units = TC_NEW(&m->scratch, tc_lowering_unit, n_paths)))
        return tc_fail_memory(m->err);
    for (size_t i = 0; i < n_paths; i++) {
        const tc_node *node = tc_paths_node(request->source, i);
        const char *path = tc_request_path(request, node, &m->scratch, m->err);
        if (path && tc_assembly_is_source(path))
            continue;
        if (!path || !tc_files_load(m->all->files, path, TC_SOURCE_BYTES_MAX, node->at, m->err))
            return false;
        const tc_language language = tc_language_of(path);
        m->units[recipe->n_units].path = path;
        recipe->units[recipe->n_units++] = (tc_unit){path, &m->all->toolchain.languages[language],
                                                     .is_cxx = language == TC_LANGUAGE_CXX};
    }
    tc_assembly_add_device_flags(&recipe->flags, request->device, &m->scratch);
    return tc_request_add_flags(request, &m->scratch, &recipe->flags, m->err);
}

static bool preprocess(maker *m)
{
    if (!tc_recipe_preprocess(&m->recipe, &m->scratch, m->err))
        return false;
    for (size_t i = 0; i < m->recipe.n_units; i++) {
        tc_unit *unit = &m->recipe.units[i];
        if (!tc_files_load_headers(m->all->files, unit->preprocessed, m->recipe.at, NULL, NULL,
                                   m->err) ||
            !(unit->preprocessed = tc_inline_statements_list(unit->preprocessed, &m->units[i],
                                                             &m->scratch, &m->all->arena, m->err)))
            return false;
        if (unit->is_cxx &&
            !(unit->preprocessed = tc_poplar_align_lists(unit->preprocessed, &m->scratch)))
            return tc_fail_memory(m->err);
    }
    return true;
}

static bool is_identifier(const char *name)
{
    return name[0] && !name[strspn(name, TC_IDENTIFIER_CHARACTERS)];
}

/* The state is built by the layout that the host's compiler worked out, so clang must agree. */
static const char *assert_layout(const char *glued, const tc_poplar_class *described,
                                 tc_arena *arena)
{
    tc_text text = {0};
    tc_text_printf(&text, "%sstatic_assert(sizeof(tc_vertex_class) == %" PRIu32, glued,
                   described->size_bytes);
    for (const tc_member *it = described->members; it < described->members + described->n_members;
         it++)
        if (it->role != TC_MEMBER_STATE)
            tc_text_printf(&text, " && __builtin_offsetof(tc_vertex_class, %s) == %" PRIu32,
                           it->name, it->offset);
    tc_text_puts(&text,
                 ", \"tilecheck cannot work out how the device lays out this class; give its "
                 "members plain types\");\n");
    return tc_text_take(&text, arena);
}

/* Chooses the entry, and unless assembly has it, adds the C++ that leads to the class or function.
 */
static bool glue(maker *m, const char *named_by_assembly)
{
    const tc_value *name = m->request->name;
    m->entry =
        m->described
            ? (tc_lowering_entry){m->described->symbol, TC_GLUE_ENTRY, m->described->is_supervisor}
            : (tc_lowering_entry){is_identifier(name->text) ? name->text : "tc_start", name->text,
                                  false};
    const bool is_assembly = m->starts_in_assembly =
        tc_ipu_entries_define(m->lowering.objects, m->lowering.n_objects, m->entry.symbol);
    /* The glue keeps the instantiations that another unit names. */
    tc_recipe with_names = m->recipe;
    with_names.units[with_names.n_units++] = (tc_unit){.preprocessed = named_by_assembly};
    if ((m->described || !is_assembly) && !tc_poplar_glue(&with_names, name,
                                                          !m->described ? TC_GLUE_FUNCTION
                                                          : is_assembly ? TC_GLUE_NONE
                                                                        : TC_GLUE_IPU_CLASS,
                                                          &m->scratch, m->err))
        return false;
    for (tc_unit *unit = m->recipe.units; unit < m->recipe.units + m->recipe.n_units; unit++) {
        if (!unit->glued || is_assembly)
            continue;
        m->entry.function = TC_GLUE_ENTRY;
        if (m->described)
            unit->glued = assert_layout(unit->glued, m->described, &m->scratch);
    }
    return !m->scratch.failed || tc_fail_memory(m->err);
}

static bool compile(void *context)
{
    maker *m = context;
    tc_lowering_request *lowering = &m->lowering;
    if (!tc_simulated_objects(m->all->assemblies, m->request, &m->scratch, &lowering->objects,
                              &lowering->n_objects, m->err) ||
        !write_recipe(m) || !preprocess(m))
        return false;
    lowering->imports =
        tc_ipu_entries_list_imports(lowering->objects, lowering->n_objects, &m->scratch);
    const char *named = tc_ipu_entries_list_named(&m->recipe, lowering->imports, &m->scratch);
    if (!named)
        return tc_fail_memory(m->err);
    if (!glue(m, named))
        return false;
    if (!m->described)
        tc_words_split(&m->recipe.flags, &m->scratch, TC_IR_STRUCT_FLAGS);
    /* Otherwise clang leaves out a compute() that no C++ calls. */
    const bool starts_vertices = tc_ipu_entries_name_vertices(named);
    if (starts_vertices)
        tc_words_add(&m->recipe.flags, &m->scratch, "-femit-all-decls");
    for (size_t i = 0; i < m->recipe.n_units; i++)
        if (!(m->units[i].ir =
                  tc_recipe_make_ir(&m->recipe, &m->recipe.units[i], &m->scratch, m->err)))
            return false;
    lowering->units = m->units;
    lowering->n_units = m->recipe.n_units;
    return tc_ipu_entries_list(m->entry, starts_vertices, &m->recipe, lowering, &m->scratch,
                               m->err);
}

static bool explain_undefined(const maker *m, const char *name, tc_arena *scratch)
{
    const tc_value *kernel = m->request->name;
    const tc_error where = *m->err;
    if (!m->described && strcmp(name, m->entry.function) == 0)
        return tc_request_fail_entry(m->request, m->err);
    if (m->described && strstr(name, "7computeE"))
        return tc_fail(m->err, kernel->at,
                       "%s declares compute(), but 'source' does not define it for the IPU; define "
                       "it, or add the assembly that has %s",
                       kernel->text, m->described->symbol);
    const char *readable = tc_recipe_demangle(&m->recipe, name, scratch);
    const char *plain = tc_arena_string(scratch, readable, strcspn(readable, "("));
    const bool is_in_assembly =
        plain && tc_ipu_entries_define(m->lowering.objects, m->lowering.n_objects, plain) &&
        strcmp(plain, name) != 0;
    return tc_fail(m->err, (tc_loc){where.file, where.line, where.col},
                   "this uses '%s', which 'source' does not define; %s", readable,
                   is_in_assembly
                       ? "the assembly has that name, so declare the function extern \"C\""
                       : TC_CALLABLE);
}

static const char *write_note(const maker *m, const tc_lowered *lowered, const char *own)
{
    bool is_external = false;
    for (size_t i = 0; i < m->lowering.n_units; i++)
        is_external |=
            strstr(m->units[i].ir, "\n@" TC_GLUE_EXTERNAL " = dso_local constant i8 1") != NULL;
    const char *const notes[] = {
        own, lowered->uses_maths ? TC_MATHS_NOTE : NULL,
        m->has_old_inputs ? TC_OLD_INPUTS_NOTE : NULL,
        is_external ? "the class says isExternalCodelet, so the card runs its assembly and not the "
                      "compute() that ran here; add that file to 'source'"
                    : NULL};
    return tc_kernel_join_notes(notes, TC_COUNT(notes), &m->all->arena);
}

/* A function in assembly keeps the state that any other has. */
static bool give_state(maker *m, tc_kernel *kernel)
{
    if (m->described)
        return tc_poplar_assembly_adopt(m->described, kernel, m->request->name->at, m->err);
    if (m->starts_in_assembly)
        return true;
    kernel->adapt = tc_ir_struct_adapt;
    kernel->takes_struct = true;
    kernel->context = tc_ir_struct_read(&m->lowering, &m->scratch, &m->all->arena, m->err);
    return kernel->context != NULL;
}

static const tc_kernel *make(maker *m)
{
    const tc_kernel_request *request = m->request;
    tc_ipu_kernels *all = m->all;
    char here[PATH_MAX];
    if (!prepare_toolchain(m) ||
        (request->is_class &&
         !(m->described = tc_user_kernels_device_class(all->compiled, request, m->err))))
        return NULL;
    m->lowering = (tc_lowering_request){.device = request->device,
                                        .library_folders = all->toolchain.library_folders.items,
                                        .n_library_folders = all->toolchain.library_folders.n_items,
                                        .current_folder = getcwd(here, sizeof here) ? here : "",
                                        .named_at = request->name->at};
    tc_lowered lowered = {0};
    const bool ok =
        (m->described ? tc_old_inputs_try(compile, m, &m->has_old_inputs, &m->held_messages, m->err)
                      : compile(m)) &&
        tc_lower(&m->lowering, &m->scratch, &all->arena, &lowered, m->err);
    m->lowering.current_folder = NULL;
    if (lowered.undefined)
        explain_undefined(m, lowered.undefined, &m->scratch);
    tc_kernel *kernel =
        ok ? tc_simulated_kernel_new(lowered.linked, true, &all->arena, m->err) : NULL;
    if (!kernel || !tc_simulated_kernel_cover(kernel, all->files->coverage, m->err))
        return NULL;
    kernel->name = tc_arena_printf(&all->arena, "%s", request->name->text);
    kernel->note = write_note(m, &lowered, kernel->note);
    return give_state(m, kernel) ? kernel : NULL;
}

const tc_kernel *tc_ipu_kernels_get(tc_ipu_kernels *kernels, const tc_kernel_request *request,
                                    tc_error *err)
{
    const uint64_t key = tc_request_hash(request, request->name->text,
                                         2 * request->device->arch_version + request->is_class);
    void **known =
        tc_map_place(&kernels->outcomes, (tc_map_key){NULL, &key, sizeof key}, &kernels->arena);
    if (known && !*known) {
        maker m = {.all = kernels, .request = request, .err = err};
        outcome made = {make(&m), NULL};
        if (!made.kernel && !err->is_system && !err->file[0])
            tc_fail(err, request->source->at, "%s", err->msg);
        made.failure = made.kernel ? NULL : tc_arena_copy(&kernels->arena, err, sizeof *err);
        *known = tc_arena_copy(&kernels->arena, &made, sizeof made);
        tc_print(stderr, "%s", tc_text_string(&m.held_messages));
        tc_text_free(&m.held_messages);
        tc_arena_free(&m.scratch);
    }
    if (!known || kernels->arena.failed) {
        tc_fail_memory(err);
        return NULL;
    }
    const outcome *found = *known;
    if (found->failure)
        *err = *found->failure;
    return found->kernel;
}
