/* Reads a tool's messages, and looks at the disks too, because those may be in any language. */
#include "engine/compile/shortage.h"

#include "engine/support/host_memory.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/statvfs.h>

static const char FULL_DISK[] = "the disk is full; free some space";
static const char FILE_LIMIT[] = "a file reached the limit on its size; raise `ulimit -f`";
static const char NO_MEMORY[] = "the compiler ran out of memory or was killed";

/* A failed tool removes what it had written, so a full disk has a little room again. */
enum { ROOM_BYTES_MIN = 256 * 1024 };

static const struct {
    const char *words, *cause;
} signs[] = {
    {"No space left on device", FULL_DISK},
    {"Disk quota exceeded", "the disk quota is used up; free some space"},
    {": File too large", FILE_LIMIT},
    {"File size limit exceeded", FILE_LIMIT},
    {"Cannot allocate memory", NO_MEMORY},
    {"virtual memory exhausted", NO_MEMORY},
    {"out of memory allocating", NO_MEMORY},
    {"LLVM ERROR: out of memory", NO_MEMORY},
    {"failed to map segment", NO_MEMORY},
    {"Killed signal terminated", NO_MEMORY},
};

static const char *find_sign(const char *printed)
{
    /* That is how a compiler dies when its stack cannot grow. */
    if (tc_host_memory_limit() != UINT64_MAX && strstr(printed, "Segmentation fault"))
        return NO_MEMORY;
    for (size_t i = 0; i < TC_COUNT(signs); i++)
        if (strstr(printed, signs[i].words))
            return signs[i].cause;
    return NULL;
}

static bool is_full(const char *folder)
{
    struct statvfs disk;
    return statvfs(folder, &disk) == 0 && disk.f_blocks > 0 && !(disk.f_flag & ST_RDONLY) &&
           (disk.f_bavail * disk.f_frsize < ROOM_BYTES_MIN ||
            (disk.f_files > 0 && disk.f_favail == 0));
}

void tc_shortage_blame(const tc_cache *cache, const char *printed, int status, const char *source,
                       tc_error *err)
{
    const char *named = getenv("TMPDIR"), *temporary = named && *named ? named : "/tmp";
    const char *cause = status == 128 + SIGXFSZ   ? FILE_LIMIT
                        : status == 128 + SIGKILL ? NO_MEMORY
                                                  : find_sign(printed);
    if (!cause && !(is_full(cache->folder) || is_full(temporary)))
        return;
    if (cause == NO_MEMORY)
        tc_error_set(err, TC_NOWHERE, "cannot compile %s: %s%s", source, cause,
                     tc_host_memory_advice().text);
    else
        tc_error_set(
            err, TC_NOWHERE,
            "cannot compile %s, through no fault of the source: %s, and run again. Compiling "
            "writes to %s ($XDG_CACHE_HOME) and to %s ($TMPDIR)",
            source, cause ? cause : FULL_DISK, cache->folder, temporary);
    err->is_system = true;
}
