/* The folder of compiled kernels: $XDG_CACHE_HOME/tilecheck. Entries are named by a hash of all
 * that made them and appear atomically, so concurrent runs share it, and it can be deleted at any
 * time between runs. A damaged entry counts as missing. */
#ifndef TC_COMPILE_CACHE_H
#define TC_COMPILE_CACHE_H

#include "engine/support/arena.h"
#include "engine/support/error.h"
#include "engine/support/hash.h"
#include "engine/support/text.h"

typedef struct {
    const char *folder;
    const char *include; /* our own headers, unpacked */
} tc_cache;

bool tc_cache_open(tc_cache *cache, tc_arena *arena, tc_error *err);
/* NULL: out of memory. */
const char *tc_cache_path(const tc_cache *cache, tc_hash key, const char *ending, tc_arena *arena);
/* A new private folder, for the caller to remove. NULL on error. */
const char *tc_cache_workshop(const tc_cache *cache, tc_arena *arena, tc_error *err);
/* Writes a header into one of the cache's folders, unless it is there and intact. */
bool tc_cache_put_text(const char *folder, const char *name, const char *text, tc_arena *arena,
                       tc_error *err);
/* Seals a library's bytes and stores them, unless another run got there first. The seal keeps a
 * number for the caller, which tc_cache_is_whole gives back. */
bool tc_cache_publish(tc_text *bytes, uint64_t remark, const char *path, tc_error *err);
bool tc_cache_is_whole(const char *path, uint64_t *remark);
/* What was published there; NULL if it is missing or damaged, or if memory runs out. */
char *tc_cache_get_text(const char *path, tc_arena *arena);

#endif
