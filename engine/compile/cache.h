/* The folder of compiled kernels: $XDG_CACHE_HOME/tilecheck. Entries are named by a hash of all
 * that made them and appear atomically, so concurrent runs share it, and it can be deleted at any
 * time between runs. */
#ifndef TC_COMPILE_CACHE_H
#define TC_COMPILE_CACHE_H

#include "engine/support/arena.h"
#include "engine/support/error.h"
#include "engine/support/hash.h"

typedef struct {
    const char *folder;
    const char *include; /* our own headers, unpacked */
} tc_cache;

bool tc_cache_open(tc_cache *cache, tc_arena *arena, tc_error *err);
/* NULL: out of memory. */
const char *tc_cache_path(const tc_cache *cache, tc_hash key, const char *ending, tc_arena *arena);
/* A new private folder, for the caller to remove. NULL on error. */
const char *tc_cache_workshop(const tc_cache *cache, tc_arena *arena, tc_error *err);
/* Moves a finished file to its path, unless another run got there first. */
bool tc_cache_publish(const char *made, const char *path, tc_error *err);

#endif
