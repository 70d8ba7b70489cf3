/* Checks that the shards are of one batch, and then copies their blocks without inflating them. */
#include "engine/batch/merge.h"

#include "engine/batch/agreement.h"
#include "engine/batch/external.h"
#include "engine/batch/folder.h"
#include "engine/batch/nonce.h"
#include "engine/trace/coverage.h"
#include "engine/trace/writer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    const char *folder; /* NULL: missing */
    bool is_finished;
} shard_state;

typedef struct {
    const tc_merge_options *options;
    const tc_batch_listener *listener;
    tc_batch_status status;
    tc_arena arena;
    const char *first_folder;
    tc_manifest first;        /* the others must agree with it */
    const char *nonce_folder; /* the first shard with cases that use its nonce; or NULL */
    uint32_t nonce;
    const char *started; /* of the oldest shard, so that a stale one shows in the date */
    uint32_t n_shards;
    shard_state *shards;
    uint64_t n_stored;
    uint64_t external_hash; /* the sum of the shards' */
    uint32_t n_external_hashes;
} merger;

static bool check_is_of_batch(const merger *m, const tc_manifest *manifest, const char *folder,
                              tc_shard shard, tc_error *err)
{
    if (shard.count != m->n_shards)
        return tc_fail(err, TC_IN_FILE(folder),
                       "foreign shard: it is %" PRIu32 "/%" PRIu32 ", but %s is one of %" PRIu32,
                       shard.index, shard.count, m->first_folder, m->n_shards);
    return tc_agreement_check_shard(&m->first, m->first_folder, manifest, folder, err);
}

/* A shard without a case that uses its nonce may have any. */
static bool check_nonce(merger *m, const tc_manifest *manifest, const char *folder, tc_error *err)
{
    uint32_t nonce;
    if (!tc_nonce_recall(manifest, &nonce) ||
        tc_manifest_get(manifest, TC_MANIFEST_KEY_NONCE_UNUSED))
        return true;
    if (!m->nonce_folder) {
        m->nonce_folder = folder;
        m->nonce = nonce;
    }
    return nonce == m->nonce || tc_fail(err, TC_IN_FILE(folder),
                                        "foreign shard: its nonce is " TC_NONCE_FORMAT
                                        ", but that of %s is " TC_NONCE_FORMAT
                                        "; run it again with " TC_NONCE_OPTION " " TC_NONCE_FORMAT,
                                        nonce, m->nonce_folder, m->nonce, m->nonce);
}

static bool take_as_first(merger *m, const char *folder, tc_shard shard, tc_error *err)
{
    m->shards = TC_NEW(&m->arena, shard_state, shard.count);
    if (!m->shards)
        return tc_fail_memory(err);
    if (!tc_manifest_read(&m->first, folder, &m->arena, err))
        return false;
    if (!tc_manifest_get(&m->first, TC_MANIFEST_KEY_BATCH))
        return tc_fail(err, TC_IN_FILE(folder), "the manifest does not say what batch this is of");
    m->first_folder = folder;
    m->n_shards = shard.count;
    return true;
}

static bool enrol(merger *m, const tc_run *run, const char *folder, tc_error *err)
{
    const tc_manifest *manifest = tc_run_manifest(run);
    const char *text = tc_manifest_get(manifest, TC_MANIFEST_KEY_SHARD);
    tc_shard shard;
    if (!text || !tc_shard_parse(text, &shard))
        return tc_fail(err, TC_IN_FILE(folder), "foreign run: it was not made with --shard");
    if (m->first_folder ? !check_is_of_batch(m, manifest, folder, shard, err)
                        : !take_as_first(m, folder, shard, err))
        return false;
    shard_state *state = &m->shards[shard.index - 1];
    if (state->folder)
        return tc_fail(err, TC_IN_FILE(folder), "shard %s is repeated: %s is that shard too", text,
                       state->folder);
    if (!check_nonce(m, manifest, folder, err))
        return false;
    *state = (shard_state){folder, tc_run_is_finished(run)};
    m->n_stored += tc_run_count(run);
    uint64_t external_hash;
    m->n_external_hashes += tc_external_recall(manifest, &external_hash);
    m->external_hash += external_hash;
    const char *started = tc_manifest_get(manifest, TC_MANIFEST_KEY_STARTED);
    if (started && (!m->started || strcmp(started, m->started) < 0))
        m->started = tc_arena_string(&m->arena, started, strlen(started));
    return !m->arena.failed || tc_fail_memory(err);
}

/* A task that never started leaves no run: that is a missing shard, not a mistake. */
static bool examine(merger *m, const char *folder, tc_error *err)
{
    tc_folder_use use;
    if (!tc_folder_inspect(folder, &use, err))
        return false;
    if (use == TC_FOLDER_FREE) {
        if (m->listener->shard_is_absent)
            m->listener->shard_is_absent(m->listener->context, folder);
        return true;
    }
    tc_run *run = tc_run_open(folder, err);
    if (!run)
        return false;
    bool ok = enrol(m, run, folder, err);
    tc_run_close(run);
    return ok;
}

static void report(merger *m, const tc_error *error)
{
    tc_listener_fail(m->listener, error, &m->status);
}

static void report_gaps(merger *m)
{
    for (uint32_t i = 0; i < m->n_shards; i++) {
        const shard_state *shard = &m->shards[i];
        if (shard->is_finished)
            continue;
        tc_error gap;
        tc_error_set(&gap, TC_IN_FILE(shard->folder), "shard %" PRIu32 "/%" PRIu32 " is %s", i + 1,
                     m->n_shards, shard->folder ? "unfinished" : "missing");
        gap.is_system = true;
        report(m, &gap);
    }
}

/* Only an unfinished merge to which nothing was added holds nothing that the shards do not. */
static bool clear_earlier_merge(const merger *m, const char *out, tc_error *err)
{
    tc_run *run = tc_run_open(out, err);
    if (!run)
        return false;
    const tc_manifest *manifest = tc_run_manifest(run);
    const char *merged = tc_manifest_get(manifest, TC_MANIFEST_KEY_MERGED);
    const char *batch = tc_manifest_get(manifest, TC_MANIFEST_KEY_BATCH);
    bool is_disposable = merged && batch && !tc_run_is_finished(run) &&
                         strcmp(batch, tc_manifest_get(&m->first, TC_MANIFEST_KEY_BATCH)) == 0 &&
                         tc_run_count(run) <= strtoull(merged, NULL, 10);
    tc_run_close(run);
    if (!is_disposable)
        return tc_fail(err, TC_IN_FILE(out), "the folder already holds a run; name a new one");
    return tc_folder_empty(out, err);
}

static uint64_t batch_size(const merger *m)
{
    return strtoull(tc_manifest_get(&m->first, TC_MANIFEST_KEY_BATCH), NULL, 10);
}

static bool is_of_one_shard(const char *key)
{
    static const char *const keys[] = {TC_MANIFEST_KEY_SHARD,   TC_MANIFEST_KEY_NONCE_UNUSED,
                                       TC_MANIFEST_KEY_COMMAND, TC_MANIFEST_KEY_BASELINE,
                                       TC_MANIFEST_KEY_REPORT,  TC_MANIFEST_KEY_EXTERNAL_HASH};
    for (size_t i = 0; i < TC_COUNT(keys); i++)
        if (strcmp(key, keys[i]) == 0)
            return true;
    return false;
}

static bool write_manifest(merger *m, const char *out, tc_error *err)
{
    tc_arena *arena = &m->arena;
    tc_manifest manifest = {0};
    tc_manifest_add(&manifest, arena, TC_MANIFEST_KEY_COMMAND, "%s", m->options->command);
    for (size_t i = 0; i < m->first.n_lines; i++) {
        const tc_manifest_line *line = &m->first.lines[i];
        if (strcmp(line->key, TC_MANIFEST_KEY_SELECTED) == 0)
            tc_manifest_add(&manifest, arena, line->key, "%" PRIu64, batch_size(m));
        else if (strcmp(line->key, TC_MANIFEST_KEY_NONCE) == 0 && m->nonce_folder)
            tc_manifest_add(&manifest, arena, line->key, TC_NONCE_FORMAT, m->nonce);
        else if (strcmp(line->key, TC_MANIFEST_KEY_STARTED) == 0)
            tc_manifest_add(&manifest, arena, line->key, "%s", m->started);
        else if (!is_of_one_shard(line->key))
            tc_manifest_add(&manifest, arena, line->key, "%s", line->value);
    }
    if (m->n_external_hashes == m->n_shards)
        tc_manifest_add(&manifest, arena, TC_MANIFEST_KEY_EXTERNAL_HASH, TC_EXTERNAL_HASH_FORMAT,
                        m->external_hash);
    tc_manifest_add(&manifest, arena, TC_MANIFEST_KEY_MERGED, "%" PRIu64, m->n_stored);
    return arena->failed ? tc_fail_memory(err) : tc_manifest_write(&manifest, out, err);
}

static bool copy_shards(const merger *m, const char *out, tc_error *err)
{
    tc_trace_writer *writer = tc_trace_writer_open(out, 0, err);
    bool ok = writer != NULL;
    for (uint32_t i = 0; ok && i < m->n_shards; i++) {
        if (!m->shards[i].folder)
            continue;
        tc_run *run = tc_run_open(m->shards[i].folder, err);
        ok = run && tc_trace_writer_copy_run(writer, run, err);
        if (run)
            tc_run_close(run);
    }
    tc_trace_writer_close(writer);
    return ok;
}

/* All shards have the same map, but one that was killed as it started may lack its file. */
static bool copy_coverage_map(const merger *m, const char *out, tc_error *err)
{
    if (!tc_manifest_get(&m->first, TC_MANIFEST_KEY_COVERAGE))
        return true;
    bool ok = false;
    for (uint32_t i = 0; !ok && i < m->n_shards; i++) {
        tc_text map = {0};
        ok = m->shards[i].folder &&
             tc_coverage_read_map(m->shards[i].folder, &m->first, &map, err) &&
             tc_coverage_write_map(out, &map, err);
        tc_text_free(&map);
    }
    return ok;
}

static bool write_run(merger *m, const char *out, bool is_whole, tc_error *err)
{
    tc_folder_use use;
    int lock = tc_folder_lock(out, &use, err);
    if (lock < 0)
        return false;
    bool ok = (use == TC_FOLDER_FREE || clear_earlier_merge(m, out, err)) &&
              write_manifest(m, out, err) && copy_coverage_map(m, out, err) &&
              copy_shards(m, out, err) && (!is_whole || tc_trace_finish(out, batch_size(m), err));
    close(lock);
    return ok;
}

/* Returns whether the run was written. */
static bool merge(merger *m)
{
    tc_error err;
    for (size_t i = 0; i < m->options->n_shards; i++)
        if (!examine(m, m->options->shards[i], &err))
            report(m, &err);
    if (m->status != TC_BATCH_DONE)
        return false;
    if (!m->first_folder) {
        tc_error_set(&err, TC_NOWHERE, "every shard is missing, so there is nothing to merge");
        report(m, &err);
        return false;
    }
    report_gaps(m);
    if (write_run(m, m->options->out, m->status == TC_BATCH_DONE, &err))
        return true;
    /* With nothing written there is no unfinished run, so this error alone gives the status. */
    m->status = TC_BATCH_DONE;
    report(m, &err);
    return false;
}

tc_batch_status tc_merge(const tc_merge_options *options, const tc_batch_listener *listener,
                         bool *is_written)
{
    merger m = {.options = options, .listener = listener};
    *is_written = merge(&m);
    tc_arena_free(&m.arena);
    return m.status;
}
