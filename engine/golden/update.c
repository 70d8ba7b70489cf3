/* Merges the sorted new lines with the old file into a temporary one, which then replaces it. */
#include "engine/golden/update.h"

#include "engine/support/file.h"
#include "engine/support/lock.h"

#include <unistd.h>

#define LOCK_ENDING ".lock"
enum { LOCK_PATIENCE_SECONDS = 600 };

unsigned tc_golden_compare(const tc_case_hashes *old, const tc_case_hashes *new)
{
    return (tc_hash_equal(old->inputs, new->inputs) ? 0u : TC_LINE_INPUTS) |
           (tc_hash_equal(old->results, new->results) ? 0u : TC_LINE_RESULTS) |
           (tc_hash_equal(old->guards, new->guards) ? 0u : TC_LINE_GUARDS);
}

/* A later regen may have had inputs that this one cannot know of, such as a header that hides
 * another, or a newer compiler. */
static bool check_is_not_newer(const tc_golden_reader *reader, tc_golden_lookup *at_start,
                               const tc_golden_line *line, tc_error *err)
{
    if (!at_start || !at_start->reader.path ||
        at_start->reader.opened.st_ino == reader->opened.st_ino)
        return true;
    tc_case_hashes then;
    bool is_found;
    if (!tc_golden_find(at_start, line->id, &then, &is_found, err))
        return false;
    return (is_found && !tc_golden_compare(&then, &line->hashes)) ||
           tc_fail(err, (tc_loc){reader->path, reader->line, 1},
                   "the line for %.500s was written after this regen started, and disagrees with "
                   "it, so the file is left as it is; run `tilecheck regen` again",
                   line->id);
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
        if (order <= 0 && update->meeting)
            update->meeting(update->context, &old.hashes);
        if (order < 0 && !update->is_wanted(update->context, id, &is_kept, err))
            return false;
        const unsigned change = order > 0    ? TC_LINE_ADDED
                                : order == 0 ? tc_golden_compare(&old.hashes, &new.hashes)
                                : is_kept    ? 0
                                             : TC_LINE_REMOVED;
        if (change && order <= 0 && !check_is_not_newer(reader, update->at_start, &old, err))
            return false;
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

int tc_golden_lock(const char *lock_path, tc_error *err)
{
    return tc_lock_take(lock_path, LOCK_PATIENCE_SECONDS,
                        "another regen has held this lock for ten minutes", err);
}

bool tc_golden_apply(const char *path, const tc_golden_update *update, tc_error *err)
{
    if (update->is_dry_run)
        return rewrite(path, update, err);
    /* Workspaces that share the file through links must share its lock too. */
    char target[PATH_MAX], lock_path[PATH_MAX + sizeof LOCK_ENDING];
    if (!tc_file_follow_links(path, target, err))
        return false;
    snprintf(lock_path, sizeof lock_path, "%s" LOCK_ENDING, target);
    /* A killed writer leaves its lock's file too. Only then is the whole folder worth reading. */
    const bool may_have_litter = access(lock_path, F_OK) == 0;
    const int lock = tc_golden_lock(lock_path, err);
    if (lock < 0)
        return false;
    if (may_have_litter)
        tc_atomic_sweep(target);
    const bool ok = rewrite(path, update, err);
    tc_lock_remove(lock, lock_path);
    return ok;
}
