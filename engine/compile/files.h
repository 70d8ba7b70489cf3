/* The files that specs name. Each is read once and kept, with its hash for the run's manifest. */
#ifndef TC_COMPILE_FILES_H
#define TC_COMPILE_FILES_H

#include "engine/coverage/coverage.h"
#include "engine/exchange/plan_file.h"
#include "engine/support/hash.h"
#include "engine/support/map.h"
#include "engine/support/zip.h"

enum { TC_SOURCE_BYTES_MAX = 64 * 1024 * 1024 }; /* of a source or a header */

typedef struct {
    const char *path;
    tc_hash hash;
    const char *bytes; /* followed by a NUL */
    size_t size_bytes;
    const tc_plan_file *plan; /* once it has been scanned as one */
    const tc_zip *zip;        /* once it has been opened as one */
} tc_loaded_file;

/* A zeroed set is empty; freeing its arena frees it. */
typedef struct {
    tc_arena arena;
    size_t n_items;
    tc_loaded_file **items; /* in the order in which they were read */
    tc_map by_path, by_path_without_dots;
    tc_coverage *coverage; /* of the sources among them; NULL unless it is wanted */
} tc_loaded_files;

/* Reads a file, or finds it read. An error is placed at `named_at`, where the path was written. */
tc_loaded_file *tc_files_load(tc_loaded_files *files, const char *path, size_t limit_bytes,
                              tc_loc named_at, tc_error *err);
/* A path that a spec in `dir` wrote, as a path from the current folder. NULL: out of memory. */
const char *tc_files_path(const char *dir, const char *path, tc_arena *arena);
/* A file that has been read, whether or not its path had "./" before it; or NULL. */
const tc_loaded_file *tc_files_find(const tc_loaded_files *files, const char *path);
/* Loads the user's headers that some preprocessed C or C++ came from, so that the run records their
 * hashes too. `visit` gets each one's text, and may be NULL. */
bool tc_files_load_headers(tc_loaded_files *files, const char *preprocessed, tc_loc named_at,
                           void (*visit)(void *context, const char *text), void *context,
                           tc_error *err);
/* Gives the set a `coverage`. False: out of memory. */
bool tc_files_cover(tc_loaded_files *files);

#endif
