/* Rebuilds a command line from a run's manifest, with only the options that affect the one case. */
#include "tools/wording/rerun.h"

#include "engine/batch/nonce.h"
#include "engine/codelet/nonce.h"
#include "engine/support/escape.h"
#include "engine/trace/inspect.h"

#include <stdlib.h>
#include <string.h>

static void put_word(tc_text *out, const char *before, const char *word)
{
    tc_text_puts(out, before);
    tc_escape_shell(out, word);
}

/* A path that starts with a dash would be taken for an option. */
static void put_path(tc_text *out, const char *before, const char *path)
{
    tc_text_puts(out, before);
    put_word(out, path[0] == '-' ? "./" : "", path);
}

static void put_each(tc_text *out, const tc_manifest *manifest, const char *key, const char *before)
{
    const bool are_paths =
        strcmp(key, TC_MANIFEST_KEY_SPEC) == 0 || strcmp(key, TC_MANIFEST_KEY_EXTERNAL) == 0;
    for (size_t i = 0; i < manifest->n_lines; i++)
        if (strcmp(manifest->lines[i].key, key) == 0)
            (are_paths ? put_path : put_word)(out, before, manifest->lines[i].value);
}

static const char *spec_of(const tc_manifest *manifest, const char *id)
{
    const size_t length = strcspn(id, "/");
    for (size_t i = 0; i < manifest->n_lines; i++) {
        const tc_manifest_line *it = &manifest->lines[i];
        if (strcmp(it->key, TC_MANIFEST_KEY_SUITE) == 0 && strncmp(it->value, id, length) == 0 &&
            it->value[length] == ' ')
            return it->value + length + 1;
    }
    return NULL;
}

static void put_selection(tc_text *out, const tc_manifest *manifest, const char *id)
{
    /* A --set key may be known only to another of the run's specs. */
    const char *spec =
        tc_manifest_get(manifest, TC_MANIFEST_KEY_SET) ? NULL : spec_of(manifest, id);
    if (tc_manifest_get(manifest, TC_MANIFEST_KEY_TRY))
        put_each(out, manifest, TC_MANIFEST_KEY_TRY, " ");
    else if (spec)
        put_path(out, " ", spec);
    else
        put_each(out, manifest, TC_MANIFEST_KEY_SPEC, " ");
    put_word(out, id[0] == '-' ? " -k=" : " -k ", id);
    if (tc_manifest_get(manifest, TC_MANIFEST_KEY_NIGHTLY) ||
        tc_manifest_get(manifest, TC_MANIFEST_KEY_FAILED_IN))
        tc_text_puts(out, " --nightly");
}

/* Those that `regen` takes too. */
static void put_shared_settings(tc_text *out, const tc_manifest *manifest)
{
    if (tc_manifest_get(manifest, TC_MANIFEST_KEY_STRICT))
        tc_text_puts(out, " --strict");
    const char *golden = tc_manifest_get(manifest, TC_MANIFEST_KEY_GOLDEN);
    if (golden && strcmp(golden, TC_GOLDEN_DIR) != 0)
        put_path(out, " --golden ", golden);
    const char *timeout = tc_manifest_get(manifest, TC_MANIFEST_KEY_TIMEOUT);
    if (timeout && strtod(timeout, NULL) != TC_DEFAULT_TIMEOUT_SECONDS)
        tc_text_printf(out, " --timeout %g", strtod(timeout, NULL));
}

void tc_rerun_settings(tc_text *out, const tc_manifest *manifest)
{
    put_shared_settings(out, manifest);
    put_each(out, manifest, TC_MANIFEST_KEY_SET, " --set ");
    put_each(out, manifest, TC_MANIFEST_KEY_EXTERNAL, " --results ");
    const char *golden_off = tc_manifest_get(manifest, TC_MANIFEST_KEY_GOLDEN_OFF);
    if (golden_off && !tc_manifest_get(manifest, TC_MANIFEST_KEY_TRY) &&
        strncmp(golden_off, "--set", strlen("--set")) != 0)
        tc_text_puts(out, " " TC_NO_GOLDEN_REASON);
}

void tc_rerun_command(tc_text *out, const char *program, const tc_manifest *manifest,
                      const tc_record *record)
{
    const char *nonce = tc_record_find_param(record, TC_NONCE_KEY);
    put_word(out, "", program);
    tc_text_puts(out, tc_manifest_get(manifest, TC_MANIFEST_KEY_TRY) ? " try" : " run");
    put_selection(out, manifest, record->id);
    if (nonce && strcmp(nonce, TC_NONCE_RANDOM) == 0)
        put_each(out, manifest, TC_MANIFEST_KEY_NONCE, " " TC_NONCE_OPTION " ");
    tc_rerun_settings(out, manifest);
}

const char *tc_rerun_commit(const tc_manifest *manifest)
{
    static const char *const obstacles[] = {TC_MANIFEST_KEY_UNCOMMITTED, TC_MANIFEST_KEY_TRY,
                                            TC_MANIFEST_KEY_EXTERNAL};
    for (size_t i = 0; i < TC_COUNT(obstacles); i++)
        if (tc_manifest_get(manifest, obstacles[i]))
            return NULL;
    return tc_manifest_get(manifest, TC_MANIFEST_KEY_REVISION);
}

void tc_rerun_add_revision(tc_text *out, const tc_manifest *manifest)
{
    char commit[13];
    snprintf(commit, sizeof commit, "%s", tc_rerun_commit(manifest));
    put_word(out, " --revision ", commit);
}

void tc_rerun_add_path(tc_text *out, const char *path)
{
    put_path(out, " ", path);
}

void tc_rerun_regen_command(tc_text *out, const char *program, const tc_manifest *manifest,
                            const char *id)
{
    put_word(out, "", program);
    tc_text_puts(out, " regen");
    put_selection(out, manifest, id);
    put_shared_settings(out, manifest);
}

void tc_rerun_show_command(tc_text *out, const char *program, const char *folder, const char *id,
                           const char *option, const char *value)
{
    put_word(out, "", program);
    put_path(out, " show ", folder);
    if (id[0] != '-')
        put_word(out, " ", id);
    put_word(out, " ", option);
    if (value)
        put_word(out, " ", value);
    if (id[0] == '-')
        put_word(out, " -- ", id);
}

void tc_rerun_shrink_command(tc_text *out, const char *program, const char *folder, const char *id)
{
    put_word(out, "", program);
    put_path(out, " shrink ", folder);
    put_word(out, id[0] == '-' ? " -- " : " ", id);
}

void tc_rerun_notes_command(tc_text *out, const char *program, const char *folder)
{
    put_word(out, "", program);
    put_path(out, " show ", folder);
    tc_text_puts(out, " --notes");
}
