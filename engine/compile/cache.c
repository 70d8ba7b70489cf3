/* Names the entries of the cache folder, and unpacks the headers that the binary carries into it.
 */
#include "engine/compile/cache.h"

#include "engine/support/embed.h"
#include "engine/support/file.h"

#include <stdlib.h>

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

/* Whatever has taken a file's place goes, or it would be written to and not replaced. */
static bool put(const char *path, const void *bytes, size_t size_bytes, tc_error *err)
{
    return (!tc_file_is_stream(path) || tc_file_remove_tree(path, err)) &&
           tc_file_replace(path, bytes, size_bytes, err);
}

bool tc_cache_put_text(const char *folder, const char *name, const char *text, tc_arena *arena,
                       tc_error *err)
{
    const char *path = tc_arena_printf(arena, "%s/%s", folder, name);
    const char *parent =
        path ? tc_arena_string(arena, path, (size_t)(strrchr(path, '/') - path)) : NULL;
    if (!parent)
        return tc_fail_memory(err);
    return tc_file_holds(path, text) ||
           (tc_file_make_dirs(parent, err) && put(path, text, strlen(text), err));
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
        if (!tc_cache_put_text(cache->include, headers[i].path, headers[i].text, arena, err))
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

/* It ends an entry's file. The loader and binutils pass over it. */
typedef struct {
    uint64_t remark;
    uint64_t check; /* of all the bytes before it, and of the entry's name */
} seal;

static uint64_t check_of(const tc_text *sealed, const char *path)
{
    return tc_hash_short(sealed->bytes, sealed->length - sizeof(uint64_t),
                         tc_hash_text(strrchr(path, '/'), 0));
}

static bool read_sealed(const char *path, tc_text *sealed, seal *end)
{
    if (!tc_file_read(path, INT_MAX, sealed, NULL) || sealed->length < sizeof *end)
        return false;
    memcpy(end, sealed->bytes + sealed->length - sizeof *end, sizeof *end);
    return end->check == check_of(sealed, path);
}

bool tc_cache_is_whole(const char *path, uint64_t *remark)
{
    tc_text sealed = {0};
    seal end = {0};
    const bool is_whole = read_sealed(path, &sealed, &end);
    tc_text_free(&sealed);
    *remark = end.remark;
    return is_whole;
}

char *tc_cache_get_text(const char *path, tc_arena *arena)
{
    tc_text sealed = {0};
    char *text = read_sealed(path, &sealed, &(seal){0})
                     ? tc_arena_string(arena, sealed.bytes, sealed.length - sizeof(seal))
                     : NULL;
    tc_text_free(&sealed);
    return text;
}

bool tc_cache_publish(tc_text *bytes, uint64_t remark, const char *path, tc_error *err)
{
    /* An entry that another run has loaded stays, since findings' lines are read from it. */
    if (tc_cache_is_whole(path, &(uint64_t){0}))
        return true;
    tc_text_append(bytes, &(seal){.remark = remark}, sizeof(seal));
    if (bytes->failed)
        return tc_fail_memory(err);
    const uint64_t check = check_of(bytes, path);
    memcpy(bytes->bytes + bytes->length - sizeof check, &check, sizeof check);
    return put(path, bytes->bytes, bytes->length, err);
}
