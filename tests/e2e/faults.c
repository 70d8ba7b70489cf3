/* Preloaded into tilecheck, this fails the Nth call of one kind, counted over all its processes.
 * FAULT_KIND is alloc, write, fsync or rename. The file FAULT_COUNTER holds the calls still to go,
 * as 8 bytes. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t n, size_t size);
void *__libc_realloc(void *old, size_t size);

static _Atomic int64_t *countdown;
static const char *chosen_kind;

__attribute__((constructor)) static void start(void)
{
    const char *counter = getenv("FAULT_COUNTER");
    chosen_kind = getenv("FAULT_KIND");
    if (counter && chosen_kind)
        countdown = mmap(NULL, sizeof *countdown, PROT_READ | PROT_WRITE, MAP_SHARED,
                         open(counter, O_RDWR | O_CLOEXEC), 0);
    unsetenv("LD_PRELOAD"); /* git and the compiler are not under test */
}

static bool fails(const char *kind, int code)
{
    if (!countdown || strcmp(kind, chosen_kind) != 0 || --*countdown != 0)
        return false;
    errno = code;
    return true;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
void *malloc(size_t size)
{
    return fails("alloc", ENOMEM) ? NULL : __libc_malloc(size);
}

void *calloc(size_t n, size_t size)
{
    return fails("alloc", ENOMEM) ? NULL : __libc_calloc(n, size);
}

void *realloc(void *old, size_t size)
{
    return fails("alloc", ENOMEM) ? NULL : __libc_realloc(old, size);
}

ssize_t write(int fd, const void *bytes, size_t size)
{
    return fails("write", ENOSPC) ? -1 : syscall(SYS_write, fd, bytes, size);
}

ssize_t pwrite(int fd, const void *bytes, size_t size, off_t offset)
{
    return fails("write", ENOSPC) ? -1 : syscall(SYS_pwrite64, fd, bytes, size, offset);
}

/* stdio's own writes cannot be replaced, so they fail here. */
int fflush(FILE *stream)
{
    if (stream && stream != stdout && stream != stderr && fails("write", ENOSPC))
        return EOF;
    return stream ? fflush_unlocked(stream) : fflush_unlocked(stdout);
}

int fsync(int fd)
{
    return fails("fsync", EIO) ? -1 : fd < 0;
}

int rename(const char *from, const char *to)
{
    return fails("rename", EIO) ? -1 : renameat(AT_FDCWD, from, AT_FDCWD, to);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
