/* Reads whole files, makes and removes folders, and replaces files atomically. */
#ifndef TC_SUPPORT_FILE_H
#define TC_SUPPORT_FILE_H

#include "engine/support/error.h"
#include "engine/support/text.h"

/* Appends the file to `out`. A file above `limit_bytes` is refused without reading on. */
bool tc_file_read(const char *path, size_t limit_bytes, tc_text *out, tc_error *err);
/* Writes all of it to a descriptor. `path` is for the message. */
bool tc_file_write_all(int fd, const char *path, const void *bytes, size_t size, tc_error *err);
bool tc_file_make_dirs(const char *path, tc_error *err);
/* Removes a file, or a folder and all in it. Links are not followed; a missing path is fine. */
bool tc_file_remove_tree(const char *path, tc_error *err);

/* Open, write, then commit or abandon. The target is wholly old until the commit and wholly new
 * after it. Abandoning after a commit, or twice, is harmless. "-" is standard output. */
typedef struct {
    char *path, *temporary;
    FILE *stream; /* write here; the commit notices failed writes */
} tc_atomic_file;

bool tc_atomic_open(tc_atomic_file *file, const char *path, tc_error *err);
bool tc_atomic_commit(tc_atomic_file *file, tc_error *err);
void tc_atomic_abandon(tc_atomic_file *file);
/* Removes what killed writers of `path` left behind. Only the holder of its lock may do so. */
void tc_atomic_sweep(const char *path);
/* All three steps for bytes that are at hand. */
bool tc_file_replace(const char *path, const void *bytes, size_t size, tc_error *err);

#endif
