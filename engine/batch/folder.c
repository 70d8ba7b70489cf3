/* Links are replaced by renaming, so that none is ever seen half made. */
#include "engine/batch/folder.h"

#include "engine/batch/path.h"
#include "engine/support/file.h"
#include "engine/support/lock.h"
#include "engine/trace/run.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    LABEL_BYTES_MAX = 200,
    LOCK_PATIENCE_SECONDS = 1, /* a killed run's runners take a moment to go */
};

static bool join(char path[PATH_MAX], const char *folder, const char *name, const char *ending,
                 tc_error *err)
{
    if (snprintf(path, PATH_MAX, "%s/%s%s", folder, name, ending) < PATH_MAX)
        return true;
    errno = ENAMETOOLONG;
    return tc_fail_errno(err, folder, "use the folder");
}

static bool is_litter(const char *name)
{
    return strcmp(name, ".") == 0 || strcmp(name, "..") == 0 || strcmp(name, TC_LOCK_NAME) == 0 ||
           strcmp(name, TC_INTENT_NAME) == 0 ||
           fnmatch(TC_LOCK_LITTER(TC_LOCK_NAME), name, 0) == 0 ||
           fnmatch(TC_MANIFEST_FILE TC_TEMPORARY_MARK "*", name, 0) == 0;
}

bool tc_folder_inspect(const char *folder, tc_folder_use *use, tc_error *err)
{
    *use = TC_FOLDER_FREE;
    DIR *dir = opendir(folder);
    if (!dir)
        return errno == ENOENT || tc_fail_errno(err, folder, "use it as a run folder");
    for (struct dirent *entry; *use != TC_FOLDER_RUN && (entry = readdir(dir));)
        if (!is_litter(entry->d_name))
            *use = strcmp(entry->d_name, TC_MANIFEST_FILE) == 0 ? TC_FOLDER_RUN : TC_FOLDER_OTHER;
    closedir(dir);
    return true;
}

const char *tc_folder_make_timed(const char *traces, tc_arena *arena, tc_error *err)
{
    if (!tc_file_make_dirs(traces, err))
        return NULL;
    for (;;) {
        struct timespec now;
        struct tm utc;
        char seconds[32];
        clock_gettime(CLOCK_REALTIME, &now);
        strftime(seconds, sizeof seconds, TC_FOLDER_TIME_FORMAT, gmtime_r(&now.tv_sec, &utc));
        const char *folder =
            tc_arena_printf(arena, "%s/%s.%03ldZ", traces, seconds, now.tv_nsec / 1000000);
        if (!folder) {
            tc_fail_memory(err);
            return NULL;
        }
        if (mkdir(folder, 0777) == 0)
            return folder;
        if (errno != EEXIST) {
            tc_fail_errno(err, folder, "create the folder");
            return NULL;
        }
        usleep(1000);
    }
}

int tc_folder_lock(const char *folder, tc_folder_use *use, tc_error *err)
{
    char path[PATH_MAX];
    if (!tc_folder_inspect(folder, use, err))
        return -1;
    if (*use == TC_FOLDER_OTHER) {
        tc_fail(err, TC_IN_FILE(folder), "the folder is not empty; name a new one with --out");
        return -1;
    }
    if (!tc_file_make_dirs(folder, err) || !join(path, folder, TC_LOCK_NAME, "", err))
        return -1;
    int lock = tc_lock_take(path, LOCK_PATIENCE_SECONDS, "another run is using this folder", err);
    /* Another run may have come and gone since the first look. */
    if (lock >= 0 && !tc_folder_inspect(folder, use, err)) {
        close(lock);
        return -1;
    }
    return lock;
}

bool tc_folder_empty(const char *folder, tc_error *err)
{
    DIR *dir = opendir(folder);
    if (!dir)
        return tc_fail_errno(err, folder, "list the folder");
    bool ok = true;
    for (struct dirent *entry; ok && (entry = readdir(dir));)
        if (fnmatch("*.gz", entry->d_name, 0) == 0)
            ok = unlinkat(dirfd(dir), entry->d_name, 0) == 0 || tc_fail_errno(err, folder, "empty");
    closedir(dir);
    return ok;
}

static bool check_is_free_for_link(const char *path, tc_error *err)
{
    struct stat info;
    return lstat(path, &info) != 0 || S_ISLNK(info.st_mode) ||
           tc_fail(err, TC_IN_FILE(path), "this should be a link to a run; move it out of the way");
}

bool tc_label_check(const char *traces, const char *label, tc_error *err)
{
    static const char allowed[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.+-";
    size_t length = strlen(label);
    if (length == 0 || length > LABEL_BYTES_MAX || label[0] == '.' ||
        strspn(label, allowed) != length)
        return tc_fail(err, TC_NOWHERE,
                       "--label '%s' cannot name a link; use up to %d of A-Za-z0-9_.+- and do not "
                       "start with a dot",
                       label, LABEL_BYTES_MAX);
    if (strcmp(label, TC_LINK_LATEST) == 0 || fnmatch("*" TC_LINK_PREVIOUS, label, 0) == 0)
        return tc_fail(err, TC_NOWHERE,
                       "--label '%s' is the name of a link that tilecheck keeps; choose another",
                       label);
    char path[PATH_MAX];
    return join(path, traces, label, "", err) && check_is_free_for_link(path, err) &&
           join(path, traces, label, TC_LINK_PREVIOUS, err) && check_is_free_for_link(path, err);
}

static bool replace_link(const char *path, const char *target, tc_arena *arena, tc_error *err)
{
    const char *temporary = tc_arena_printf(arena, "%s.tmp-%ld", path, (long)getpid());
    if (arena->failed)
        return tc_fail_memory(err);
    unlink(temporary);
    if (symlink(target, temporary) == 0 && rename(temporary, path) == 0)
        return true;
    tc_fail_errno(err, path, "make the link");
    unlink(temporary);
    return false;
}

bool tc_folder_link(const char *traces, const char *name, const char *folder, tc_error *err)
{
    char path[PATH_MAX], stand_in[PATH_MAX];
    tc_arena arena = {0};
    bool ok = tc_file_make_dirs(traces, err) && join(path, traces, name, "", err) &&
              join(stand_in, traces, TC_STAND_IN_PREFIX, name, err) &&
              check_is_free_for_link(path, err) &&
              replace_link(path, tc_path_relative(folder, traces, &arena), &arena, err);
    tc_arena_free(&arena);
    tc_error ignored; /* another run may be removing it too */
    if (ok && !tc_path_is_same(stand_in, folder))
        tc_file_remove_tree(stand_in, &ignored);
    return ok;
}

bool tc_folder_label(const char *traces, const char *label, const char *folder, tc_error *err)
{
    char current[PATH_MAX], stand_in[PATH_MAX], previous[NAME_MAX + 1];
    tc_folder_use use;
    if (!join(current, traces, label, "", err) ||
        !join(stand_in, traces, TC_STAND_IN_PREFIX, label, err) ||
        !tc_folder_inspect(current, &use, err))
        return false;
    snprintf(previous, sizeof previous, "%s" TC_LINK_PREVIOUS, label);
    bool has_previous = use == TC_FOLDER_RUN && !tc_path_is_same(current, folder) &&
                        !tc_path_is_same(current, stand_in);
    return (!has_previous || tc_folder_link(traces, previous, current, err)) &&
           tc_folder_link(traces, label, folder, err);
}
