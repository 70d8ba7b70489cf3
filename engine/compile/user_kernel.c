/* Turns a request into a recipe, builds its library once, and finds the kernel in it. */
#include "engine/compile/user_kernel.h"

#include "engine/compile/assembly.h"
#include "engine/compile/c_struct.h"
#include "engine/compile/library.h"
#include "engine/compile/poplar_device.h"
#include "engine/compile/poplar_glue.h"
#include "engine/compile/probe.h"
#include "engine/compile/study.h"
#include "engine/host/kernel.h"
#include "engine/isa/assembler/text.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct named_kernel {
    struct named_kernel *next;
    tc_kernel kernel;
    tc_host_code code;
    tc_callees callees; /* `items` is NULL until they are asked for */
} named_kernel;

typedef struct built {
    struct built *next;
    uint64_t key;
    const tc_error *failure;
    tc_library library;
    bool is_glued, has_ipu_code, may_need_ipu;
    tc_poplar_class *poplar_class;
    named_kernel *kernels;
    tc_study study;
} built;

struct tc_user_kernels {
    tc_arena arena;
    tc_loaded_files *files;
    tc_cache cache;
    bool has_cache;
    tc_toolchain toolchains[TC_LANGUAGE_COUNT];
    built *libraries;
    char compilers[512];
};

typedef struct {
    tc_user_kernels *all;
    const tc_kernel_request *request;
    bool is_for_device; /* only the class's layout is wanted */
    tc_arena scratch;
    tc_recipe recipe;
    built *result;
    tc_error *err;
} maker;

tc_user_kernels *tc_user_kernels_new(tc_loaded_files *files)
{
    tc_user_kernels *kernels = calloc(1, sizeof *kernels);
    if (kernels)
        kernels->files = files;
    return kernels;
}

void tc_user_kernels_free(tc_user_kernels *kernels)
{
    if (!kernels)
        return;
    for (built *it = kernels->libraries; it; it = it->next)
        tc_library_close(&it->library);
    tc_arena_free(&kernels->arena);
    free(kernels);
}

const char *tc_user_kernels_compilers(const tc_user_kernels *kernels)
{
    return kernels->compilers;
}

static const tc_toolchain *prepare_toolchain(maker *m, tc_language language)
{
    tc_user_kernels *all = m->all;
    tc_toolchain *toolchain = &all->toolchains[language];
    if (toolchain->is_proven)
        return toolchain;
    all->has_cache = all->has_cache || tc_cache_open(&all->cache, &all->arena, m->err);
    if (!all->has_cache ||
        !tc_toolchain_find(language, &all->cache, &all->arena, toolchain, m->err) ||
        !tc_probe_toolchain(&all->cache, toolchain, language, m->request->source->at, m->err))
        return NULL;
    toolchain->is_proven = true;
    const size_t used = strlen(all->compilers);
    snprintf(all->compilers + used, sizeof all->compilers - used, "%s%s", used ? "; " : "",
             toolchain->version);
    return toolchain;
}

static void look_for_ipu_code(built *in, const char *text)
{
    in->has_ipu_code |=
        strstr(text, "__IPU__") || strstr(text, "__builtin_ipu") || strstr(text, "<ipu");
    in->may_need_ipu |= in->has_ipu_code;
    static const char *const signs[] = {"asm(",  "asm volatile", "__asm",
                                        "half2", "half4",        "float2"};
    for (size_t i = 0; i < TC_COUNT(signs); i++)
        in->may_need_ipu |= strstr(text, signs[i]) != NULL;
}

static bool add_unit(maker *m, const tc_node *node)
{
    const char *path = tc_request_path(m->request, node, &m->scratch, m->err);
    if (path && tc_assembly_is_source(path))
        return true;
    const tc_loaded_file *file =
        path ? tc_files_load(m->all->files, path, TC_SOURCE_BYTES_MAX, node->at, m->err) : NULL;
    if (!file)
        return false;
    look_for_ipu_code(m->result, file->bytes);
    const tc_language language = tc_language_of(path);
    if (m->is_for_device && language != TC_LANGUAGE_CXX)
        return true;
    tc_unit *unit = &m->recipe.units[m->recipe.n_units++];
    *unit = (tc_unit){path, prepare_toolchain(m, language), .is_cxx = language == TC_LANGUAGE_CXX};
    return unit->toolchain != NULL;
}

static bool write_recipe(maker *m)
{
    const tc_value *source = m->request->source;
    tc_recipe *recipe = &m->recipe;
    *recipe = (tc_recipe){.cache = &m->all->cache,
                          .units = TC_NEW(&m->scratch, tc_unit, tc_paths_count(source)),
                          .at = source->at,
                          .is_replayed = !m->is_for_device};
    if (!recipe->units)
        return tc_fail_memory(m->err);
    for (size_t i = 0; i < tc_paths_count(source); i++)
        if (!add_unit(m, tc_paths_node(source, i)))
            return false;
    if (recipe->n_units == 0)
        return tc_fail(m->err, source->at, "'source' names no %sfile; give one",
                       tc_paths_count(source) ? "C++ " : "");
    if (m->request->is_class)
        tc_words_add(
            &recipe->flags, &m->scratch,
            tc_arena_printf(&m->scratch, "-DTC_WORKERS=%" PRIu32, m->request->device->n_workers));
    return tc_request_add_flags(m->request, &m->scratch, &recipe->flags, m->err);
}

/* So that the run records the hashes of the user's headers too. */
static bool load_headers(maker *m, const char *preprocessed)
{
    for (const char *line = preprocessed; (line = tc_asm_next_include(line, false));) {
        const char *path = tc_asm_marker_path(line, &m->scratch);
        if (!path)
            return tc_fail_memory(m->err);
        const tc_loaded_file *file =
            tc_files_load(m->all->files, path, TC_SOURCE_BYTES_MAX, m->request->source->at, m->err);
        if (!file)
            return false;
        look_for_ipu_code(m->result, file->bytes);
    }
    return true;
}

static bool make_library(maker *m)
{
    tc_arena *lasting = &m->all->arena;
    if (!write_recipe(m) ||
        (m->is_for_device &&
         !tc_poplar_device_flags(&m->recipe, m->request->device, &m->scratch, m->err)) ||
        !tc_recipe_preprocess(&m->recipe, &m->scratch, m->err))
        return false;
    for (size_t i = 0; i < m->recipe.n_units; i++)
        if (!load_headers(m, m->recipe.units[i].preprocessed))
            return false;
    if (m->is_for_device) {
        m->result->poplar_class = tc_poplar_device_class(&m->recipe, m->request->name, &m->scratch,
                                                         lasting, &m->result->library, m->err);
        return m->result->poplar_class != NULL;
    }
    if (m->result->is_glued &&
        !tc_poplar_glue(&m->recipe, m->request->name,
                        m->request->is_class ? TC_GLUE_CLASS : TC_GLUE_FUNCTION, &m->scratch,
                        m->err))
        return false;
    if (!tc_library_load(&m->recipe, &m->scratch, lasting, &m->result->library, m->err))
        return m->request->is_reference && m->request->is_class &&
               m->result->library.lacks_compute &&
               tc_fail(m->err, m->request->name->at,
                       "%s declares compute(), but 'source' does not define it; define it, or "
                       "give the results under 'expect'",
                       m->request->name->text);
    if (m->request->is_class)
        m->result->poplar_class =
            tc_poplar_class_new(&m->result->library, m->request->name->text, lasting);
    return !lasting->failed || tc_fail_memory(m->err);
}

static bool has_cxx_source(const tc_value *source)
{
    for (size_t i = 0; i < tc_paths_count(source); i++) {
        const char *path = tc_paths_node(source, i)->text;
        if (path && tc_language_of(path) == TC_LANGUAGE_CXX)
            return true;
    }
    return false;
}

/* C++ is reached through glue that names it, whereas one C library serves every function in it. */
static uint64_t key_of(const maker *m, bool is_glued)
{
    const tc_device *device = m->request->device;
    const uint64_t seed = m->is_for_device       ? (uint64_t)device->arch_version << 32
                          : m->request->is_class ? device->n_workers
                                                 : 0;
    return tc_request_hash(m->request, is_glued ? m->request->name->text : NULL, seed);
}

static const char *advice_on_failure(const maker *m)
{
    if (m->is_for_device)
        return "";
    if (m->request->is_class && tc_paths_count_assembly(m->request->source))
        return ". The class's compute(), compiled without __IPU__, is the reference for its "
               "assembly unless 'reference' names a function";
    return m->result->may_need_ipu
               ? ". Only the portable path runs here: __IPU__ is undefined, and there is no IPU "
                 "assembly, built-in, vector type or header"
               : "";
}

static built *find_library(maker *m)
{
    const bool is_glued = m->request->is_class || has_cxx_source(m->request->source);
    const uint64_t key = key_of(m, is_glued);
    for (built *it = m->all->libraries; it; it = it->next)
        if (it->key == key)
            return it;
    built *made = m->result = TC_NEW(&m->all->arena, built, 1);
    if (!made)
        return NULL;
    *made = (built){.next = m->all->libraries,
                    .key = key,
                    .is_glued = is_glued,
                    .study = {&made->library, &m->all->arena, .is_kept = !is_glued}};
    m->all->libraries = made;
    if (!make_library(m)) {
        const char *advice = advice_on_failure(m);
        if (!m->err->is_system && (advice[0] || !m->err->file[0]))
            tc_fail(m->err,
                    m->err->line ? (tc_loc){m->err->file, m->err->line, m->err->col}
                                 : m->request->source->at,
                    "%s%s", m->err->msg, advice);
        made->failure = tc_arena_copy(&m->all->arena, m->err, sizeof *m->err);
    }
    tc_arena_free(&m->scratch);
    return made;
}

/* Beside assembly, C and C++ are only the reference. */
static const char *note_for(const built *from, bool has_assembly, tc_arena *arena)
{
    const char *const notes[] = {
        from->library.uses_maths
            ? "the source calls <math.h>, so its results depend on the host's libm"
            : NULL,
        from->has_ipu_code && !has_assembly
            ? "only the portable path runs: the source's code under __IPU__ was not tested"
            : NULL,
        from->library.hides_unset_locals
            ? "a local variable that is never set may go unseen with this compiler; use clang, or "
              "gcc 12 or later"
            : NULL};
    const char *all = NULL;
    for (size_t i = 0; i < TC_COUNT(notes); i++)
        if (notes[i])
            all = all ? tc_arena_printf(arena, "%s; %s", all, notes[i]) : notes[i];
    return all;
}

/* NULL if the library has no such kernel. */
static const char *name_entry(const built *from, const char *name)
{
    return tc_library_function(&from->library, TC_GLUE_ENTRY) ? TC_GLUE_ENTRY
           : tc_library_function(&from->library, name)        ? name
                                                              : NULL;
}

static const tc_kernel *find_kernel(const maker *m, built *from)
{
    const char *name = m->request->name->text;
    for (const named_kernel *it = from->kernels; it; it = it->next)
        if (strcmp(it->kernel.name, name) == 0)
            return &it->kernel;
    const char *entry = name_entry(from, name);
    if (!entry) {
        tc_fail(m->err, m->request->name->at,
                "%s defines no function '%.80s'; it must not be static, and has the form void "
                "%.80s(const struct ... *v, unsigned worker, unsigned workers)",
                m->request->source->text, name, name);
        return NULL;
    }
    named_kernel *added = TC_NEW(&m->all->arena, named_kernel, 1);
    const char *kept_name = tc_arena_string(&m->all->arena, name, strlen(name));
    if (!added || !kept_name) {
        tc_fail_memory(m->err);
        return NULL;
    }
    const bool is_class = m->request->is_class;
    const bool has_assembly = tc_paths_count_assembly(m->request->source) > 0;
    *added = (named_kernel){.next = from->kernels,
                            .kernel = {.name = kept_name,
                                       .executor = &tc_host_executor,
                                       .code = &added->code,
                                       .is_users = true,
                                       .note = note_for(from, has_assembly, &m->all->arena),
                                       .adapt = !is_class      ? tc_c_struct_adapt
                                                : has_assembly ? tc_poplar_adapt_reference
                                                               : tc_poplar_adapt,
                                       .context = from->poplar_class},
                            .code = tc_library_code(&from->library, entry, &m->all->arena)};
    added->code.bind = is_class ? tc_poplar_bind : NULL;
    if (!is_class && !(added->kernel.context = tc_study_struct(&from->study, &added->code, m->err)))
        return NULL;
    from->kernels = added;
    return &added->kernel;
}

static built *find_sound_library(maker *m)
{
    built *library = find_library(m);
    if (!library || m->all->arena.failed)
        tc_fail_memory(m->err);
    else if (library->failure)
        *m->err = *library->failure;
    else
        return library;
    return NULL;
}

const tc_kernel *tc_user_kernels_get(tc_user_kernels *kernels, const tc_kernel_request *request,
                                     tc_error *err)
{
    maker m = {.all = kernels, .request = request, .err = err};
    built *library = find_sound_library(&m);
    return library ? find_kernel(&m, library) : NULL;
}

tc_poplar_class *tc_user_kernels_device_class(tc_user_kernels *kernels,
                                              const tc_kernel_request *request, tc_error *err)
{
    maker m = {.all = kernels, .request = request, .is_for_device = true, .err = err};
    const built *library = find_sound_library(&m);
    return library ? library->poplar_class : NULL;
}

bool tc_user_kernels_lack(tc_user_kernels *kernels, const tc_kernel_request *request)
{
    tc_error ignored;
    maker m = {.all = kernels, .request = request, .err = &ignored};
    const built *library = find_library(&m);
    if (!library || kernels->arena.failed)
        return false;
    return request->is_class ? library->library.lacks_compute
                             : !library->failure && !name_entry(library, request->name->text);
}

bool tc_user_kernels_callees(tc_user_kernels *kernels, const tc_kernel *kernel, tc_callees *callees,
                             tc_error *err)
{
    *callees = (tc_callees){0};
    for (built *from = kernels->libraries; from; from = from->next) {
        for (named_kernel *it = from->kernels; it; it = it->next) {
            if (&it->kernel != kernel)
                continue;
            const bool ok =
                it->callees.items || tc_study_callees(&from->study, &it->code, &it->callees, err);
            *callees = it->callees;
            return ok;
        }
    }
    return true;
}
