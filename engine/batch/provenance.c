/* Writes the lines of a manifest that say how a run was made, and reads them back as options. */
#include "engine/batch/provenance.h"

#include "engine/batch/nonce.h"
#include "engine/batch/path.h"
#include "engine/compile/loader.h"
#include "engine/numeric/simd.h"
#include "engine/support/file.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

#ifdef __clang__
#define BUILT_BY __VERSION__
#else
#define BUILT_BY "gcc " __VERSION__
#endif

static bool add_tool(tc_manifest *manifest, const tc_loader *loader, tc_arena *arena, tc_error *err)
{
    tc_hash executable = {0};
    const bool ok = tc_file_hash("/proc/self/exe", &executable, err);
    char digits[TC_HASH_DIGITS + 1];
    tc_hash_format(executable, digits);
    tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_TOOL, "%s", TC_VERSION);
    tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_TOOL_HASH, "%s", digits);
    tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_COMPILER, "%s", BUILT_BY);
    if (*tc_loader_compilers(loader))
        tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_COMPILER, "%s",
                        tc_loader_compilers(loader));
    const char *preprocessor = tc_loader_preprocessor(loader);
    if (preprocessor && !strstr(tc_loader_compilers(loader), preprocessor))
        tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_COMPILER, "%s", preprocessor);
    tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_SIMD, "%s", tc_simd_name());
    return ok;
}

static void add_command_and_time(tc_manifest *manifest, const char *command, tc_arena *arena)
{
    tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_COMMAND, "%s", command);
    char started[32];
    struct tm utc;
    time_t now = time(NULL);
    strftime(started, sizeof started, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &utc));
    tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_STARTED, "%s", started);
}

void tc_provenance_ask_git(tc_process *git)
{
    static const char *const words[] = {
        "git",      "--no-optional-locks", "status", "--porcelain=v2",
        "--branch", "--no-ahead-behind",   "-uno",   NULL};
    tc_error ignored;
    if (!tc_process_start(words, git, &ignored))
        *git = (tc_process){0};
}

/* False unless git ran and succeeded. */
static bool hear_git(tc_process *git, tc_text *output)
{
    tc_error ignored;
    int status = 1;
    const bool has_run = git->id && tc_process_finish(*git, output, &status, &ignored);
    *git = (tc_process){0};
    return has_run && status == 0;
}

void tc_provenance_dismiss_git(tc_process *git)
{
    tc_text output = {0};
    hear_git(git, &output);
    tc_text_free(&output);
}

/* Without git, or outside a repository, a run has no revision. */
static void add_revision(tc_manifest *manifest, tc_process *git, tc_arena *arena)
{
    static const char head[] = "# branch.oid ";
    tc_text output = {0};
    const char *line = hear_git(git, &output) ? strstr(tc_text_string(&output), head) : NULL;
    const char *commit = line ? line + strlen(head) : "";
    if (isxdigit((unsigned char)*commit)) {
        tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_REVISION, "%.*s",
                        (int)strcspn(commit, "\n"), commit);
        if (strstr(commit, "\n1 ") || strstr(commit, "\n2 ") || strstr(commit, "\nu "))
            tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_UNCOMMITTED, "yes");
    }
    tc_text_free(&output);
}

void tc_provenance_record_start(tc_manifest *manifest, const char *command, tc_arena *arena)
{
    tc_process git;
    tc_provenance_ask_git(&git);
    add_command_and_time(manifest, command, arena);
    add_revision(manifest, &git, arena);
}

static void add_each(tc_manifest *manifest, tc_arena *arena, const char *key,
                     const char *const *values, size_t n_values)
{
    for (size_t i = 0; i < n_values; i++)
        tc_manifest_add(manifest, arena, key, "%s", values[i]);
}

static void add_options(tc_manifest *manifest, const tc_batch_options *options,
                        const char *golden_off, tc_arena *arena)
{
    const tc_spec_options *specs = &options->specs;
    const tc_filter *filter = &options->filter;
    if (specs->try_words)
        add_each(manifest, arena, TC_MANIFEST_KEY_TRY, specs->try_words, specs->n_try_words);
    else
        for (size_t i = 0; i < specs->n_paths; i++)
            tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_SPEC, "%s",
                            tc_path_recorded(specs->paths[i], arena));
    add_each(manifest, arena, TC_MANIFEST_KEY_SET, specs->sets, specs->n_sets);
    add_each(manifest, arena, TC_MANIFEST_KEY_PATTERN, filter->patterns, filter->n_patterns);
    if (filter->failed_in)
        tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_FAILED_IN, "%s",
                        tc_path_recorded(filter->failed_in, arena));
    if (filter->shard.count)
        tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_SHARD, "%" PRIu32 "/%" PRIu32,
                        filter->shard.index, filter->shard.count);
    if (filter->has_nightly)
        tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_NIGHTLY, "yes");
    if (options->is_strict)
        tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_STRICT, "yes");
    if (golden_off)
        tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_GOLDEN_OFF, "%s", golden_off);
    if (!golden_off || options->purpose == TC_PURPOSE_REGEN)
        tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_GOLDEN, "%s",
                        tc_path_recorded(options->golden_dir, arena));
    if (options->results)
        tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_EXTERNAL, "%s",
                        tc_path_recorded(options->results, arena));
    if (options->label)
        tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_LABEL, "%s", options->label);
    tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_TIMEOUT, "%.3f",
                    TC_MAX(options->timeout_seconds, 0.001));
    tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_TRACE_LEVEL, "%s",
                    options->judge.keeps_whole_tensors ? TC_TRACE_LEVEL_FULL
                                                       : TC_TRACE_LEVEL_NORMAL);
    for (size_t i = 0; i < options->own_lines.n_lines; i++)
        tc_manifest_add(manifest, arena, options->own_lines.lines[i].key, "%s",
                        options->own_lines.lines[i].value);
}

void tc_provenance_record_options(tc_manifest *manifest, const tc_batch_options *options,
                                  tc_arena *arena)
{
    add_options(manifest, options, tc_batch_why_golden_is_off(options), arena);
    if (options->has_nonce)
        tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_NONCE, TC_NONCE_FORMAT, options->nonce);
}

/* A checkout has links to the user's own untracked files. */
static const char *name_file(const char *path, const tc_checkout *checkout, tc_arena *arena)
{
    char real[PATH_MAX];
    const bool is_users = checkout && realpath(path, real) &&
                          strncmp(real, checkout->root, strlen(checkout->root)) != 0;
    return tc_path_relative(path, is_users ? checkout->real_folder : ".", arena);
}

static void add_sources(tc_manifest *manifest, const tc_specs *specs, const tc_checkout *checkout,
                        tc_arena *arena)
{
    size_t n_suites, n_files;
    const tc_suite *suites = tc_specs_suites(specs, &n_suites);
    for (size_t i = 0; i < n_suites; i++)
        if (suites[i].path)
            tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_SUITE, "%s %s", suites[i].name,
                            tc_path_recorded(suites[i].path, arena));
    const tc_loaded_file *const *files = tc_loader_files(tc_specs_loader(specs), &n_files);
    for (size_t i = 0; i < n_files; i++) {
        char digits[TC_HASH_DIGITS + 1];
        tc_hash_format(files[i]->hash, digits);
        tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_FILE, "%s %s", digits,
                        name_file(files[i]->path, checkout, arena));
    }
}

static void add_selection(tc_manifest *manifest, const tc_selection *selection, tc_arena *arena)
{
    char digits[TC_HASH_DIGITS + 1];
    tc_hash_format(selection->hash, digits);
    tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_BATCH, "%" PRIu64 " %s", selection->n_cases,
                    digits);
    tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_SELECTED, "%zu",
                    tc_ordinals_count(&selection->cases));
    tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_UNDEFINED, "%" PRIu64, selection->n_undefined);
    if (selection->n_without_kernel)
        tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_NO_KERNEL, "%" PRIu64,
                        selection->n_without_kernel);
    tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_NIGHTLY_LEFT, "%" PRIu64,
                    selection->n_nightly_left);
}

bool tc_provenance_record(tc_manifest *manifest, const tc_batch_options *options,
                          const char *golden_off, const tc_specs *specs,
                          const tc_selection *selection, tc_process *git, tc_arena *arena,
                          tc_error *err)
{
    add_command_and_time(manifest, options->command, arena);
    if (options->checkout) {
        tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_REVISION, "%s", options->checkout->commit);
        tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_CHECKED_OUT, "yes");
    } else {
        add_revision(manifest, git, arena);
    }
    if (!add_tool(manifest, tc_specs_loader(specs), arena, err))
        return false;
    add_options(manifest, options, golden_off, arena);
    add_selection(manifest, selection, arena);
    add_sources(manifest, specs, options->checkout, arena);
    return !arena->failed || tc_fail_memory(err);
}

const char **tc_provenance_values(const tc_manifest *manifest, const char *key, tc_arena *arena,
                                  size_t *n_values)
{
    const char **values = TC_NEW(arena, const char *, manifest->n_lines);
    *n_values = 0;
    for (size_t i = 0; values && i < manifest->n_lines; i++)
        if (strcmp(manifest->lines[i].key, key) == 0)
            values[(*n_values)++] = manifest->lines[i].value;
    return values;
}

void tc_provenance_recall_specs(const tc_manifest *manifest, tc_arena *arena,
                                tc_spec_options *specs)
{
    specs->paths = tc_provenance_values(manifest, TC_MANIFEST_KEY_SPEC, arena, &specs->n_paths);
    specs->sets = tc_provenance_values(manifest, TC_MANIFEST_KEY_SET, arena, &specs->n_sets);
    specs->try_words =
        tc_provenance_values(manifest, TC_MANIFEST_KEY_TRY, arena, &specs->n_try_words);
    if (!specs->n_try_words)
        specs->try_words = NULL;
}

bool tc_provenance_recall(const tc_manifest *manifest, tc_arena *arena, tc_batch_options *options,
                          tc_error *err)
{
    tc_filter *filter = &options->filter;
    tc_provenance_recall_specs(manifest, arena, &options->specs);
    filter->patterns =
        tc_provenance_values(manifest, TC_MANIFEST_KEY_PATTERN, arena, &filter->n_patterns);
    if (arena->failed)
        return tc_fail_memory(err);
    filter->failed_in = tc_manifest_get(manifest, TC_MANIFEST_KEY_FAILED_IN);
    filter->has_nightly = tc_manifest_get(manifest, TC_MANIFEST_KEY_NIGHTLY) != NULL;
    options->is_strict = tc_manifest_get(manifest, TC_MANIFEST_KEY_STRICT) != NULL;

    const char *golden_dir = tc_manifest_get(manifest, TC_MANIFEST_KEY_GOLDEN);
    const char *golden_off = tc_manifest_get(manifest, TC_MANIFEST_KEY_GOLDEN_OFF);
    if (golden_dir)
        options->golden_dir = golden_dir;
    options->ignores_golden = golden_off && strcmp(golden_off, TC_NO_GOLDEN_REASON) == 0;
    options->specs.is_covering = tc_manifest_get(manifest, TC_MANIFEST_KEY_COVERAGE) != NULL;
    options->has_nonce = tc_nonce_recall(manifest, &options->nonce);
    options->results = tc_manifest_get(manifest, TC_MANIFEST_KEY_EXTERNAL);
    return tc_batch_set_shard(options, tc_manifest_get(manifest, TC_MANIFEST_KEY_SHARD), err) &&
           tc_batch_set_timeout(options, tc_manifest_get(manifest, TC_MANIFEST_KEY_TIMEOUT), err) &&
           tc_batch_set_trace_level(options, tc_manifest_get(manifest, TC_MANIFEST_KEY_TRACE_LEVEL),
                                    err);
}

bool tc_provenance_has_file(const tc_manifest *manifest, const char *path)
{
    for (size_t i = 0; i < manifest->n_lines; i++) {
        const tc_manifest_line *line = &manifest->lines[i];
        const char *space =
            strcmp(line->key, TC_MANIFEST_KEY_FILE) == 0 ? strchr(line->value, ' ') : NULL;
        if (space && (strcmp(space + 1, path) == 0 || tc_path_is_same(space + 1, path)))
            return true;
    }
    return false;
}
