/* Has git write a commit's files through an index of our own, and links the rest in. */
#include "tools/git/checkout.h"

#include "engine/support/file.h"
#include "engine/support/process.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#define SUBMODULE_HEAD "160000 commit "

typedef struct {
    const char *root;
    tc_arena *arena;
    tc_error *err;
} copier;

/* What the command printed, which may hold NULs, is appended to `output`. */
static bool run_git(const char *const argv[], tc_text *output, tc_error *err)
{
    int status;
    if (!tc_process_run(argv, output, &status, err))
        return false;
    if (output->failed)
        return tc_fail_memory(err);
    const char *said = tc_text_string(output);
    return status == 0 ||
           tc_fail(err, TC_NOWHERE, "git says: %.*s", (int)strcspn(said, "\n"), said);
}

/* The last line that git prints, since warnings come first. NULL on error. */
static const char *ask_git(const char *const argv[], tc_arena *arena, tc_error *err)
{
    tc_text output = {0};
    if (!run_git(argv, &output, err)) {
        tc_text_free(&output);
        return NULL;
    }
    tc_text_truncate(&output, output.length - (output.length > 0));
    const char *answer = tc_text_take(&output, arena);
    if (!answer)
        tc_fail_memory(err);
    return answer && strchr(answer, '\n') ? strrchr(answer, '\n') + 1 : answer;
}

static const char *find_top(tc_arena *arena, tc_error *err)
{
    return ask_git((const char *[]){"git", "rev-parse", "--show-toplevel", NULL}, arena, err);
}

const char *tc_git_find_commit(const char *revision, tc_arena *arena, tc_error *err)
{
    const char *wanted = tc_arena_printf(arena, "%s^{commit}", revision);
    if (!wanted) {
        tc_fail_memory(err);
        return NULL;
    }
    if (!find_top(arena, err)) {
        const tc_error cause = *err;
        tc_fail(err, TC_NOWHERE, "git:%s needs a git repository around the working folder; %s",
                revision, cause.msg);
        return NULL;
    }
    const char *const argv[] = {"git", "rev-parse", "--verify", "-q", wanted, NULL};
    const char *commit = revision[0] != '-' ? ask_git(argv, arena, err) : NULL;
    if (commit && !commit[strspn(commit, "0123456789abcdef")])
        return commit;
    tc_fail(
        err, TC_NOWHERE,
        "git knows no commit '%s'; after 'git:', name a branch, a tag or a commit that has been "
        "fetched, as in git:HEAD~1",
        revision);
    return NULL;
}

/* Whatever the commit has in the way stays. */
static bool link_to_users(const copier *c, const char *folder, const char *name, size_t length)
{
    char real[PATH_MAX], copy[2 * PATH_MAX];
    snprintf(real, sizeof real, "%s/%.*s", folder, (int)length, name);
    snprintf(copy, sizeof copy, "%s%s", c->root, real);
    /* A link of the commit's on the way could lead out of the copy. */
    for (char *slash = copy + strlen(c->root); (slash = strchr(slash + 1, '/')); *slash = '/') {
        struct stat info;
        *slash = '\0';
        if (lstat(copy, &info) == 0 ? !S_ISDIR(info.st_mode) : mkdir(copy, 0777) != 0)
            return true;
    }
    /* A link to a tracked file must lead to the copy of that. */
    char target[PATH_MAX] = "";
    const bool is_relative = readlink(real, target, sizeof target - 1) > 0 && target[0] != '/';
    return symlink(is_relative ? target : real, copy) == 0 || errno == EEXIST ||
           tc_fail_errno(c->err, copy, "make the link");
}

static bool link_untracked(const copier *c, const char *top)
{
    static const char without_runs[] = "--exclude=" TC_TRACES_DIR "/*Z/";
    tc_text names = {0};
    bool ok = run_git(
        (const char *[]){"git", "-C", top, "ls-files", "-z", "--others", without_runs, NULL},
        &names, c->err);
    /* A new file that has only been staged is in no commit either. */
    ok = ok && run_git((const char *[]){"git", "-C", top, "diff", "--cached", "--name-only", "-z",
                                        "--no-renames", "--diff-filter=A", NULL},
                       &names, c->err);
    for (size_t at = 0; ok && at < names.length; at += strlen(names.bytes + at) + 1) {
        const size_t length = strlen(names.bytes + at);
        ok = link_to_users(c, top, names.bytes + at,
                           length - (length && names.bytes[at + length - 1] == '/'));
    }
    tc_text_free(&names);
    return ok;
}

static bool link_surroundings(const copier *c, const char *top)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", top);
    bool ok = true;
    for (char *slash; ok && (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        DIR *dir = opendir(*folder ? folder : "/");
        for (const struct dirent *entry; ok && dir && (entry = readdir(dir));)
            ok = link_to_users(c, folder, entry->d_name, strlen(entry->d_name));
        if (dir)
            closedir(dir);
    }
    return ok;
}

static bool write_tracked(const copier *c, const char *top, const char *commit)
{
    const char *index = tc_arena_printf(c->arena, "GIT_INDEX_FILE=%s.index", c->root);
    const char *prefix = tc_arena_printf(c->arena, "--prefix=%s%s/", c->root, top);
    if (c->arena->failed)
        return tc_fail_memory(c->err);
    const char *const reading[] = {"env", index, "git", "-C", top, "read-tree", commit, NULL};
    const char *const writing[] = {"env", index,  "git", "-C", top, "checkout-index",
                                   "-a",  prefix, NULL};
    const bool ok = tc_file_make_dirs(strchr(prefix, '=') + 1, c->err) &&
                    ask_git(reading, c->arena, c->err) && ask_git(writing, c->arena, c->err);
    unlink(strchr(index, '=') + 1);
    return ok;
}

/* A submodule that the user has not checked out stays empty, as it is for them. */
static bool copy_repository(const copier *c, const char *top, const char *commit)
{
    tc_text tree = {0};
    bool ok = write_tracked(c, top, commit) &&
              run_git((const char *[]){"git", "-C", top, "ls-tree", "-r", "-d", "-z", commit, NULL},
                      &tree, c->err);
    for (size_t at = 0; ok && at < tree.length; at += strlen(tree.bytes + at) + 1) {
        char *line = tree.bytes + at;
        const char *tab = strchr(line, '\t'), *id = line + strlen(SUBMODULE_HEAD);
        if (!tab || strncmp(line, SUBMODULE_HEAD, strlen(SUBMODULE_HEAD)) != 0)
            continue;
        const char *folder = tc_arena_printf(c->arena, "%s/%s", top, tab + 1);
        const char *mark = tc_arena_printf(c->arena, "%s/%s/.git", top, tab + 1);
        id = tc_arena_string(c->arena, id, (size_t)(tab - id));
        ok = c->arena->failed ? tc_fail_memory(c->err)
                              : access(mark, F_OK) != 0 || copy_repository(c, folder, id);
    }
    tc_text_free(&tree);
    return ok && link_untracked(c, top);
}

bool tc_git_check_out(const char *commit, tc_checkout *checkout, tc_arena *arena, tc_error *err)
{
    char here[PATH_MAX], temporary[PATH_MAX];
    const char *tmp = getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp";
    *checkout = (tc_checkout){.commit = commit};
    if (!getcwd(here, sizeof here) || !realpath(tmp, temporary))
        return tc_fail_errno(err, tmp, "find the folder");
    char *root = tc_arena_printf(arena, "%s/tilecheck-XXXXXX", temporary);
    checkout->real_folder = tc_arena_string(arena, here, strlen(here));
    if (arena->failed)
        return tc_fail_memory(err);
    if (!mkdtemp(root))
        return tc_fail_errno(err, tmp, "make a folder in");
    checkout->root = root;
    const copier c = {root, arena, err};
    const char *top = find_top(arena, err);
    return top && copy_repository(&c, top, commit) && link_surroundings(&c, top);
}
