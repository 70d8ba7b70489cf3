/* Reads whole files, makes and removes folders, and replaces files atomically. */
#ifndef TC_SUPPORT_FILE_H
#define TC_SUPPORT_FILE_H

#include "engine/support/error.h"
#include "engine/support/hash.h"
#include "engine/support/map.h"
#include "engine/support/text.h"

#include <limits.h>
#include <sys/stat.h>

/* Appends the file to `out`. A file above `limit_bytes` is refused without reading on, and so is a
 * pipe that has no writer. */
bool tc_file_read(const char *path, size_t limit_bytes, tc_text *out, tc_error *err);
/* As tc_hash_bytes of a regular file's content, of any size. */
bool tc_file_hash(const char *path, tc_hash *hash, tc_error *err);
/* Whether it can be read, and is exactly that text. */
bool tc_file_holds(const char *path, const char *text);
/* Whether it is a file whose first 512 bytes match one of these patterns of fnmatch's. */
bool tc_file_head_matches(const char *path, const char *const *globs, size_t n_globs);
/* A device or a pipe, such as /dev/stdout or "-", is written to: renaming over it would destroy it.
 */
bool tc_file_is_stream(const char *path);
/* The path after any "./" that it starts with. */
const char *tc_file_without_dots(const char *path);
/* Where a symbolic link leads in the end, even if nothing is there. Any other path is copied. */
bool tc_file_follow_links(const char *path, char target[PATH_MAX], tc_error *err);
/* Writes all of it to a descriptor. `path` is for the message. */
bool tc_file_write_all(int fd, const char *path, const void *bytes, size_t size, tc_error *err);
bool tc_file_make_dirs(const char *path, tc_error *err);
/* Removes a file, or a folder and all in it. Links are not followed; a missing path is fine. */
bool tc_file_remove_tree(const char *path, tc_error *err);

/* A set of files that knows each by its device and inode, whatever its name. A zeroed one is empty.
 */
typedef struct {
    tc_map by_identity;
} tc_file_set;

/* Returns whether it is new. Running out of memory shows in the arena, and gives false. */
bool tc_file_set_add(tc_file_set *set, const struct stat *file, tc_arena *arena);
bool tc_file_set_has(const tc_file_set *set, const struct stat *file);

#define TC_TEMPORARY_MARK ".tmp-" /* follows the target's name in that of its unfinished copy */

/* Open, write, then commit or abandon. The target is wholly old until the commit and wholly new
 * after it. Abandoning after a commit, or twice, is harmless. "-" is standard output. A symbolic
 * link stays, and the file that it leads to is replaced. */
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
