/* Draws a run's nonce, or finds the one that it must share. */
#include "engine/batch/nonce.h"

#include "engine/support/file.h"
#include "engine/support/lock.h"

#include <ctype.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/random.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 60 };

bool tc_nonce_give(tc_batch_options *options, const char *text, tc_error *err)
{
    if (!text)
        return true;
    char *end;
    const unsigned long long number = strtoull(text, &end, strncasecmp(text, "0x", 2) ? 10 : 16);
    options->has_nonce = true;
    options->nonce = (uint32_t)number;
    return (isdigit((unsigned char)text[0]) && !*end && number <= UINT32_MAX) ||
           tc_fail(err, TC_NOWHERE,
                   TC_NONCE_OPTION " takes a 32-bit number, such as 0x89025cc1, not '%s'", text);
}

bool tc_nonce_draw(uint32_t *nonce, tc_error *err)
{
    return getrandom(nonce, sizeof *nonce, 0) == sizeof *nonce ||
           tc_fail_errno(err, "the nonce", "draw");
}

bool tc_nonce_recall(const tc_manifest *manifest, uint32_t *nonce)
{
    const char *text = tc_manifest_get(manifest, TC_MANIFEST_KEY_NONCE);
    if (text)
        *nonce = (uint32_t)strtoul(text, NULL, 16);
    return text != NULL;
}

/* The same for all shards of one batch. */
static uint64_t identify_batch(const tc_manifest *manifest, uint32_t n_shards)
{
    static const char *const keys[] = {TC_MANIFEST_KEY_BATCH, TC_MANIFEST_KEY_FILE,
                                       TC_MANIFEST_KEY_SET};
    uint64_t hash = n_shards;
    for (size_t i = 0; i < manifest->n_lines; i++) {
        const tc_manifest_line *line = &manifest->lines[i];
        for (size_t j = 0; j < TC_COUNT(keys); j++)
            if (strcmp(line->key, keys[j]) == 0)
                hash = tc_hash_text(line->value, hash);
    }
    return hash;
}

/* What the shards of a batch share, in a file that the last of them removes. */
typedef struct {
    uint32_t nonce;
    uint8_t has_started[]; /* for each shard */
} roll_call;

static bool answer_roll_call(const char *path, tc_shard shard, roll_call *roll, tc_error *err)
{
    const size_t size_bytes = sizeof *roll + shard.count;
    const int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (fd < 0)
        return tc_fail_errno(err, path, "create");
    bool ok = true;
    if (pread(fd, roll, size_bytes, 0) != (ssize_t)size_bytes ||
        roll->has_started[shard.index - 1]) {
        memset(roll, 0, size_bytes);
        ok = tc_nonce_draw(&roll->nonce, err);
    }
    roll->has_started[shard.index - 1] = true;
    const bool is_last = !memchr(roll->has_started, false, shard.count);
    ok = ok && (is_last || tc_file_write_all(fd, path, roll, size_bytes, err));
    close(fd);
    if (is_last)
        unlink(path);
    return ok;
}

static bool answer_in_turn(const char *path, tc_shard shard, roll_call *roll, tc_error *err)
{
    char lock_path[PATH_MAX];
    snprintf(lock_path, sizeof lock_path, "%s.lock", path);
    const int lock =
        tc_lock_take(lock_path, PATIENCE_SECONDS, "another shard holds this file", err);
    if (lock < 0)
        return false;
    const bool ok = answer_roll_call(path, shard, roll, err);
    tc_lock_remove(lock, lock_path);
    return ok;
}

static bool share(const tc_batch_options *options, const tc_manifest *manifest, uint32_t *nonce,
                  tc_error *err)
{
    const tc_shard shard = options->filter.shard;
    tc_arena scratch = {0};
    const char *path = tc_arena_printf(&scratch, "%s/.nonce-%016" PRIx64, options->traces_dir,
                                       identify_batch(manifest, shard.count));
    roll_call *roll = tc_arena_array(&scratch, sizeof *roll + shard.count, 1);
    const bool ok = path && roll ? tc_file_make_dirs(options->traces_dir, err) &&
                                       answer_in_turn(path, shard, roll, err)
                                 : tc_fail_memory(err);
    if (ok && roll)
        *nonce = roll->nonce;
    tc_arena_free(&scratch);
    return ok;
}

bool tc_nonce_choose(const tc_batch_options *options, const tc_manifest *manifest, uint32_t *nonce,
                     tc_error *err)
{
    *nonce = options->nonce;
    if (options->has_nonce)
        return true;
    return options->filter.shard.count ? share(options, manifest, nonce, err)
                                       : tc_nonce_draw(nonce, err);
}

bool tc_nonce_resume(const tc_batch_options *options, const char *folder, uint32_t *nonce,
                     tc_error *err)
{
    tc_arena scratch = {0};
    tc_manifest manifest;
    const bool ok = tc_manifest_read(&manifest, folder, &scratch, err);
    const bool differs =
        ok && tc_nonce_recall(&manifest, nonce) && options->has_nonce && options->nonce != *nonce;
    tc_arena_free(&scratch);
    return ok && (!differs || tc_fail(err, TC_IN_FILE(folder),
                                      "cannot resume; the run's nonce is " TC_NONCE_FORMAT
                                      ", so leave " TC_NONCE_OPTION " out or give that",
                                      *nonce));
}
