/* Walks folders for spec files. It knows a file by its inode, so links cannot repeat one. */
#include "engine/spec/find_files.h"

#include "engine/support/pattern.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool tc_find_is_spec_name(const char *path)
{
    static const char *const names[] = {"*.yaml", "*.yml"};
    return tc_globs_match(names, TC_COUNT(names), path, FNM_CASEFOLD);
}

/* Of other files that lie among specs. Any other name could be a folder's. */
static bool is_file_name(const char *path)
{
    static const char *const names[] = {"*.c",  "*.h",   "*.cpp", "*.hpp", "*.s",    "*.o",
                                        "*.so", "*.npy", "*.txt", "*.md",  "*.json", "*.py"};
    return tc_globs_match(names, TC_COUNT(names), path, FNM_CASEFOLD);
}

static bool fail_unreachable(const char *path, tc_error *err)
{
    char target[PATH_MAX];
    const int code = errno;
    const ssize_t length = code == ENOENT ? readlink(path, target, sizeof target) : -1;
    errno = code;
    return length < 0 ? tc_fail_errno(err, path, "read")
                      : tc_fail(err, TC_IN_FILE(path),
                                "this link leads to %.*s, which does not exist, so any specs there "
                                "would not run; restore that, or remove the link",
                                (int)length, target);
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
    const bool is_wanted = is_named || tc_find_is_spec_name(path);
    struct stat info;
    if (stat(path, &info) != 0)
        return (!is_named && is_file_name(path)) || fail_unreachable(path, err);
    const bool is_folder = S_ISDIR(info.st_mode);
    if (!is_folder && !is_wanted)
        return true;
    if (!is_folder && !is_named && !S_ISREG(info.st_mode))
        return tc_fail(err, TC_IN_FILE(path),
                       "this is named like a spec, but is a pipe, a socket or a device; remove or "
                       "rename it");
    if (!tc_file_set_add(&found->seen, &info, arena)) {
        ++*n_specs;
        return !arena->failed || tc_fail_memory(err);
    }
    tc_found_file *items = tc_arena_grow(arena, found->items, found->n_items, sizeof *items);
    if (!items)
        return tc_fail_memory(err);
    items[found->n_items++] = (tc_found_file){path, is_folder};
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
