/* Preloaded, it makes every file system refuse locks with the errno in NO_LOCKS_ERRNO. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>

int fcntl(int fd, int cmd, ...)
{
    va_list args;
    va_start(args, cmd);
    void *argument = va_arg(args, void *);
    va_end(args);
    const char *refusal = getenv("NO_LOCKS_ERRNO");
    if (refusal && (cmd == F_SETLK || cmd == F_GETLK || cmd == F_OFD_SETLK)) {
        errno = (int)strtol(refusal, NULL, 10);
        return -1;
    }
    int (*real)(int, int, ...);
    *(void **)&real = dlsym(RTLD_NEXT, "fcntl");
    return real(fd, cmd, argument);
}
