/* Walks folders for spec files. It knows a file by its inode, so links cannot repeat one. */
#include "engine/spec/find_files.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static bool has_spec_ending(const char *path)
{
    const char *ending = strrchr(path, '.');
    return ending && (strcasecmp(ending, ".yaml") == 0 || strcasecmp(ending, ".yml") == 0);
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static bool add_path(const char *path, bool is_named, tc_arena *arena, tc_found_files *found,
                     size_t *n_specs, tc_error *err);

static bool add_folder(const char *path, tc_arena *arena, tc_found_files *found, size_t *n_specs,
                       tc_error *err)
{
    struct dirent **entries;
    const int n_entries = scandir(path, &entries, is_visible, by_name);
    if (n_entries < 0)
        return tc_fail_errno(err, path, "read the folder");
    const char *slash = path[strlen(path) - 1] == '/' ? "" : "/";
    bool ok = true;
    for (int i = 0; i < n_entries; i++) {
        const char *child = tc_arena_printf(arena, "%s%s%s", path, slash, entries[i]->d_name);
        ok = ok &&
             (child ? add_path(child, false, arena, found, n_specs, err) : tc_fail_memory(err));
        free(entries[i]);
    }
    free(entries);
    return ok;
}

static bool add_path(const char *path, bool is_named, tc_arena *arena, tc_found_files *found,
                     size_t *n_specs, tc_error *err)
{
    const bool is_wanted = is_named || has_spec_ending(path);
    struct stat info;
    if (stat(path, &info) != 0)
        return !is_wanted || tc_fail_errno(err, path, "read");
    const bool is_folder = S_ISDIR(info.st_mode);
    if (!is_folder && !is_wanted)
        return true;
    for (size_t i = 0; i < found->n_items; i++) {
        if (found->items[i].inode == info.st_ino && found->items[i].device == info.st_dev) {
            ++*n_specs;
            return true;
        }
    }
    tc_found_file *items = tc_arena_grow(arena, found->items, found->n_items, sizeof *items);
    if (!items)
        return tc_fail_memory(err);
    items[found->n_items++] = (tc_found_file){path, info.st_dev, info.st_ino, is_folder};
    found->items = items;
    *n_specs += !is_folder;
    return !is_folder || add_folder(path, arena, found, n_specs, err);
}

bool tc_find_specs(const char *path, tc_arena *arena, tc_found_files *found, tc_error *err)
{
    size_t n_specs = 0;
    return add_path(path, true, arena, found, &n_specs, err) &&
           (n_specs ||
            tc_fail(err, TC_IN_FILE(path),
                    "the folder holds no .yaml file; 'tilecheck init' makes a first one"));
}
