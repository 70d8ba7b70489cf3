/* Compares two manifests key by key, and names what differs in words that a user can act on. */
#include "engine/batch/agreement.h"

#include "engine/batch/external.h"
#include "engine/batch/provenance.h"

#include <stdlib.h>

enum { CHANGES_NAMED_PER_KEY = 10 };

/* The lines on which a run's cases and verdicts rest. Other options bring other files, compilers
 * and cases with them, so those are compared only when the options agree. */
static const struct {
    const char *key, *what;
    enum { VALUES, HASH_ONLY, HASHED_NAMES } form;
    bool follows_options;
} binding_keys[] = {
    {TC_MANIFEST_KEY_GOLDEN_OFF, "what turns the golden judge off", VALUES, false},
    {TC_MANIFEST_KEY_SET, "the selection (--set)", VALUES, false},
    {TC_MANIFEST_KEY_PATTERN, "the selection (-k)", VALUES, false},
    {TC_MANIFEST_KEY_NIGHTLY, "the selection (--nightly)", VALUES, false},
    {TC_MANIFEST_KEY_STRICT, "--strict", VALUES, false},
    {TC_MANIFEST_KEY_TRACE_LEVEL, "--trace-level", VALUES, false},
    {TC_MANIFEST_KEY_EXTERNAL, "--results", VALUES, false},
    {TC_MANIFEST_KEY_TOOL_HASH, "the tool (tilecheck's executable)", HASH_ONLY, true},
    {TC_MANIFEST_KEY_COMPILER, "the compiler", VALUES, true},
    {TC_MANIFEST_KEY_PYTHON, "Python", VALUES, true},
    {TC_MANIFEST_KEY_FILE, "the specs' file", HASHED_NAMES, true},
    {TC_MANIFEST_KEY_GOLDEN_FILE, "the golden file", HASHED_NAMES, true},
    {TC_MANIFEST_KEY_COVERAGE, "--coverage, or the code that it counts,", HASH_ONLY, true},
    {TC_MANIFEST_KEY_BATCH, "the selection of cases", HASH_ONLY, true},
};

typedef struct {
    const char **items;
    size_t n_items;
} value_list;

static const char *name_of(const char *hashed_name)
{
    const char *space = strchr(hashed_name, ' ');
    return space ? space + 1 : hashed_name;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(name_of(*(const char *const *)a), name_of(*(const char *const *)b));
}

static void compare_files(const char *what, value_list then, value_list now, tc_text *changes)
{
    qsort(then.items, then.n_items, sizeof *then.items, compare_names);
    qsort(now.items, now.n_items, sizeof *now.items, compare_names);
    size_t n_changes = 0;
    for (size_t i = 0, j = 0; i < then.n_items || j < now.n_items;) {
        int order = i == then.n_items  ? 1
                    : j == now.n_items ? -1
                                       : compare_names(&then.items[i], &now.items[j]);
        const char *file = order < 0 ? then.items[i] : now.items[j];
        const char *change = order < 0 ? "is not used" : order > 0 ? "is new" : "has changed";
        if ((order || strcmp(then.items[i], file) != 0) && ++n_changes <= CHANGES_NAMED_PER_KEY)
            tc_text_printf(changes, "  %s %s %s\n", what, name_of(file), change);
        i += order <= 0;
        j += order >= 0;
    }
    if (n_changes > CHANGES_NAMED_PER_KEY)
        tc_text_printf(changes, "  and %zu more\n", n_changes - CHANGES_NAMED_PER_KEY);
}

static bool are_equal(value_list a, value_list b)
{
    for (size_t i = 0; i < a.n_items && i < b.n_items; i++)
        if (strcmp(a.items[i], b.items[i]) != 0)
            return false;
    return a.n_items == b.n_items;
}

static void put_values(tc_text *out, const char *before, value_list values)
{
    tc_text_printf(out, "%s%s", before, values.n_items ? "" : " none");
    for (size_t i = 0; i < values.n_items; i++)
        tc_text_printf(out, " '%s'", values.items[i]);
}

/* Appends an indented line for each way in which `now` would give other cases or verdicts than
 * `then`. The shard is left to the caller. */
static void list_changes(const tc_manifest *then, const tc_manifest *now, tc_arena *arena,
                         tc_text *changes)
{
    bool options_differ = false;
    for (size_t i = 0; i < TC_COUNT(binding_keys); i++) {
        if (options_differ && binding_keys[i].follows_options)
            return;
        value_list old, new;
        old.items = tc_provenance_values(then, binding_keys[i].key, arena, &old.n_items);
        new.items = tc_provenance_values(now, binding_keys[i].key, arena, &new.n_items);
        if (!old.items || !new.items || are_equal(old, new))
            continue;
        options_differ = !binding_keys[i].follows_options;
        if (binding_keys[i].form == HASHED_NAMES) {
            compare_files(binding_keys[i].what, old, new, changes);
            continue;
        }
        tc_text_printf(changes, "  %s differs", binding_keys[i].what);
        if (binding_keys[i].form == VALUES) {
            put_values(changes, ": it was", old);
            put_values(changes, " and is", new);
        }
        tc_text_puts(changes, "\n");
    }
}

static bool is_regen(const tc_manifest *manifest)
{
    const char *golden_off = tc_manifest_get(manifest, TC_MANIFEST_KEY_GOLDEN_OFF);
    return golden_off && strcmp(golden_off, TC_REGEN_REASON) == 0;
}

bool tc_agreement_check_command(const tc_manifest *then, const tc_manifest *now, const char *folder,
                                tc_error *err)
{
    return is_regen(then) == is_regen(now) ||
           tc_fail(err, TC_IN_FILE(folder), "cannot resume; go on with `%s`, which began this run",
                   is_regen(then) ? "regen" : "run");
}

static void list_shard_change(const tc_manifest *then, const tc_manifest *now, tc_text *changes)
{
    const char *old = tc_manifest_get(then, TC_MANIFEST_KEY_SHARD);
    const char *new = tc_manifest_get(now, TC_MANIFEST_KEY_SHARD);
    if (strcmp(old ? old : "", new ? new : "") != 0)
        tc_text_printf(changes, "  the selection (--shard) differs: it was %s and is %s\n",
                       old ? old : "none", new ? new : "none");
}

/* Each shard has buffers of its own, so this too is only for resuming. */
static void list_buffer_change(const tc_manifest *then, const tc_manifest *now, tc_text *changes)
{
    uint64_t old, new;
    if (!tc_external_recall(now, &new))
        return;
    const char *folder = tc_manifest_get(now, TC_MANIFEST_KEY_EXTERNAL);
    if (!tc_external_recall(then, &old))
        tc_text_printf(changes,
                       "  the run lacks a shard, so it cannot tell whether the buffers in %s have "
                       "changed; run that shard, and merge again\n",
                       folder);
    else if (old != new)
        tc_text_printf(changes, "  the buffers in %s (--results) have changed\n", folder);
}

/* Fails with the heading and the changes, if there are any. */
static bool check_no_changes(const tc_text *changes, const tc_arena *scratch, const char *folder,
                             const char *heading, tc_error *err)
{
    if (scratch->failed || changes->failed)
        return tc_fail_memory(err);
    return !changes->length || tc_fail(err, TC_IN_FILE(folder), "%s\n%.*s", heading,
                                       (int)changes->length - 1, changes->bytes);
}

bool tc_agreement_check_resume(const tc_manifest *now, const char *folder, tc_error *err)
{
    tc_arena scratch = {0};
    tc_text changes = {0};
    tc_manifest then;
    bool ok = tc_manifest_read(&then, folder, &scratch, err) &&
              tc_agreement_check_command(&then, now, folder, err);
    if (ok) {
        list_changes(&then, now, &scratch, &changes);
        list_shard_change(&then, now, &changes);
        if (!changes.length)
            list_buffer_change(&then, now, &changes);
        ok = check_no_changes(&changes, &scratch, folder,
                              "cannot resume; undo these changes, or start a new run:", err);
    }
    tc_text_free(&changes);
    tc_arena_free(&scratch);
    return ok;
}

bool tc_agreement_check_shard(const tc_manifest *first, const char *first_folder,
                              const tc_manifest *other, const char *other_folder, tc_error *err)
{
    tc_arena scratch = {0};
    tc_text changes = {0};
    list_changes(first, other, &scratch, &changes);
    const char *heading =
        tc_arena_printf(&scratch, "foreign shard: compared with %s,", first_folder);
    const bool ok = check_no_changes(&changes, &scratch, other_folder, heading, err);
    tc_text_free(&changes);
    tc_arena_free(&scratch);
    return ok;
}

uint64_t tc_agreement_hash(const tc_manifest *manifest)
{
    uint64_t hash = 0;
    for (const tc_manifest_line *it = manifest->lines; it < manifest->lines + manifest->n_lines;
         it++) {
        bool binds = strcmp(it->key, TC_MANIFEST_KEY_SHARD) == 0 ||
                     strcmp(it->key, TC_MANIFEST_KEY_TIMEOUT) == 0 ||
                     strcmp(it->key, TC_MANIFEST_KEY_TRY) == 0;
        for (size_t i = 0; i < TC_COUNT(binding_keys); i++)
            binds |= strcmp(it->key, binding_keys[i].key) == 0;
        if (binds)
            hash = tc_hash_text(it->value, tc_hash_text(it->key, hash));
    }
    return hash;
}
