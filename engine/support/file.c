/* Reads and writes files. A replacement is written beside its target, synced and then renamed. */
#include "engine/support/file.h"

#include "engine/support/pattern.h"

#include "engine/support/stop.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define TEMPORARY_TEMPLATE "XXXXXX"

enum { PIPE_PATIENCE_MILLISECONDS = 1000, LINKS_MAX = 40 };

static bool fail_too_large(tc_error *err, const char *path, size_t limit_bytes)
{
    return tc_fail(err, TC_IN_FILE(path), "the file is larger than the limit of %zu bytes",
                   limit_bytes);
}

static bool fail_stopped(const char *path, tc_error *err)
{
    errno = EINTR;
    return tc_fail_errno(err, path, "wait for the pipe's other end");
}

/* A named pipe reads as empty until it has a writer, which may be just starting. */
static bool await_writer(int fd, const char *path, tc_text *out, tc_error *err)
{
    struct pollfd watch = {.fd = fd, .events = POLLIN};
    if (poll(&watch, 1, PIPE_PATIENCE_MILLISECONDS) > 0)
        return true;
    char first;
    const ssize_t n_read = read(fd, &first, 1);
    tc_text_append(out, &first, n_read > 0);
    return n_read != 0 ||
           tc_fail(err, TC_IN_FILE(path), "this is a pipe that nothing writes to; name a file");
}

static bool read_to_end(int fd, const char *path, size_t limit_bytes, tc_text *out, tc_error *err)
{
    struct stat info;
    if (fstat(fd, &info) != 0)
        return tc_fail_errno(err, path, "read");
    if ((uint64_t)info.st_size > limit_bytes && S_ISREG(info.st_mode))
        return fail_too_large(err, path, limit_bytes);
    const size_t start = out->length;
    if (S_ISFIFO(info.st_mode) && !await_writer(fd, path, out, err))
        return false;
    if (!S_ISREG(info.st_mode))
        fcntl(fd, F_SETFL, 0);
    for (size_t wanted = (size_t)info.st_size + 4096;; wanted = 4096) {
        if (S_ISFIFO(info.st_mode) && !tc_stop_await_input(fd))
            return fail_stopped(path, err);
        char *room = tc_text_extend(out, wanted);
        if (!room)
            return tc_fail_memory(err);
        const ssize_t n_read = read(fd, room, wanted);
        tc_text_truncate(out, out->length - wanted + (size_t)TC_MAX(n_read, 0));
        if (n_read < 0 && errno != EINTR)
            return tc_fail_errno(err, path, "read");
        if (out->length - start > limit_bytes)
            return fail_too_large(err, path, limit_bytes);
        if (n_read == 0 || (S_ISREG(info.st_mode) && n_read == info.st_size))
            return true;
    }
}

bool tc_file_read(const char *path, size_t limit_bytes, tc_text *out, tc_error *err)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return tc_fail_errno(err, path, "read");
    const bool ok = read_to_end(fd, path, limit_bytes, out, err);
    close(fd);
    return ok;
}

bool tc_file_hash(const char *path, tc_hash *hash, tc_error *err)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return tc_fail_errno(err, path, "read");
    tc_hasher *hasher = tc_hasher_new();
    char chunk[64 * 1024];
    ssize_t n_read = 0;
    while (hasher && (n_read = read(fd, chunk, sizeof chunk)) > 0)
        tc_hasher_bytes(hasher, chunk, (size_t)n_read);
    const bool ok = hasher ? n_read == 0 || tc_fail_errno(err, path, "read") : tc_fail_memory(err);
    if (ok)
        *hash = tc_hasher_digest(hasher);
    tc_hasher_free(hasher);
    close(fd);
    return ok;
}

bool tc_file_holds(const char *path, const char *text)
{
    tc_text held = {0};
    const bool is_same = tc_file_read(path, strlen(text), &held, NULL) &&
                         held.length == strlen(text) && strcmp(tc_text_string(&held), text) == 0;
    tc_text_free(&held);
    return is_same;
}

const char *tc_file_without_dots(const char *path)
{
    while (strncmp(path, "./", 2) == 0)
        path += 2;
    return path;
}

bool tc_file_follow_links(const char *path, char target[PATH_MAX], tc_error *err)
{
    char next[PATH_MAX];
    int length = snprintf(target, PATH_MAX, "%s", path);
    for (int n_links = 0; length < PATH_MAX && n_links <= LINKS_MAX; n_links++) {
        const ssize_t n_read = readlink(target, next, sizeof next);
        if (n_read < 0)
            return true;
        const char *slash = next[0] == '/' ? NULL : strrchr(target, '/');
        const int kept = slash ? (int)(slash + 1 - target) : 0;
        length =
            kept + snprintf(target + kept, (size_t)(PATH_MAX - kept), "%.*s", (int)n_read, next);
    }
    errno = length < PATH_MAX ? ELOOP : ENAMETOOLONG;
    return tc_fail_errno(err, path, "write");
}

bool tc_file_write_all(int fd, const char *path, const void *bytes, size_t size, tc_error *err)
{
    for (size_t done = 0; done < size;) {
        const ssize_t n_written = write(fd, (const uint8_t *)bytes + done, size - done);
        if (n_written < 0 && errno != EINTR)
            return tc_fail_errno(err, path, "write");
        done += (size_t)TC_MAX(n_written, 0);
    }
    return true;
}

bool tc_file_make_dirs(const char *path, tc_error *err)
{
    char prefix[PATH_MAX];
    const size_t length = strlen(path);
    if (length == 0 || length >= sizeof prefix) {
        errno = length ? ENAMETOOLONG : ENOENT;
        return tc_fail_errno(err, path, "create the folder");
    }
    for (size_t end = 1; end <= length; end++) {
        if (end < length && path[end] != '/')
            continue;
        memcpy(prefix, path, end);
        prefix[end] = '\0';
        struct stat info;
        if (mkdir(prefix, 0777) == 0)
            continue;
        const int code = errno;
        if (stat(prefix, &info) != 0 || !S_ISDIR(info.st_mode)) {
            errno = code;
            return tc_fail_errno(err, prefix, "create the folder");
        }
    }
    return true;
}

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *walk)
{
    (void)info, (void)type, (void)walk;
    return remove(path);
}

bool tc_file_remove_tree(const char *path, tc_error *err)
{
    if (nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) != 0 && errno != ENOENT)
        return tc_fail_errno(err, path, "remove");
    return true;
}

bool tc_file_set_add(tc_file_set *set, const struct stat *file, tc_arena *arena)
{
    const uint64_t identity[] = {file->st_dev, file->st_ino};
    void **member =
        tc_map_place(&set->by_identity, (tc_map_key){NULL, identity, sizeof identity}, arena);
    if (!member || *member)
        return false;
    *member = set;
    return true;
}

bool tc_file_set_has(const tc_file_set *set, const struct stat *file)
{
    const uint64_t identity[] = {file->st_dev, file->st_ino};
    return tc_map_get(&set->by_identity, (tc_map_key){NULL, identity, sizeof identity}) != NULL;
}

/* mkstemp makes a private file, but others must be able to read what replaces theirs. */
static mode_t mode_for(const char *path)
{
    struct stat old;
    if (stat(path, &old) == 0)
        return old.st_mode & 0777;
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

bool tc_file_head_matches(const char *path, const char *const *globs, size_t n_globs)
{
    char head[512 + 1];
    FILE *file = tc_file_is_stream(path) ? NULL : fopen(path, "re");
    if (!file)
        return false;
    head[fread(head, 1, sizeof head - 1, file)] = '\0';
    fclose(file);
    return tc_globs_match(globs, n_globs, head, 0);
}

bool tc_file_is_stream(const char *path)
{
    struct stat info;
    return strcmp(path, "-") == 0 || strncmp(path, "/dev/std", 8) == 0 ||
           strncmp(path, "/dev/fd/", 8) == 0 || (stat(path, &info) == 0 && !S_ISREG(info.st_mode));
}

static bool open_temporary(tc_atomic_file *file, tc_error *err)
{
    char *name;
    if (asprintf(&name, "%s" TC_TEMPORARY_MARK TEMPORARY_TEMPLATE, file->path) < 0)
        return tc_fail_memory(err);
    const int fd = mkostemp(name, O_CLOEXEC);
    if (fd < 0) {
        tc_fail_errno(err, file->path, "write");
        free(name);
        return false;
    }
    file->temporary = name;
    if (fchmod(fd, mode_for(file->path)) == 0)
        file->stream = fdopen(fd, "w");
    if (!file->stream) {
        tc_fail_errno(err, file->path, "write");
        close(fd);
    }
    return file->stream != NULL;
}

/* A named pipe cannot be opened until it has a reader. */
static bool open_stream(tc_atomic_file *file, tc_error *err)
{
    struct stat info;
    const bool is_pipe = stat(file->path, &info) == 0 && S_ISFIFO(info.st_mode);
    int fd;
    while ((fd = open(file->path, O_WRONLY | O_NONBLOCK | O_CLOEXEC)) < 0 && errno == ENXIO &&
           is_pipe) {
        if (tc_stop_is_asked())
            return fail_stopped(file->path, err);
        usleep(TC_STOP_WATCH_MILLISECONDS * 1000);
    }
    if (fd >= 0 && fcntl(fd, F_SETFL, O_APPEND) == 0 && (file->stream = fdopen(fd, "a")))
        return true;
    tc_fail_errno(err, file->path, "write");
    if (fd >= 0)
        close(fd);
    return false;
}

bool tc_atomic_open(tc_atomic_file *file, const char *path, tc_error *err)
{
    char target[PATH_MAX];
    path = strcmp(path, "-") == 0 ? "/dev/stdout" : path;
    const bool is_direct = tc_file_is_stream(path);
    *file = (tc_atomic_file){0};
    if (!is_direct && !tc_file_follow_links(path, target, err))
        return false;
    if (!(file->path = strdup(is_direct ? path : target)))
        return tc_fail_memory(err);
    const bool ok = is_direct ? open_stream(file, err) : open_temporary(file, err);
    if (!ok)
        tc_atomic_abandon(file);
    return ok;
}

/* `path` is cut down to its folder. */
static bool sync_folder_of(char *path, tc_error *err)
{
    const char *folder = dirname(path);
    const int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    /* Some file systems cannot sync a folder. */
    const bool ok =
        (fd >= 0 && (fsync(fd) == 0 || errno == EINVAL)) || tc_fail_errno(err, folder, "sync");
    if (fd >= 0)
        close(fd);
    return ok;
}

bool tc_atomic_commit(tc_atomic_file *file, tc_error *err)
{
    /* On NFS a full disk may show only at fsync or close. */
    errno = ferror(file->stream) && errno ? errno : EIO;
    bool ok = (fflush(file->stream) == 0 && !ferror(file->stream) &&
               (!file->temporary || fsync(fileno(file->stream)) == 0)) ||
              tc_fail_errno(err, file->path, "write");
    if (fclose(file->stream) != 0 && ok)
        ok = tc_fail_errno(err, file->path, "write");
    file->stream = NULL;
    if (!ok && err)
        err->is_system = true;
    if (ok && file->temporary) {
        ok = rename(file->temporary, file->path) == 0 || tc_fail_errno(err, file->path, "replace");
        if (ok) {
            free(file->temporary);
            file->temporary = NULL;
            ok = sync_folder_of(file->path, err);
        }
    }
    tc_atomic_abandon(file);
    return ok;
}

void tc_atomic_abandon(tc_atomic_file *file)
{
    if (file->stream)
        fclose(file->stream);
    if (file->temporary)
        unlink(file->temporary);
    free(file->temporary);
    free(file->path);
    *file = (tc_atomic_file){0};
}

void tc_atomic_sweep(const char *path)
{
    char folder[PATH_MAX], prefix[PATH_MAX];
    const char *slash = strrchr(path, '/');
    snprintf(folder, sizeof folder, "%s", path);
    snprintf(prefix, sizeof prefix, "%s" TC_TEMPORARY_MARK, slash ? slash + 1 : path);
    DIR *dir = opendir(dirname(folder));
    if (!dir)
        return;
    for (const struct dirent *entry; (entry = readdir(dir));)
        if (strncmp(entry->d_name, prefix, strlen(prefix)) == 0 &&
            strlen(entry->d_name) == strlen(prefix) + strlen(TEMPORARY_TEMPLATE))
            unlinkat(dirfd(dir), entry->d_name, 0);
    closedir(dir);
}

bool tc_file_replace(const char *path, const void *bytes, size_t size, tc_error *err)
{
    tc_atomic_file file;
    if (!tc_atomic_open(&file, path, err))
        return false;
    if (size)
        fwrite(bytes, 1, size, file.stream);
    return tc_atomic_commit(&file, err);
}
