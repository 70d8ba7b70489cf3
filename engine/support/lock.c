/* Takes locks with fcntl's open file description locks, and polls while another holds one. */
#include "engine/support/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { TRIES_PER_SECOND = 100 };

/* A lock on the first byte keeps rivals out. One on the second belongs to the process, and so shows
 * to other processes alone. */
enum { RIVALS_BYTE, ONLOOKERS_BYTE };

static struct flock lock_on(off_t byte, short type)
{
    return (struct flock){.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
}

static bool set_lock(int fd, int command, struct flock lock)
{
    return fcntl(fd, command, &lock) == 0;
}

/* The last holder may have removed the file that we opened. */
static bool is_still_named(int fd, const char *path)
{
    struct stat held, named;
    return fstat(fd, &held) == 0 && stat(path, &named) == 0 && held.st_ino == named.st_ino;
}

int tc_lock_take(const char *path, unsigned patience_seconds, const char *busy, tc_error *err)
{
    for (unsigned n_tries = 0; n_tries <= patience_seconds * TRIES_PER_SECOND; n_tries++) {
        int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
        if (fd < 0) {
            tc_fail_errno(err, path, "create the lock");
            return -1;
        }
        const bool is_taken = set_lock(fd, F_OFD_SETLK, lock_on(RIVALS_BYTE, F_WRLCK)) &&
                              set_lock(fd, F_SETLK, lock_on(ONLOOKERS_BYTE, F_RDLCK));
        if (!is_taken && (errno == ENOSYS || errno == ENOLCK || errno == EOPNOTSUPP)) {
            close(fd);
            return tc_lease_take(path, patience_seconds, busy, err);
        }
        if (!is_taken && errno != EAGAIN && errno != EACCES) {
            tc_fail_errno(err, path, "lock");
            close(fd);
            return -1;
        }
        if (is_taken && is_still_named(fd, path))
            return fd;
        close(fd);
        usleep(1000000 / TRIES_PER_SECOND);
    }
    tc_fail(err, TC_IN_FILE(path), "%s", busy);
    return -1;
}

void tc_lock_remove(int lock, const char *path)
{
    unlink(path);
    close(lock);
}

int tc_lock_share(const char *path)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd >= 0)
        set_lock(fd, F_OFD_SETLK, lock_on(ONLOOKERS_BYTE, F_RDLCK));
    return fd;
}

bool tc_lock_is_held(const char *path)
{
    if (tc_lease_is_held(path))
        return true;
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return false;
    struct flock rival = lock_on(ONLOOKERS_BYTE, F_WRLCK);
    const bool is_held = fcntl(fd, F_GETLK, &rival) == 0 && rival.l_type != F_UNLCK;
    close(fd);
    return is_held;
}
