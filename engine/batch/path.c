/* Resolves two paths, and then steps up from one and down to the other. */
#include "engine/batch/path.h"

#include "engine/support/text.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Moves past the next name of a resolved path, and returns its length with its slash. */
static size_t skip_name(const char **path)
{
    size_t length = **path ? 1 + strcspn(*path + 1, "/") : 0;
    *path += length;
    return length > 1 ? length : 0;
}

/* realpath, but the last names of an absolute path need not exist yet. */
static bool resolve(const char *path, char real[PATH_MAX])
{
    char known[PATH_MAX];
    if (snprintf(known, sizeof known, "%s", path) >= PATH_MAX)
        return false;
    while (!realpath(*known ? known : "/", real)) {
        if (errno != ENOENT || known[0] != '/')
            return false;
        *strrchr(known, '/') = '\0';
    }
    size_t length = strlen(real) - (known[0] == '\0');
    size_t room = PATH_MAX - length;
    return (size_t)snprintf(real + length, room, "%s", path + strlen(known)) < room;
}

const char *tc_path_relative(const char *path, const char *from, tc_arena *arena)
{
    char real_path[PATH_MAX], real_from[PATH_MAX];
    errno = 0;
    if (!resolve(path, real_path) || !realpath(from, real_from)) {
        arena->failed |= errno == ENOMEM;
        return path;
    }
    const char *down = real_path, *up = real_from;
    for (const char *a = down, *b = up;; down = a, up = b) {
        size_t length = skip_name(&a);
        if (length == 0 || length != skip_name(&b) || memcmp(down, up, length) != 0)
            break;
    }
    tc_text text = {0};
    while (skip_name(&up))
        tc_text_puts(&text, "/..");
    if (strcmp(down, "/") != 0)
        tc_text_puts(&text, down);
    const char *relative = tc_arena_printf(arena, "%s", text.length ? text.bytes + 1 : ".");
    arena->failed |= text.failed;
    tc_text_free(&text);
    return relative ? relative : path;
}

const char *tc_path_recorded(const char *path, tc_arena *arena)
{
    return path[0] == '/' ? tc_path_relative(path, ".", arena) : path;
}

bool tc_path_is_same(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}
