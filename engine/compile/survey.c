/* What surveys of C and C++ share, and the survey of C functions. */
#include "engine/compile/survey.h"

#include "engine/compile/assembly.h"
#include "engine/compile/inline_statements.h"
#include "engine/compile/ipu_toolchain.h"
#include "engine/compile/ir_struct.h"
#include "engine/compile/study.h"
#include "engine/support/suggest.h"

#include <stdlib.h>

bool tc_survey_start(const tc_survey_request *request, tc_survey *survey, tc_recipe *recipe,
                     tc_error *err)
{
    tc_arena *arena = &survey->arena;
    const size_t n_units = request->paths.n_items;
    const tc_language language = tc_language_of(request->paths.items[0]);
    tc_cache *cache = TC_NEW(arena, tc_cache, 1);
    tc_toolchain *toolchain = TC_NEW(arena, tc_toolchain, 1);
    *recipe = (tc_recipe){.cache = cache,
                          .n_units = n_units,
                          .units = TC_NEW(arena, tc_unit, n_units),
                          .held_messages = request->held_messages};
    survey->libraries = TC_NEW(arena, tc_library, n_units);
    tc_words_add_all(&recipe->flags, arena, request->flags);
    if (!cache || !toolchain || !recipe->units || !survey->libraries)
        return tc_fail_memory(err);
    for (size_t i = 0; i < n_units; i++)
        recipe->units[i] =
            (tc_unit){request->paths.items[i], toolchain, .is_cxx = language == TC_LANGUAGE_CXX};
    return tc_cache_open(cache, arena, err) &&
           tc_toolchain_find(language, cache, arena, toolchain, err);
}

const tc_found_kernel *tc_survey_find(const tc_survey *survey, const char *name)
{
    for (size_t i = 0; i < survey->n_kernels; i++)
        if (strcmp(survey->kernels[i].name, name) == 0)
            return &survey->kernels[i];
    return NULL;
}

void tc_survey_add(tc_survey *survey, tc_found_kernel kernel)
{
    if (tc_survey_find(survey, kernel.name))
        return;
    tc_found_kernel *all =
        tc_arena_grow(&survey->arena, survey->kernels, survey->n_kernels, sizeof *all);
    if (!all)
        return;
    all[survey->n_kernels++] = kernel;
    survey->kernels = all;
}

void tc_survey_free(tc_survey *survey)
{
    for (size_t i = 0; i < survey->n_libraries; i++)
        tc_library_close(&survey->libraries[i]);
    tc_arena_free(&survey->arena);
    *survey = (tc_survey){0};
}

/* A helper may take the struct too, so a function that nobody has named needs all three
 * parameters. */
static bool is_kernel(const tc_library *library, const tc_debug_data *debug,
                      const tc_debug_entry *entry, const char *wanted)
{
    return entry->kind == TC_DEBUG_FUNCTION && entry->name &&
           tc_functions_find(library, debug, tc_library_function(library, entry->name)) == entry &&
           ((tc_functions_parameter(entry, 2) && !entry->type) ||
            (wanted && strcmp(entry->name, wanted) == 0));
}

static int by_line(const void *left, const void *right)
{
    const tc_debug_entry *a = *(const tc_debug_entry *const *)left,
                         *b = *(const tc_debug_entry *const *)right;
    return a->line != b->line ? (a->line > b->line) - (a->line < b->line)
                              : strcmp(a->name, b->name);
}

static bool fail_unknown_function(const tc_survey *survey, const char *wanted, tc_error *err)
{
    tc_suggest suggest;
    tc_suggest_start(&suggest, wanted);
    for (size_t i = 0; i < survey->n_kernels; i++)
        tc_suggest_offer(&suggest, survey->kernels[i].name);
    return tc_fail(err, TC_NOWHERE, "the sources define no kernel '%.80s'; %s", wanted,
                   tc_suggest_hint(&suggest));
}

static void add_function(void *survey, const char *name, const tc_c_struct *state)
{
    if (state && state->shape && !state->why_wrong)
        tc_survey_add(survey, (tc_found_kernel){name, .state = state});
}

static bool survey_portable(const tc_survey_request *request, tc_survey *survey, tc_recipe *recipe,
                            tc_error *err)
{
    tc_arena *arena = &survey->arena;
    if (!tc_recipe_preprocess(recipe, arena, err))
        return false;
    tc_library *library = &survey->libraries[survey->n_libraries++];
    tc_debug_data debug;
    if (!tc_library_load(recipe, arena, arena, library, err) ||
        !tc_study_cached_data(library->path, arena, &debug, err))
        return false;
    const tc_debug_entry **functions = TC_NEW(arena, const tc_debug_entry *, debug.n_entries);
    if (!functions)
        return tc_fail_memory(err);
    size_t count = 0;
    for (const tc_debug_entry *it = debug.entries; it < debug.entries + debug.n_entries; it++)
        if (is_kernel(library, &debug, it, request->wanted))
            functions[count++] = it;
    qsort(functions, count, sizeof *functions, by_line);
    for (size_t i = 0; i < count; i++)
        add_function(survey, functions[i]->name, tc_c_struct_new(&debug, functions[i], arena));
    return true;
}

static bool survey_for_ipu(const tc_survey_request *request, tc_survey *survey, tc_recipe *recipe,
                           tc_error *err)
{
    tc_arena *arena = &survey->arena;
    tc_ipu_toolchain *clang = TC_NEW(arena, tc_ipu_toolchain, 1);
    if (!(clang || tc_fail_memory(err)) || !tc_ipu_toolchain_find(recipe->cache, arena, clang, err))
        return false;
    for (size_t i = 0; i < recipe->n_units; i++)
        recipe->units[i].toolchain = &clang->languages[TC_LANGUAGE_C];
    tc_assembly_add_device_flags(&recipe->flags, request->device, arena);
    tc_words_split(&recipe->flags, arena, TC_IR_STRUCT_FLAGS);
    bool ok = tc_recipe_preprocess(recipe, arena, err);
    for (tc_unit *it = recipe->units; ok && it < recipe->units + recipe->n_units; it++) {
        tc_lowering_unit unit = {.path = it->path};
        ok = (it->preprocessed =
                  tc_inline_statements_list(it->preprocessed, &unit, arena, arena, err)) &&
             (unit.ir = tc_recipe_make_ir(recipe, it, arena, err)) &&
             tc_ir_struct_visit_kernels(&unit, arena, add_function, survey, err);
    }
    return ok;
}

/* All are listed even if one is wanted, since another may be its reference. */
bool tc_survey_functions(const tc_survey_request *request, tc_survey *survey, tc_error *err)
{
    tc_recipe recipe;
    if (!tc_survey_start(request, survey, &recipe, err) ||
        !(request->is_for_device ? survey_for_ipu : survey_portable)(request, survey, &recipe, err))
        return false;
    if (survey->arena.failed)
        return tc_fail_memory(err);
    return !request->wanted || !survey->n_kernels || tc_survey_find(survey, request->wanted) ||
           fail_unknown_function(survey, request->wanted, err);
}
