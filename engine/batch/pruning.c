/* Removes old runs, by renaming them first, so that none is ever seen half removed. */
#include "engine/batch/folder.h"
#include "engine/batch/path.h"
#include "engine/support/file.h"
#include "engine/support/lock.h"
#include "engine/trace/run.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define TIME_PATTERN "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]T??????.[0-9][0-9][0-9]Z"

typedef struct pruner {
    const char *traces, *label, *own;
    uint64_t n_kept, n_seen;
    double oldest_kept; /* in seconds since 1970 */
    bool (*is_old)(struct pruner *p, const tc_run *run);
    tc_arena arena;
} pruner;

static int is_time_named(const struct dirent *entry)
{
    return fnmatch(TIME_PATTERN, entry->d_name, 0) == 0;
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static bool has_label(const tc_run *run, const char *label)
{
    const char *its_label = tc_manifest_get(tc_run_manifest(run), TC_MANIFEST_KEY_LABEL);
    return label && its_label ? strcmp(label, its_label) == 0 : label == its_label;
}

static bool is_past_the_count(pruner *p, const tc_run *run)
{
    return has_label(run, p->label) && tc_run_is_finished(run) && ++p->n_seen > p->n_kept;
}

static bool started_long_ago(pruner *p, const tc_run *run)
{
    struct tm utc = {0};
    const char *fraction = strptime(basename(tc_run_folder(run)), TC_FOLDER_TIME_FORMAT, &utc);
    return has_label(run, p->label) && fraction &&
           (double)timegm(&utc) + strtod(fraction, NULL) < p->oldest_kept;
}

/* Each use of a revision's run replaces its manifest, and so touches its folder. */
static bool was_used_long_ago(pruner *p, const tc_run *run)
{
    struct stat info;
    return tc_manifest_get(tc_run_manifest(run), TC_MANIFEST_KEY_CHECKED_OUT) &&
           stat(tc_run_folder(run), &info) == 0 && (double)info.st_mtime + 1 < p->oldest_kept;
}

/* A run that cannot be read is not known to be ours, so it stays. */
static bool is_doomed(pruner *p, const char *folder)
{
    struct stat info;
    tc_error ignored;
    if (lstat(folder, &info) != 0 || !S_ISDIR(info.st_mode))
        return false;
    tc_run *run = tc_run_open(folder, &ignored);
    const bool is_old = run && p->is_old(p, run);
    tc_run_close(run);
    return is_old && !tc_path_is_same(folder, p->own);
}

static bool remove_run(pruner *p, const char *folder, tc_error *err)
{
    const char *doomed = tc_arena_printf(&p->arena, "%s.pruned", folder);
    const char *lock = tc_arena_printf(&p->arena, "%s/" TC_LOCK_NAME, folder);
    const char *const links[] = {
        tc_arena_printf(&p->arena, "%s/%s" TC_LINK_PREVIOUS, p->traces, p->label ? p->label : ""),
        tc_arena_printf(&p->arena, "%s/" TC_LINK_LATEST, p->traces)};
    if (p->arena.failed)
        return tc_fail_memory(err);
    /* A run keeps its lock until it has written its reports. */
    if (tc_lock_is_held(lock) || tc_run_is_in_use(folder))
        return true;
    for (size_t i = 0; i < TC_COUNT(links); i++)
        if (tc_path_is_same(links[i], folder))
            unlink(links[i]);
    if (rename(folder, doomed) != 0) /* another pruner may have won */
        return errno == ENOENT || tc_fail_errno(err, folder, "remove");
    return tc_file_remove_tree(doomed, err);
}

/* Goes from the last name to the first. */
static bool prune(pruner p, const char *dir, int (*is_candidate)(const struct dirent *),
                  tc_error *err)
{
    struct dirent **entries;
    const int n_entries = scandir(dir, &entries, is_candidate, alphasort);
    if (n_entries < 0)
        return errno == ENOENT || errno == ENOTDIR || tc_fail_errno(err, dir, "list the folder");
    bool ok = true;
    for (int i = n_entries - 1; i >= 0; i--) {
        const char *folder = tc_arena_printf(&p.arena, "%s/%s", dir, entries[i]->d_name);
        ok = ok && (folder || tc_fail_memory(err)) &&
             (!is_doomed(&p, folder) || remove_run(&p, folder, err));
        free(entries[i]);
    }
    free(entries);
    tc_arena_free(&p.arena);
    return ok;
}

bool tc_folder_prune(const char *traces, const char *label, uint64_t n_kept, const char *own,
                     tc_error *err)
{
    return prune((pruner){traces, label, own, n_kept, .is_old = is_past_the_count}, traces,
                 is_time_named, err);
}

bool tc_folder_prune_by_age(const char *traces, const char *label, double seconds, const char *own,
                            tc_error *err)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    pruner p = {traces, label, own,
                .oldest_kept = (double)now.tv_sec + (double)now.tv_nsec * 1e-9 - seconds,
                .is_old = started_long_ago};
    if (!prune(p, traces, is_time_named, err))
        return false;
    char revisions[PATH_MAX];
    snprintf(revisions, sizeof revisions, "%s/" TC_REVISIONS_DIR, traces);
    p.is_old = was_used_long_ago;
    return prune(p, revisions, is_visible, err);
}
