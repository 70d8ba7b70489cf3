/* Walks a few levels of folders, and loads only the files whose name or text could give the suite.
 */
#include "tools/regen/namesakes.h"

#include "engine/batch/goldens.h"
#include "engine/batch/path.h"
#include "engine/spec/find_files.h"
#include "engine/spec/keys.h"
#include "engine/spec/limits.h"
#include "engine/support/escape.h"
#include "engine/support/file.h"

#include <fts.h>
#include <libgen.h>
#include <stdlib.h>
#include <unistd.h>

enum { LEVELS_SEARCHED = 4 }; /* the working folder may be a whole home */

typedef struct {
    tc_namesakes *found;
    tc_ordinals suite_names; /* hashes */
    tc_file_set seen;
    tc_text text;
} spec_search;

static bool is_first_sight(spec_search *s, const struct stat *info)
{
    return tc_file_set_add(&s->seen, info, &s->found->arena);
}

static bool may_have_suite(spec_search *s, const FTSENT *file)
{
    const char *stem = tc_arena_string(&s->found->arena, file->fts_name,
                                       (size_t)(strrchr(file->fts_name, '.') - file->fts_name));
    tc_text_truncate(&s->text, 0);
    tc_escape_id(&s->text, stem ? stem : "");
    if (tc_ordinals_contain(&s->suite_names, tc_hash_text(tc_text_string(&s->text), 0)))
        return true;
    tc_error ignored;
    tc_text_truncate(&s->text, 0);
    return tc_file_read(file->fts_path, TC_SPEC_BYTES_MAX, &s->text, &ignored) &&
           strstr(tc_text_string(&s->text), tc_suite_keys[TC_SUITE_NAME].name);
}

/* As in a copy of the workspace: some folder above the spec has another golden file for it. */
static bool has_own_golden_file(spec_search *s, const FTSENT *file, const tc_suite *suite)
{
    tc_arena *arena = &s->found->arena;
    const char *ours = tc_golden_path(s->found->golden_dir, suite, arena);
    for (const FTSENT *above = file->fts_parent; above->fts_level >= FTS_ROOTLEVEL;
         above = above->fts_parent) {
        const char *dir =
            tc_arena_printf(arena, "%.*s/" TC_GOLDEN_DIR, (int)above->fts_pathlen, file->fts_path);
        const char *path = dir ? tc_golden_path(dir, suite, arena) : NULL;
        if (path && ours && access(path, F_OK) == 0)
            return !tc_path_is_same(path, ours);
    }
    return false;
}

static bool shares_golden_file(spec_search *s, const FTSENT *file, const tc_specs *specs)
{
    size_t n_suites;
    const tc_suite *suites = tc_specs_suites(specs, &n_suites);
    for (size_t i = 0; i < n_suites; i++)
        if (tc_ordinals_contain(&s->suite_names, tc_hash_text(suites[i].name, 0)) &&
            !has_own_golden_file(s, file, &suites[i]))
            return true;
    return false;
}

static void ignore_error(const tc_error *error, void *context)
{
    (void)error;
    (void)context;
}

static void consider(spec_search *s, const FTSENT *file)
{
    tc_namesakes *found = s->found;
    if (!tc_find_is_spec_name(file->fts_name) || !is_first_sight(s, file->fts_statp) ||
        !may_have_suite(s, file))
        return;
    tc_namesake *added = TC_NEW(&found->arena, tc_namesake, 1);
    const char *path =
        tc_arena_printf(&found->arena, "%s", tc_path_relative(file->fts_path, ".", &found->arena));
    if (!added || !path)
        return;
    tc_specs *specs = tc_specs_load(&(tc_spec_options){
        .codelets = found->codelets, .paths = &path, .n_paths = 1, .report = ignore_error});
    if (!specs || !shares_golden_file(s, file, specs)) {
        tc_specs_free(specs);
        return;
    }
    *added = (tc_namesake){path, specs, found->first};
    found->first = added;
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool search_folder(spec_search *s, char *folder, tc_error *err)
{
    FTS *walk = fts_open((char *const[]){folder, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR,
                         by_name);
    if (!walk)
        return tc_fail_errno(err, folder, "read the folder");
    for (FTSENT *entry; (entry = fts_read(walk));) {
        const bool is_hidden = entry->fts_level > FTS_ROOTLEVEL && entry->fts_name[0] == '.';
        if (entry->fts_info == FTS_D && (is_hidden || entry->fts_level > LEVELS_SEARCHED ||
                                         !is_first_sight(s, entry->fts_statp)))
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_F && !is_hidden)
            consider(s, entry);
    }
    fts_close(walk);
    return true;
}

static bool search_folders(spec_search *s, tc_error *err)
{
    tc_arena *arena = &s->found->arena;
    size_t n_suites;
    const tc_suite *suites = tc_specs_suites(s->found->own, &n_suites);
    for (size_t i = 0; i < n_suites; i++) {
        struct stat info;
        if (stat(suites[i].path, &info) == 0)
            is_first_sight(s, &info);
        if (!tc_ordinals_add(&s->suite_names, tc_hash_text(suites[i].name, 0), err))
            return false;
    }
    tc_ordinals_sort(&s->suite_names);
    bool ok = search_folder(s, (char[]){"."}, err);
    for (size_t i = 0; ok && i < n_suites; i++) {
        char *path = tc_arena_string(arena, suites[i].path, strlen(suites[i].path));
        ok = !path || search_folder(s, dirname(path), err);
    }
    return ok && (!(arena->failed || s->text.failed) || tc_fail_memory(err));
}

bool tc_namesakes_find(tc_namesakes *namesakes, const tc_namesake **first, tc_error *err)
{
    bool ok = true;
    if (!namesakes->has_searched) {
        spec_search s = {.found = namesakes};
        namesakes->has_searched = true;
        ok = search_folders(&s, err);
        tc_ordinals_free(&s.suite_names);
        tc_text_free(&s.text);
    }
    *first = namesakes->first;
    return ok;
}

void tc_namesakes_free(tc_namesakes *namesakes)
{
    for (const tc_namesake *it = namesakes->first; it; it = it->next)
        tc_specs_free(it->specs);
    tc_arena_free(&namesakes->arena);
}
