/* Names the entries of the cache folder, and unpacks the headers that the binary carries into it.
 */
#include "engine/compile/cache.h"

#include "engine/support/embed.h"
#include "engine/support/file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#define TC_HEADER(name, path) TC_EMBED(name, "engine/include/" path);
#include "kernel_headers.inc"
#undef TC_HEADER

static const struct {
    const char *path, *text;
} headers[] = {
#define TC_HEADER(name, path) {path, name},
#include "kernel_headers.inc" /* NOLINT(readability-duplicate-include) */
};

const char *tc_cache_path(const tc_cache *cache, tc_hash key, const char *ending, tc_arena *arena)
{
    char digits[TC_HASH_DIGITS + 1];
    tc_hash_format(key, digits);
    return tc_arena_printf(arena, "%s/%s%s", cache->folder, digits, ending);
}

static bool unpack_header(const tc_cache *cache, size_t index, tc_arena *arena, tc_error *err)
{
    const char *path = tc_arena_printf(arena, "%s/%s", cache->include, headers[index].path);
    const char *folder =
        path ? tc_arena_string(arena, path, (size_t)(strrchr(path, '/') - path)) : NULL;
    if (!folder)
        return tc_fail_memory(err);
    return access(path, R_OK) == 0 ||
           (tc_file_make_dirs(folder, err) &&
            tc_file_replace(path, headers[index].text, strlen(headers[index].text), err));
}

bool tc_cache_open(tc_cache *cache, tc_arena *arena, tc_error *err)
{
    const char *base = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if ((!base || !*base) && (!home || !*home))
        return tc_fail(err, TC_NOWHERE,
                       "compiled kernels need a cache folder; set XDG_CACHE_HOME or HOME");
    cache->folder = base && *base ? tc_arena_printf(arena, "%s/tilecheck", base)
                                  : tc_arena_printf(arena, "%s/.cache/tilecheck", home);
    uint64_t version = 0;
    for (size_t i = 0; i < TC_COUNT(headers); i++)
        version = tc_hash_short(headers[i].text, strlen(headers[i].text), version);
    cache->include = cache->folder ? tc_cache_path(cache, tc_hash_bytes(&version, sizeof version),
                                                   "-include", arena)
                                   : NULL;
    if (!cache->include)
        return tc_fail_memory(err);
    if (!tc_file_make_dirs(cache->folder, err))
        return !err->is_system &&
               tc_fail(err, TC_IN_FILE(cache->folder),
                       "%s; set XDG_CACHE_HOME to a folder for compiled kernels", err->msg);
    for (size_t i = 0; i < TC_COUNT(headers); i++)
        if (!unpack_header(cache, i, arena, err))
            return false;
    return true;
}

const char *tc_cache_workshop(const tc_cache *cache, tc_arena *arena, tc_error *err)
{
    char *folder = tc_arena_printf(arena, "%s/tmp-XXXXXX", cache->folder);
    if (!folder)
        tc_fail_memory(err);
    else if (!mkdtemp(folder))
        tc_fail_errno(err, cache->folder, "write to the cache");
    else
        return folder;
    return NULL;
}

bool tc_cache_publish(const char *made, const char *path, tc_error *err)
{
    /* An entry that another run has loaded stays, since findings' lines are read from it. */
    const int fd = open(made, O_RDONLY | O_CLOEXEC);
    const bool ok =
        (fd >= 0 && fsync(fd) == 0 && (access(path, R_OK) == 0 || rename(made, path) == 0)) ||
        tc_fail_errno(err, path, "write");
    if (fd >= 0)
        close(fd);
    return ok;
}
