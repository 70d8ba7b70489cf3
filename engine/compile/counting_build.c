/* Exports each function's counters under a name of ours, and keeps the compiler's notes in the
 * cache beside the library. */
#include "engine/compile/counting_build.h"

#include "engine/support/file.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#define COUNTERS "tc_counters_%zu_%zu"   /* of a unit and a function */
#define GCC_COUNTERS "__gcov0."          /* and the function's name */
#define CLANG_COUNTERS "__llvm_gcov_ctr" /* and a number that rises from function to function */

typedef struct {
    const tc_recipe *recipe;
    const char *path, *workshop;
    tc_arena *arena;
    tc_error *err;
} maker;

/* A compiler drops an inline function that nothing calls, such as an untested vertex's compute().
 * Kept, it might not link. So each unit is compiled once more with them, only for its notes. */
typedef enum { COUNTED, SURVEYED, N_PASSES } unit_pass;

static const char *notes_path(const maker *m, size_t unit, unit_pass pass)
{
    return tc_arena_printf(m->arena, "%s.%s%zu", m->path, pass == COUNTED ? "notes" : "survey",
                           unit);
}

static bool fail_notes(const maker *m, size_t unit)
{
    const tc_unit *it = &m->recipe->units[unit];
    return m->arena->failed
               ? tc_fail_memory(m->err)
               : tc_fail(m->err, m->recipe->at,
                         "cannot count the lines of %s, as tilecheck does not understand how '%s' "
                         "counts them; set $%s to another version of gcc or clang",
                         it->path, it->toolchain->name, it->toolchain->variable);
}

static int by_version(const void *left, const void *right)
{
    return strverscmp(*(const char *const *)left, *(const char *const *)right);
}

static bool name_clangs_counters(const maker *m, const char *object, tc_words *names)
{
    tc_words command = {0};
    tc_words_split(&command, m->arena, "nm --target=elf64-little --portability");
    tc_words_add(&command, m->arena, object);
    const char *listing;
    if (!tc_recipe_run_tool(m->recipe, command, "read", object, &listing, m->arena, m->err))
        return false;
    for (const char *line = listing; *line; line = strchrnul(line, '\n'), line += *line != '\0')
        if (strncmp(line, CLANG_COUNTERS, strlen(CLANG_COUNTERS)) == 0)
            tc_words_add(names, m->arena, tc_arena_string(m->arena, line, strcspn(line, " ")));
    if (m->arena->failed)
        return tc_fail_memory(m->err);
    if (names->n_items)
        qsort(names->items, names->n_items, sizeof *names->items, by_version);
    return true;
}

/* The compiler's constructor registers the counters, and only a destructor would write them out. */
static bool export_counters(const maker *m, size_t unit, const char *object, tc_flow_notes notes)
{
    const tc_toolchain *toolchain = m->recipe->units[unit].toolchain;
    tc_words names = {0};
    if (toolchain->is_clang && !name_clangs_counters(m, object, &names))
        return false;
    for (size_t i = 0; !toolchain->is_clang && i < notes.n_functions; i++)
        tc_words_add(&names, m->arena,
                     tc_arena_printf(m->arena, GCC_COUNTERS "%s", notes.functions[i].name));
    const char *list = tc_arena_printf(m->arena, "%s/renames", m->workshop);
    if (names.n_items != notes.n_functions || m->arena->failed)
        return fail_notes(m, unit);
    tc_text renames = {0};
    /* A replay's list has one function that does nothing, and objcopy takes no second. */
    for (const char *line = toolchain->renames[TC_BUILD_PATTERN]; *line;) {
        const size_t length = strcspn(line, "\n") + 1;
        tc_text_append(&renames, line, strncmp(line, "__asan", strlen("__asan")) == 0 ? 0 : length);
        line += length;
    }
    tc_text_printf(&renames, "%s tc_ignore\n",
                   toolchain->is_clang ? "llvm_gcov_init" : "__gcov_init");
    for (size_t i = 0; i < names.n_items; i++)
        tc_text_printf(&renames, "%s " COUNTERS "\n", names.items[i], unit, i);
    tc_words command = {0};
    tc_words_split(
        &command, m->arena,
        "objcopy --wildcard --globalize-symbol=tc_counters_* --weaken-symbol=llvm_gcda_* "
        "--weaken-symbol=__gcov_exit --weaken-symbol=__gcov_merge_* --redefine-syms");
    tc_words_add(&command, m->arena, list);
    tc_words_add(&command, m->arena, object);
    const bool ok = (!renames.failed || tc_fail_memory(m->err)) &&
                    tc_file_replace(list, renames.bytes, renames.length, m->err) &&
                    tc_recipe_run_tool(m->recipe, command, "instrument",
                                       m->recipe->units[unit].path, NULL, m->arena, m->err);
    tc_text_free(&renames);
    return ok;
}

static bool compile(const maker *m, size_t unit, unit_pass pass, tc_words *objects)
{
    const tc_unit *it = &m->recipe->units[unit];
    const char *object =
        tc_arena_printf(m->arena, "%s/%zu-%u.o", m->workshop, unit, (unsigned)pass);
    const char *written =
        tc_arena_printf(m->arena, "%s/%zu-%u.gcno", m->workshop, unit, (unsigned)pass);
    const char *kept = notes_path(m, unit, pass);
    const tc_words flags =
        pass == COUNTED ? it->toolchain->counting_flags : it->toolchain->survey_flags;
    if (pass == COUNTED)
        tc_words_add(objects, m->arena, object);
    if (m->arena->failed)
        return tc_fail_memory(m->err);
    if (!tc_recipe_compile(m->recipe, it, flags, m->workshop, object, m->arena, m->err))
        return false;
    tc_text bytes = {0};
    tc_flow_notes notes = {0};
    /* clang writes no notes if it has found no function to count. */
    const bool is_empty = access(written, F_OK) != 0 && it->toolchain->is_clang;
    const bool ok =
        (is_empty || (tc_file_read(written, INT_MAX, &bytes, m->err) &&
                      (tc_flow_notes_read(bytes.bytes, bytes.length, m->arena, &notes) ||
                       fail_notes(m, unit)))) &&
        (pass == SURVEYED || export_counters(m, unit, object, notes)) &&
        tc_cache_publish(&bytes, bytes.length, kept, m->err);
    tc_text_free(&bytes);
    return ok;
}

static bool make(const maker *m)
{
    tc_words objects = {0};
    for (size_t i = 0; i < m->recipe->n_units; i++)
        if (!compile(m, i, COUNTED, &objects) || !compile(m, i, SURVEYED, &objects))
            return false;
    /* Each unit of C has its own code for an `inline` function. */
    tc_words_add(&objects, m->arena, "-Wl,-z,muldefs");
    const char *made = tc_arena_printf(m->arena, "%s/counting.so", m->workshop);
    return tc_recipe_run_tool(m->recipe, tc_recipe_link_command(m->recipe, objects, made, m->arena),
                              "link", m->recipe->units->path, NULL, m->arena, m->err) &&
           tc_recipe_publish(m->recipe, made, 0, m->path, m->err);
}

static bool is_cached(const maker *m)
{
    bool is_whole = tc_cache_is_whole(m->path, &(uint64_t){0});
    for (size_t i = 0; is_whole && i < m->recipe->n_units * N_PASSES; i++) {
        const char *path = notes_path(m, i / N_PASSES, (unit_pass)(i % N_PASSES));
        is_whole = path && tc_cache_is_whole(path, &(uint64_t){0});
    }
    return is_whole;
}

const char *tc_counting_build_make(const tc_recipe *recipe, const char *checked, tc_arena *arena,
                                   tc_error *err)
{
    uint64_t flags_hash = 0;
    for (const tc_unit *it = recipe->units; it < recipe->units + recipe->n_units; it++)
        for (size_t i = 0; i < it->toolchain->survey_flags.n_items; i++)
            flags_hash = tc_hash_text(it->toolchain->survey_flags.items[i], flags_hash);
    maker m = {recipe, tc_arena_printf(arena, "%s.counting-%016" PRIx64, checked, flags_hash), NULL,
               arena, err};
    if (!m.path) {
        tc_fail_memory(err);
        return NULL;
    }
    if (is_cached(&m))
        return m.path;
    if (!(m.workshop = tc_cache_workshop(recipe->cache, arena, err)))
        return NULL;
    const bool is_made = make(&m);
    tc_file_remove_tree(m.workshop, NULL);
    return is_made ? m.path : NULL;
}

static bool list_counted(const maker *m, size_t unit, tc_flow_notes notes, void *handle,
                         tc_flows *flows)
{
    bool ok = true;
    for (size_t i = 0; ok && i < notes.n_functions; i++) {
        char name[64];
        snprintf(name, sizeof name, COUNTERS, unit, i);
        uint64_t *counters = dlsym(handle, name);
        ok = counters ? tc_flows_add(flows, &notes.functions[i], counters, m->arena)
                      : !notes.functions[i].n_counters;
    }
    return ok;
}

/* Their lines and branches go into the map, and nothing ever collects them. */
static bool list_surveyed(const maker *m, tc_flow_notes notes, tc_coverage *coverage)
{
    tc_flows idle = {.coverage = coverage};
    for (size_t i = 0; i < notes.n_functions; i++)
        if (!tc_flows_add(&idle, &notes.functions[i], NULL, m->arena))
            return false;
    return true;
}

static bool list_unit(const maker *m, size_t unit, unit_pass pass, void *handle, tc_flows *flows)
{
    const char *kept = notes_path(m, unit, pass);
    uint64_t size_bytes;
    if (!kept || !tc_cache_is_whole(kept, &size_bytes))
        return fail_notes(m, unit);
    tc_text bytes = {0};
    tc_flow_notes notes = {0};
    const bool is_read = tc_file_read(kept, INT_MAX, &bytes, m->err);
    const bool ok =
        is_read &&
        (!size_bytes ||
         tc_flow_notes_read(bytes.bytes, TC_MIN(size_bytes, bytes.length), m->arena, &notes)) &&
        (pass == COUNTED ? list_counted(m, unit, notes, handle, flows)
                         : list_surveyed(m, notes, flows->coverage));
    tc_text_free(&bytes);
    m->arena->failed |= flows->coverage->arena->failed;
    return ok || (is_read && fail_notes(m, unit));
}

bool tc_counting_build_list(const tc_recipe *recipe, const char *path, void *handle,
                            tc_flows *flows, tc_arena *arena, tc_error *err)
{
    const maker m = {recipe, path, NULL, arena, err};
    for (size_t i = 0; i < recipe->n_units; i++)
        if (!list_unit(&m, i, COUNTED, handle, flows) || !list_unit(&m, i, SURVEYED, handle, flows))
            return false;
    return true;
}
