/* A keeper process renews the lease until every copy of the owner's descriptor is closed. A rival
 * takes over a lease whose time stands still, so the hosts' clocks need not agree. */
#include "engine/support/lease.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    RENEWAL_MILLISECONDS = 1000, /* Lustre keeps times in whole seconds */
    LOOKS_PER_SECOND = 20,
    LAPSE_SECONDS = 15,
    SURELY_LAPSED_SECONDS = 3600, /* even by another host's clock */
    KEEPERS_FDS_MAX = 4096,
};

/* What tells one renewal of one lease from any other. It is empty if there is no lease. */
typedef struct {
    char text[64];
} stamp;

/* NFS asks the server when a file is opened, but answers stat() from its cache. */
static bool inspect(const char *path, struct stat *status)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const bool ok = fd >= 0 && fstat(fd, status) == 0;
    if (fd >= 0)
        close(fd);
    return ok;
}

static stamp stamp_of(const char *path)
{
    stamp seen = {0};
    struct stat status;
    if (inspect(path, &status))
        snprintf(seen.text, sizeof seen.text, "%jx-%jx", (uintmax_t)status.st_ino,
                 (uintmax_t)status.st_mtime);
    return seen;
}

static bool is_lost(int lease, const char *path)
{
    struct stat held, named;
    if (!inspect(path, &named))
        return errno == ENOENT;
    return fstat(lease, &held) == 0 ? held.st_ino != named.st_ino : errno == ESTALE;
}

static _Noreturn void keep(int lease, const char *path, int watched, pid_t owner)
{
    setsid(); /* it must outlive a signal to the owner's group, to tidy up */
    for (int fd = 0; fd < KEEPERS_FDS_MAX; fd++)
        if (fd != lease && fd != watched && fd != STDERR_FILENO)
            close(fd);
    for (struct pollfd end = {.fd = watched}; poll(&end, 1, RENEWAL_MILLISECONDS) <= 0;) {
        if (is_lost(lease, path)) {
            dprintf(STDERR_FILENO, "tilecheck: error: this command no longer holds its lock, "
                                   "perhaps because it was suspended, so it must end\n");
            kill(owner, SIGKILL);
            _exit(EXIT_FAILURE);
        }
        futimens(lease, NULL);
    }
    const bool is_own = !is_lost(lease, path);
    close(lease); /* or NFS would leave a hidden file behind */
    _exit(is_own && unlink(path) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}

/* The keeper is a grandchild, so that no one need wait for it. Returns the owner's descriptor. */
static int start_keeper(int lease, const char *path)
{
    int ends[2], status = -1;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return -1;
    const pid_t owner = getpid(), child = fork();
    if (child == 0) {
        const pid_t keeper = fork();
        if (keeper == 0)
            keep(lease, path, ends[0], owner);
        _exit(keeper < 0 ? errno : 0);
    }
    if (child > 0 && TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) > 0)
        errno = WEXITSTATUS(status);
    close(ends[0]);
    if (status == 0)
        return ends[1];
    close(ends[1]);
    return -1;
}

/* Of the rivals that saw it lapse, only one at a time may check that again and remove it. */
static bool revoke_lapsed(const char *path, const stamp *lapsed)
{
    char turn[PATH_MAX + sizeof lapsed->text];
    snprintf(turn, sizeof turn, "%s-%s", path, lapsed->text);
    if (mkdir(turn, 0777) != 0)
        return false;
    const bool ok = strcmp(stamp_of(path).text, lapsed->text) != 0 || unlink(path) == 0;
    rmdir(turn);
    return ok;
}

/* Returns the new file, or -1 with errno set; to EEXIST if its holder lives. */
static int create_in_turn(const char *path, unsigned patience_seconds)
{
    stamp last = stamp_of(path);
    for (unsigned n_looks = 0, n_alike = 0;; n_looks++) {
        const int lease = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (lease >= 0 || errno != EEXIST)
            return lease;
        const stamp now = stamp_of(path);
        const bool is_renewed = *now.text && *last.text && strcmp(now.text, last.text) != 0;
        n_alike = is_renewed ? 0 : n_alike + 1;
        last = now;
        if (n_alike >= LAPSE_SECONDS * LOOKS_PER_SECOND && *now.text && revoke_lapsed(path, &now))
            continue;
        if ((is_renewed && n_looks >= patience_seconds * LOOKS_PER_SECOND) ||
            n_alike >= 2 * LAPSE_SECONDS * LOOKS_PER_SECOND) {
            errno = is_renewed ? EEXIST : EPERM;
            return -1;
        }
        usleep(1000000 / LOOKS_PER_SECOND);
    }
}

static const char *name_lease(char path[PATH_MAX], const char *lock)
{
    snprintf(path, PATH_MAX, "%s" TC_LEASE_ENDING, lock);
    return path;
}

int tc_lease_take(const char *lock, unsigned patience_seconds, const char *busy, tc_error *err)
{
    char path[PATH_MAX];
    const int lease = create_in_turn(name_lease(path, lock), patience_seconds);
    const int owners = lease < 0 ? -1 : start_keeper(lease, path);
    if (lease < 0 && errno == EEXIST)
        tc_fail(err, TC_IN_FILE(lock), "%s", busy);
    else if (owners < 0)
        tc_fail_errno(err, path, "take the lock");
    if (lease >= 0)
        close(lease);
    if (lease >= 0 && owners < 0)
        unlink(path);
    return owners;
}

bool tc_lease_is_held(const char *lock)
{
    char path[PATH_MAX];
    struct stat status;
    return inspect(name_lease(path, lock), &status) &&
           time(NULL) - status.st_mtime < SURELY_LAPSED_SECONDS;
}
