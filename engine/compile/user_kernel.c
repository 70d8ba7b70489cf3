/* Turns a request into a recipe, builds its library once, and finds the kernel in it. */
#include "engine/compile/user_kernel.h"

#include "engine/compile/assembly.h"
#include "engine/compile/c_struct.h"
#include "engine/compile/ipu_signs.h"
#include "engine/compile/library.h"
#include "engine/compile/old_inputs.h"
#include "engine/compile/poplar_device.h"
#include "engine/compile/poplar_glue.h"
#include "engine/compile/probe.h"
#include "engine/compile/study.h"
#include "engine/host/kernel.h"
#include "engine/support/escape.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>

typedef struct named_kernel {
    struct named_kernel *next;
    tc_kernel kernel;
    tc_host_code code;
    tc_callees callees;    /* `items` is NULL until they are asked for */
    bool is_beside_device; /* it is only the reference, for assembly or for the IPU path */
} named_kernel;

typedef struct built {
    struct built *next;
    uint64_t key;
    const tc_error *failure;
    tc_library library;
    const char *held_messages; /* the compiler's on that failure */
    bool has_printed;
    bool is_glued, has_old_inputs;
    unsigned ipu_signs;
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
    bool is_optional;   /* a failure may be no error */
    tc_text held_messages;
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

void tc_user_kernels_note_compiler(tc_user_kernels *kernels, const char *version)
{
    const size_t used = strlen(kernels->compilers);
    snprintf(kernels->compilers + used, sizeof kernels->compilers - used, "%s%s", used ? "; " : "",
             version);
}

const tc_cache *tc_user_kernels_cache(tc_user_kernels *kernels, tc_error *err)
{
    kernels->has_cache = kernels->has_cache || tc_cache_open(&kernels->cache, &kernels->arena, err);
    return kernels->has_cache ? &kernels->cache : NULL;
}

static const tc_toolchain *prepare_toolchain(maker *m, tc_language language)
{
    tc_user_kernels *all = m->all;
    tc_toolchain *toolchain = &all->toolchains[language];
    if (toolchain->is_proven)
        return toolchain;
    if (!tc_user_kernels_cache(all, m->err) ||
        !tc_toolchain_find(language, &all->cache, &all->arena, toolchain, m->err) ||
        !tc_probe_toolchain(&all->cache, toolchain, language, m->request->source->at, m->err))
        return NULL;
    toolchain->is_proven = true;
    tc_user_kernels_note_compiler(all, toolchain->version);
    return toolchain;
}

static void look_for_ipu_code(void *library, const char *text)
{
    ((built *)library)->ipu_signs |= tc_ipu_signs_in(text);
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
                          .is_replayed = !m->is_for_device,
                          .held_messages = &m->held_messages,
                          .may_fail = m->is_optional,
                          .coverage = m->is_for_device ? NULL : m->all->files->coverage};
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
    if (m->result->has_old_inputs)
        tc_words_add(&recipe->flags, &m->scratch, TC_OLD_INPUTS_FLAG);
    return tc_request_add_flags(m->request, &m->scratch, &recipe->flags, m->err);
}

static bool make_library(void *context)
{
    maker *m = context;
    tc_arena *lasting = &m->all->arena;
    if (!write_recipe(m) ||
        (m->is_for_device &&
         !tc_poplar_device_flags(&m->recipe, m->request->device, &m->scratch, m->err)) ||
        !tc_recipe_preprocess(&m->recipe, &m->scratch, m->err))
        return false;
    for (size_t i = 0; i < m->recipe.n_units; i++)
        if (!tc_files_load_headers(m->all->files, m->recipe.units[i].preprocessed, m->recipe.at,
                                   look_for_ipu_code, m->result, m->err))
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
        return "The class's compute(), compiled without __IPU__, is the reference for its "
               "assembly unless 'reference' names a function";
    if (m->request->is_for_ipu)
        return "A reference is compiled without __IPU__, and unless the test has 'reference' or "
               "'expect', it is the kernel's own portable half; if the fault is in code that needs "
               "an IPU, put that "
               "under #ifdef __IPU__";
    return m->result->ipu_signs
               ? "On the portable path __IPU__ is undefined, and there is no IPU assembly, "
                 "built-in or header; if the code needs them, add 'path: ipu'"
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
    if (!(m->request->is_class
              ? tc_old_inputs_try(make_library, m, &made->has_old_inputs, &m->held_messages, m->err)
              : make_library(m))) {
        const char *advice = advice_on_failure(m);
        const char *gap = !advice[0] ? "" : fnmatch("*[?]", m->err->msg, 0) == 0 ? " " : ". ";
        if (!m->err->is_system && (advice[0] || !m->err->file[0]))
            tc_fail(m->err,
                    m->err->line ? (tc_loc){m->err->file, m->err->line, m->err->col}
                                 : m->request->source->at,
                    "%s%s%s", m->err->msg, gap, advice);
        made->failure = tc_arena_copy(&m->all->arena, m->err, sizeof *m->err);
        made->held_messages =
            m->held_messages.length ? tc_text_take(&m->held_messages, &m->all->arena) : NULL;
    }
    tc_text_free(&m->held_messages);
    tc_arena_free(&m->scratch);
    return made;
}

static const char *note_for(const built *from, bool is_beside_device, tc_arena *arena)
{
    const char *const notes[] = {
        from->library.uses_maths ? TC_MATHS_NOTE : NULL,
        from->has_old_inputs ? TC_OLD_INPUTS_NOTE : NULL,
        from->ipu_signs & (TC_SIGN_OF_HALVES | TC_SIGN_OF_BUILTINS) && !is_beside_device
            ? "only the portable path runs: the source's code under __IPU__ was not tested; add "
              "'path: ipu' to test it"
            : NULL,
        from->library.hides_unset_locals
            ? "a local variable that is never set may go unseen with this compiler; use clang, or "
              "gcc 12 or later"
            : NULL};
    return tc_kernel_join_notes(notes, TC_COUNT(notes), arena);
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
    const bool is_beside_device =
        m->request->is_for_ipu || tc_paths_count_assembly(m->request->source);
    for (const named_kernel *it = from->kernels; it; it = it->next)
        if (strcmp(it->kernel.name, name) == 0 && it->is_beside_device == is_beside_device)
            return &it->kernel;
    const char *entry = name_entry(from, name);
    if (!entry) {
        tc_request_fail_entry(m->request, m->err);
        return NULL;
    }
    named_kernel *added = TC_NEW(&m->all->arena, named_kernel, 1);
    const char *kept_name = tc_arena_string(&m->all->arena, name, strlen(name));
    if (!added || !kept_name) {
        tc_fail_memory(m->err);
        return NULL;
    }
    const bool is_class = m->request->is_class;
    *added = (named_kernel){.next = from->kernels,
                            .is_beside_device = is_beside_device,
                            .kernel = {.name = kept_name,
                                       .executor = &tc_host_executor,
                                       .code = &added->code,
                                       .is_users = true,
                                       .note = note_for(from, is_beside_device, &m->all->arena),
                                       .adapt = !is_class          ? tc_c_struct_adapt
                                                : is_beside_device ? tc_poplar_adapt_reference
                                                                   : tc_poplar_adapt,
                                       .context = from->poplar_class,
                                       .takes_struct = !is_class},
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
    if (!library || m->all->arena.failed) {
        tc_fail_memory(m->err);
        return NULL;
    }
    if (!library->failure)
        return library;
    if (library->held_messages && !library->has_printed)
        tc_print(stderr, "%s", library->held_messages);
    library->has_printed = true;
    *m->err = *library->failure;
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

/* The compiler's first error, or else ours. */
static void name_failure(const built *library, tc_phrase *why)
{
    const char *messages = library->held_messages;
    const char *error = messages ? strcasestr(messages, "error: ") : NULL;
    const char *text = error ? error + strlen("error: ") : library->failure->msg;
    tc_phrase_add(why, "%.*s", (int)strcspn(text, error ? "\n" : ";"), text);
}

tc_portable_half tc_user_kernels_portable_half(tc_user_kernels *kernels,
                                               const tc_kernel_request *request, tc_phrase *why)
{
    tc_error ignored;
    maker m = {.all = kernels, .request = request, .is_optional = true, .err = &ignored};
    const built *library = find_library(&m);
    if (!library || kernels->arena.failed)
        return TC_HALF_DIFFERS;
    if (!library->failure && name_entry(library, request->name->text))
        return library->ipu_signs & TC_SIGN_OF_HALVES ? TC_HALF_DIFFERS : TC_HALF_SAME;
    if (!library->failure)
        tc_phrase_add(why, "it is not defined");
    else if (library->failure->is_system ||
             (library->held_messages && library->ipu_signs & TC_SIGN_OF_HALVES))
        return TC_HALF_DIFFERS;
    else
        name_failure(library, why);
    return TC_HALF_ABSENT;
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
