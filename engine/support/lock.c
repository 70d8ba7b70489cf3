/* Takes locks with fcntl's open file description locks, and polls while another holds one. */
#include "engine/support/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { TRIES_PER_SECOND = 100 };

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
        struct flock whole_file = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
        bool is_taken = fcntl(fd, F_OFD_SETLK, &whole_file) == 0;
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
