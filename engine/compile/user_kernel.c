/* Turns a request into a recipe, builds its library once, and finds the kernel in it. */
#include "engine/compile/user_kernel.h"

#include "engine/compile/library.h"
#include "engine/compile/poplar_class.h"
#include "engine/compile/poplar_glue.h"
#include "engine/compile/probe.h"
#include "engine/host/kernel.h"

#include <inttypes.h>
#include <stdlib.h>

enum { SOURCE_BYTES_MAX = 64 * 1024 * 1024 };

#define IDENTIFIER_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

typedef struct named_kernel {
    struct named_kernel *next;
    tc_kernel kernel;
    tc_host_code code;
} named_kernel;

typedef struct built {
    struct built *next;
    uint64_t key;
    const tc_error *failure;
    tc_library library;
    bool is_glued, has_ipu_code, may_need_ipu;
    tc_poplar_class *poplar_class;
    named_kernel *kernels;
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

/* A value that is one path or a list of them. */
static size_t count_paths(const tc_value *value)
{
    return !value->is_set ? 0 : value->node->kind == TC_NODE_LIST ? value->node->n_items : 1;
}

static const tc_node *path_node(const tc_value *value, size_t index)
{
    return value->node->kind == TC_NODE_LIST ? value->node->items[index] : value->node;
}

static const char *read_path(maker *m, const tc_value *value, size_t index)
{
    const tc_node *node = path_node(value, index);
    if (!node->text || !node->text[0]) {
        tc_fail(m->err, node->at, "expected a path, or a list of paths");
        return NULL;
    }
    const char *path = tc_files_path(m->request->dir, node->text, &m->scratch);
    if (!path)
        tc_fail_memory(m->err);
    return path;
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

static bool add_defines(maker *m)
{
    const tc_value *defines = m->request->defines;
    if (defines->is_set && defines->node->kind != TC_NODE_MAP)
        return tc_fail(m->err, defines->at, "'defines' must be a mapping, such as {N: 4}");
    for (size_t i = 0; defines->is_set && i < defines->node->n_items; i++) {
        const tc_node *name = defines->node->keys[i], *value = defines->node->items[i];
        if (!name->text[0] || name->text[strspn(name->text, IDENTIFIER_CHARACTERS)] ||
            !value->text || strchr(value->text, '\n'))
            return tc_fail(m->err, name->at,
                           "a define is a macro's name and one line of text, such as {N: 4}");
        if (strcmp(name->text, "__IPU__") == 0)
            return tc_fail(m->err, name->at,
                           "code under __IPU__ needs the IPU's assembly and built-ins; only the "
                           "portable path runs here, so remove this define");
        const bool is_bare = !value->text[0] && !value->is_quoted;
        tc_words_add(
            &m->recipe.flags, &m->scratch,
            tc_arena_printf(&m->scratch, "-D%s%s%s", name->text, is_bare ? "" : "=", value->text));
    }
    return true;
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

static bool write_recipe(maker *m)
{
    tc_recipe *recipe = &m->recipe;
    *recipe = (tc_recipe){.cache = &m->all->cache,
                          .n_units = count_paths(m->request->source),
                          .at = m->request->source->at};
    recipe->units = TC_NEW(&m->scratch, tc_unit, recipe->n_units);
    if (!recipe->units)
        return tc_fail_memory(m->err);
    if (recipe->n_units == 0)
        return tc_fail(m->err, m->request->source->at, "'source' names no file; give one");
    if (m->request->is_class)
        tc_words_add(&recipe->flags, &m->scratch,
                     tc_arena_printf(&m->scratch, "-DTC_WORKERS=%" PRIu32, m->request->n_workers));
    const tc_value *include = m->request->include;
    for (size_t i = 0; i < count_paths(include); i++) {
        const char *path = read_path(m, include, i);
        if (!path)
            return false;
        tc_words_add(&recipe->flags, &m->scratch,
                     tc_arena_printf(&m->scratch, "-I%s%s", path[0] == '/' ? "" : "./", path));
    }
    for (size_t i = 0; i < recipe->n_units; i++) {
        tc_unit *unit = &recipe->units[i];
        unit->path = read_path(m, m->request->source, i);
        const tc_loaded_file *file =
            unit->path ? tc_files_load(m->all->files, unit->path, SOURCE_BYTES_MAX,
                                       path_node(m->request->source, i)->at, m->err)
                       : NULL;
        if (!file)
            return false;
        look_for_ipu_code(m->result, file->bytes);
        unit->is_cxx = tc_language_of(unit->path) == TC_LANGUAGE_CXX;
        if (!(unit->toolchain = prepare_toolchain(m, tc_language_of(unit->path))))
            return false;
    }
    return add_defines(m);
}

/* So that the run records the hashes of the user's headers too. */
static bool load_headers(maker *m, const char *preprocessed)
{
    for (const char *line = preprocessed; (line = strstr(line, "\n# 1 \""));) {
        line += strlen("\n# 1 \"");
        const size_t length = strcspn(line, "\"\\\n");
        if (strncmp(line + length, "\" 1\n", 4) != 0 || line[0] == '<')
            continue;
        const char *path = tc_arena_string(&m->scratch, line, length);
        if (!path)
            return tc_fail_memory(m->err);
        const tc_loaded_file *file =
            tc_files_load(m->all->files, path + (strncmp(path, "./", 2) == 0 ? 2 : 0),
                          SOURCE_BYTES_MAX, m->request->source->at, m->err);
        if (!file)
            return false;
        look_for_ipu_code(m->result, file->bytes);
    }
    return true;
}

static bool make_library(maker *m)
{
    tc_arena *lasting = &m->all->arena;
    if (!write_recipe(m) || !tc_library_preprocess(&m->recipe, &m->scratch, m->err))
        return false;
    for (size_t i = 0; i < m->recipe.n_units; i++)
        if (!load_headers(m, m->recipe.units[i].preprocessed))
            return false;
    if (m->result->is_glued &&
        !tc_poplar_glue(&m->recipe, m->request->name, m->request->is_class, &m->scratch, m->err))
        return false;
    if (!tc_library_load(&m->recipe, &m->scratch, lasting, &m->result->library, m->err))
        return false;
    if (m->request->is_class)
        m->result->poplar_class =
            tc_poplar_class_new(&m->result->library, m->request->name->text, lasting);
    return !lasting->failed || tc_fail_memory(m->err);
}

static bool has_cxx_source(const tc_value *source)
{
    for (size_t i = 0; i < count_paths(source); i++)
        if (path_node(source, i)->text &&
            tc_language_of(path_node(source, i)->text) == TC_LANGUAGE_CXX)
            return true;
    return false;
}

/* C++ is reached through glue that names it, whereas one C library serves every function in it. */
static uint64_t key_of(const maker *m, bool is_glued)
{
    const char *const texts[] = {m->request->dir, m->request->source->text,
                                 m->request->defines->text, m->request->include->text,
                                 is_glued ? m->request->name->text : NULL};
    uint64_t key = m->request->is_class ? m->request->n_workers : 0;
    for (size_t i = 0; i < TC_COUNT(texts); i++)
        key = tc_hash_short(texts[i] ? texts[i] : "", texts[i] ? strlen(texts[i]) + 1 : 0, key);
    return key;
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
    *made = (built){.next = m->all->libraries, .key = key, .is_glued = is_glued};
    m->all->libraries = made;
    if (!make_library(m)) {
        if (!m->err->is_system && (made->may_need_ipu || !m->err->file[0]))
            tc_fail(m->err,
                    m->err->line ? (tc_loc){m->err->file, m->err->line, m->err->col}
                                 : m->request->source->at,
                    "%s%s", m->err->msg,
                    made->may_need_ipu
                        ? ". Only the portable path runs here: __IPU__ is undefined, "
                          "and there is no IPU assembly, built-in, vector type or header"
                        : "");
        made->failure = tc_arena_copy(&m->all->arena, m->err, sizeof *m->err);
    }
    tc_arena_free(&m->scratch);
    return made;
}

static const char *note_for(const built *from)
{
#define MATHS_NOTE "the source calls <math.h>, so its results depend on the host's libm"
#define PORTABLE_NOTE "only the portable path runs: the source's code under __IPU__ was not tested"
    static const char *const notes[] = {NULL, MATHS_NOTE, PORTABLE_NOTE,
                                        MATHS_NOTE "; " PORTABLE_NOTE};
    return notes[from->library.uses_maths + 2 * from->has_ipu_code];
}

static const tc_kernel *find_kernel(const maker *m, built *from)
{
    const char *name = m->request->name->text;
    for (const named_kernel *it = from->kernels; it; it = it->next)
        if (strcmp(it->kernel.name, name) == 0)
            return &it->kernel;
    const tc_function glued = tc_library_function(&from->library, TC_GLUE_ENTRY);
    const tc_function entry = glued ? glued : tc_library_function(&from->library, name);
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
    *added = (named_kernel){.next = from->kernels,
                            .kernel = {.name = kept_name,
                                       .executor = &tc_host_executor,
                                       .code = &added->code,
                                       .is_users = true,
                                       .note = note_for(from),
                                       .adapt = is_class ? tc_poplar_adapt : NULL,
                                       .context = from->poplar_class},
                            .code = {.entry = (tc_entry)entry,
                                     .image = &from->library.image,
                                     .bind = is_class ? tc_poplar_bind : NULL}};
    from->kernels = added;
    return &added->kernel;
}

const tc_kernel *tc_user_kernels_get(tc_user_kernels *kernels, const tc_kernel_request *request,
                                     tc_error *err)
{
    maker m = {.all = kernels, .request = request, .err = err};
    built *library = find_library(&m);
    if (!library || kernels->arena.failed)
        tc_fail_memory(err);
    else if (library->failure)
        *err = *library->failure;
    else
        return find_kernel(&m, library);
    return NULL;
}
