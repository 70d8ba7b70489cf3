#include "tools/report/rerun.h"

#include "engine/support/escape.h"
#include "tools/run/facts.h"

#include <stdlib.h>

static void put_word(tc_text *out, const char *before, const char *word)
{
    tc_text_puts(out, before);
    tc_escape_shell(out, word);
}

static void put_each(tc_text *out, const tc_manifest *manifest, const char *key, const char *before)
{
    for (size_t i = 0; i < manifest->n_facts; i++)
        if (strcmp(manifest->facts[i].key, key) == 0)
            put_word(out, before, manifest->facts[i].value);
}

static const char *spec_of(const tc_manifest *manifest, const char *id)
{
    const size_t length = strcspn(id, "/");
    for (size_t i = 0; i < manifest->n_facts; i++) {
        const tc_fact *it = &manifest->facts[i];
        if (strcmp(it->key, TC_FACT_SUITE) == 0 && strncmp(it->value, id, length) == 0 &&
            it->value[length] == ' ')
            return it->value + length + 1;
    }
    return NULL;
}

static void put_selection(tc_text *out, const tc_manifest *manifest, const char *id)
{
    /* A --set key may be known only to another of the run's specs. */
    const char *spec = tc_manifest_get(manifest, TC_FACT_SET) ? NULL : spec_of(manifest, id);
    if (tc_manifest_get(manifest, TC_FACT_TRY))
        put_each(out, manifest, TC_FACT_TRY, " ");
    else if (spec)
        put_word(out, spec[0] == '-' ? " ./" : " ", spec);
    else
        put_each(out, manifest, TC_FACT_SPEC, " ");
    put_word(out, " -k ", id);
    if (tc_manifest_get(manifest, TC_FACT_NIGHTLY) || tc_manifest_get(manifest, TC_FACT_FAILED_IN))
        tc_text_puts(out, " --nightly");
    const char *golden = tc_manifest_get(manifest, TC_FACT_GOLDEN);
    if (golden && strcmp(golden, TC_GOLDEN_DIR) != 0)
        put_word(out, " --golden ", golden);
    const char *timeout = tc_manifest_get(manifest, TC_FACT_TIMEOUT);
    if (timeout && strtod(timeout, NULL) != TC_DEFAULT_TIMEOUT_SECONDS)
        tc_text_printf(out, " --timeout %g", strtod(timeout, NULL));
}

void tc_rerun_command(tc_text *out, const char *program, const tc_manifest *manifest,
                      const char *id)
{
    const bool is_try = tc_manifest_get(manifest, TC_FACT_TRY) != NULL;
    put_word(out, "", program);
    tc_text_puts(out, is_try ? " try" : " run");
    put_selection(out, manifest, id);
    put_each(out, manifest, TC_FACT_SET, " --set ");
    put_each(out, manifest, TC_FACT_EXTERNAL, " --results ");
    const char *golden_off = tc_manifest_get(manifest, TC_FACT_GOLDEN_OFF);
    if (golden_off && !is_try && strncmp(golden_off, "--set", strlen("--set")) != 0)
        tc_text_puts(out, " " TC_NO_GOLDEN_REASON);
}

void tc_rerun_regen_command(tc_text *out, const char *program, const tc_manifest *manifest,
                            const char *id)
{
    put_word(out, "", program);
    tc_text_puts(out, " regen");
    put_selection(out, manifest, id);
}

void tc_rerun_show_command(tc_text *out, const char *program, const char *folder, const char *id)
{
    put_word(out, "", program);
    put_word(out, " show ", folder);
    put_word(out, " ", id);
}
