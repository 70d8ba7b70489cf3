/* Merges the sorted new lines with the old file into a temporary one, which then replaces it. */
#include "engine/golden/update.h"

#include "engine/support/file.h"
#include "engine/support/lock.h"

enum { LOCK_PATIENCE_SECONDS = 600 };

static unsigned compare_hashes(const tc_case_hashes *old, const tc_case_hashes *new)
{
    return (tc_hash_equal(old->inputs, new->inputs) ? 0u : TC_LINE_INPUTS) |
           (tc_hash_equal(old->results, new->results) ? 0u : TC_LINE_RESULTS) |
           (tc_hash_equal(old->guards, new->guards) ? 0u : TC_LINE_GUARDS);
}

/* `out` is NULL in a dry run. */
static bool merge_lines(tc_golden_reader *reader, const tc_golden_update *update, FILE *out,
                        bool *has_changed, tc_error *err)
{
    tc_golden_line old;
    tc_golden_entry new;
    if (!tc_golden_next_entry(reader, &old, err) || !update->next(update->context, &new, err))
        return false;
    while (old.kind == TC_GOLDEN_ENTRY || new.id) {
        const int order = old.kind != TC_GOLDEN_ENTRY ? 1 : !new.id ? -1 : strcmp(old.id, new.id);
        const char *id = order < 0 ? old.id : new.id;
        bool is_kept = true;
        if (order < 0 && !update->is_wanted(update->context, id, &is_kept, err))
            return false;
        const unsigned change = order > 0    ? TC_LINE_ADDED
                                : order == 0 ? compare_hashes(&old.hashes, &new.hashes)
                                : is_kept    ? 0
                                             : TC_LINE_REMOVED;
        if (change && !update->changed(update->context, id, change, err))
            return false;
        *has_changed |= change != 0;
        if (is_kept && out)
            tc_golden_write_entry(out, id, order < 0 ? &old.hashes : &new.hashes);
        if ((order <= 0 && !tc_golden_next_entry(reader, &old, err)) ||
            (order >= 0 && !update->next(update->context, &new, err)))
            return false;
    }
    return true;
}

static bool rewrite(const char *path, const tc_golden_update *update, tc_error *err)
{
    tc_golden_reader reader;
    tc_atomic_file file = {0};
    bool has_changed = false;
    bool ok = tc_golden_open(&reader, path, err) &&
              (update->is_dry_run || tc_atomic_open(&file, path, err));
    if (ok && file.stream)
        tc_golden_write_header(file.stream);
    ok = ok && merge_lines(&reader, update, file.stream, &has_changed, err) &&
         tc_golden_check_unchanged(&reader, err) &&
         (!has_changed || !file.stream || tc_atomic_commit(&file, err));
    tc_atomic_abandon(&file);
    tc_golden_close(&reader);
    return ok;
}

bool tc_golden_apply(const char *path, const tc_golden_update *update, tc_error *err)
{
    if (update->is_dry_run)
        return rewrite(path, update, err);
    tc_text lock_path = {0};
    tc_text_printf(&lock_path, "%s.lock", path);
    if (lock_path.failed)
        return tc_fail_memory(err);
    const int lock = tc_lock_take(lock_path.bytes, LOCK_PATIENCE_SECONDS,
                                  "another regen has held this lock for ten minutes", err);
    if (lock >= 0)
        tc_atomic_sweep(path);
    const bool ok = lock >= 0 && rewrite(path, update, err);
    if (lock >= 0)
        tc_lock_remove(lock, lock_path.bytes);
    tc_text_free(&lock_path);
    return ok;
}
