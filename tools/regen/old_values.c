/* Reads the indexes of one run after another, the likeliest first, until no line is left. */
#include "tools/regen/old_values.h"

#include "engine/batch/folder.h"
#include "engine/batch/options.h"
#include "engine/batch/path.h"
#include "engine/support/file.h"

#include <dirent.h>
#include <libgen.h>
#include <stdlib.h>

typedef struct {
    const char *folder;
    const char *started;
    bool has_written_lines;
} candidate;

typedef struct {
    tc_old_values *values;
    const tc_run *own;
    tc_file_set seen;
    size_t n_candidates;
    candidate *candidates;
    tc_moved_line *lines; /* by old_hash */
    size_t n_lines, n_left;
} seeker;

static uint64_t hash_of(const tc_case_hashes *hashes)
{
    return tc_hash_short(hashes, sizeof *hashes, 0);
}

bool tc_old_values_want(tc_old_values *values, const tc_line_change *line, tc_error *err)
{
    const tc_moved_line moved = {hash_of(&line->old), line->position, .change = line->change};
    tc_text_append(&values->storage, &moved, sizeof moved);
    return !values->storage.failed || tc_fail_memory(err);
}

const tc_moved_line *tc_old_values_lines(const tc_old_values *values, size_t *n_lines)
{
    *n_lines = values->storage.length / sizeof(tc_moved_line);
    return (const void *)values->storage.bytes;
}

static bool shares_a_suite(const tc_manifest *one, const tc_manifest *other)
{
    for (const tc_manifest_line *a = one->lines; a < one->lines + one->n_lines; a++) {
        if (strcmp(a->key, TC_MANIFEST_KEY_SUITE) != 0)
            continue;
        for (const tc_manifest_line *b = other->lines; b < other->lines + other->n_lines; b++)
            if (strcmp(b->key, a->key) == 0 &&
                strncmp(a->value, b->value, strcspn(a->value, " ") + 1) == 0)
                return true;
    }
    return false;
}

static void consider(seeker *s, const char *folder, tc_arena *scratch)
{
    tc_arena *arena = &s->values->arena;
    struct stat info;
    tc_manifest manifest;
    tc_error ignored;
    if (!folder || stat(folder, &info) != 0 || !S_ISDIR(info.st_mode) ||
        !tc_file_set_add(&s->seen, &info, arena) ||
        !tc_manifest_read(&manifest, folder, scratch, &ignored) ||
        !shares_a_suite(tc_run_manifest(s->own), &manifest))
        return;
    const char *started = tc_manifest_get(&manifest, TC_MANIFEST_KEY_STARTED);
    const char *golden_off = tc_manifest_get(&manifest, TC_MANIFEST_KEY_GOLDEN_OFF);
    const candidate found = {tc_arena_printf(arena, "%s", tc_path_relative(folder, ".", scratch)),
                             tc_arena_printf(arena, "%s", started ? started : ""),
                             golden_off && strcmp(golden_off, TC_REGEN_REASON) == 0 &&
                                 !tc_manifest_get(&manifest, TC_MANIFEST_KEY_DRY_RUN)};
    candidate *all = tc_arena_grow(arena, s->candidates, s->n_candidates, sizeof found);
    if (arena->failed)
        return;
    s->candidates = all;
    all[s->n_candidates++] = found;
}

static void list_runs(seeker *s, const char *parent)
{
    tc_arena scratch = {0};
    DIR *dir = parent ? opendir(parent) : NULL;
    for (const struct dirent *entry; dir && (entry = readdir(dir)); tc_arena_reset(&scratch))
        if (entry->d_name[0] != '.')
            consider(s, tc_arena_printf(&scratch, "%s/%s", parent, entry->d_name), &scratch);
    if (dir)
        closedir(dir);
    tc_arena_free(&scratch);
}

static int by_likelihood(const void *left, const void *right)
{
    const candidate *a = left, *b = right;
    if (a->has_written_lines != b->has_written_lines)
        return b->has_written_lines - a->has_written_lines;
    const int order = strcmp(b->started, a->started);
    return order ? order : strcmp(b->folder, a->folder);
}

static int by_old_hash(const void *left, const void *right)
{
    const tc_moved_line *a = left, *b = right;
    return (a->old_hash > b->old_hash) - (a->old_hash < b->old_hash);
}

static int by_place(const void *left, const void *right)
{
    const tc_moved_line *a = left, *b = right;
    return a->source != b->source ? (int)a->source - (int)b->source
                                  : (a->position > b->position) - (a->position < b->position);
}

static bool take_entry(const tc_entry_summary *entry, void *context, tc_error *err)
{
    (void)err;
    seeker *s = context;
    const tc_moved_line key = {.old_hash = hash_of(&entry->hashes)};
    tc_moved_line *it =
        entry->has_hashes ? bsearch(&key, s->lines, s->n_lines, sizeof key, by_old_hash) : NULL;
    if (!it || it->source)
        return true;
    while (it > s->lines && it[-1].old_hash == key.old_hash)
        it--;
    for (; it < s->lines + s->n_lines && it->old_hash == key.old_hash; it++, s->n_left--) {
        it->source = (uint32_t)s->values->n_sources;
        it->old_position = entry->position;
    }
    return true;
}

static void search(seeker *s, const char *folder)
{
    tc_error ignored; /* whatever it gave before the damage was checked */
    tc_old_values *values = s->values;
    const size_t n_before = s->n_left;
    tc_run *run = tc_run_open(folder, &ignored);
    values->sources[values->n_sources++] = folder;
    if (run)
        tc_run_each(run, take_entry, s, &ignored);
    tc_run_close(run);
    values->n_sources -= s->n_left == n_before;
}

bool tc_old_values_find(tc_old_values *values, const tc_run *own, const char *baseline,
                        tc_error *err)
{
    seeker s = {.values = values, .own = own, .lines = (void *)values->storage.bytes};
    s.n_left = s.n_lines = values->storage.length / sizeof *s.lines;
    if (!s.n_lines)
        return true;
    char *own_folder = tc_arena_printf(&values->arena, "%s", tc_run_folder(own));
    struct stat info;
    if (own_folder && stat(own_folder, &info) == 0)
        tc_file_set_add(&s.seen, &info, &values->arena);
    list_runs(&s, TC_TRACES_DIR);
    list_runs(&s, TC_TRACES_DIR "/" TC_REVISIONS_DIR);
    list_runs(&s, own_folder ? dirname(own_folder) : NULL);
    values->sources = TC_NEW(&values->arena, const char *, s.n_candidates + 1);
    if (values->arena.failed)
        return tc_fail_memory(err);
    if (s.n_candidates)
        qsort(s.candidates, s.n_candidates, sizeof *s.candidates, by_likelihood);
    qsort(s.lines, s.n_lines, sizeof *s.lines, by_old_hash);
    if (baseline)
        search(&s, baseline);
    for (size_t i = 0; i < s.n_candidates && s.n_left; i++)
        search(&s, s.candidates[i].folder);
    qsort(s.lines, s.n_lines, sizeof *s.lines, by_place);
    return true;
}

void tc_old_values_free(tc_old_values *values)
{
    tc_text_free(&values->storage);
    tc_arena_free(&values->arena);
}
