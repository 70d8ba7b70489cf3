#include "tools/run/facts.h"

#include "engine/batch/path.h"
#include "engine/compile/loader.h"
#include "engine/numeric/simd.h"
#include "engine/support/escape.h"
#include "engine/support/file.h"
#include "engine/support/process.h"

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

#ifdef __clang__
#define BUILT_BY __VERSION__
#else
#define BUILT_BY "gcc " __VERSION__
#endif

enum { EXECUTABLE_BYTES_MAX = 1 << 30, CHANGES_NAMED_PER_FACT = 10 };

static const char *recorded_path(const char *path, tc_arena *arena)
{
    return path[0] == '/' ? tc_path_relative(path, ".", arena) : path;
}

void tc_facts_add_command(tc_manifest *manifest, const tc_args *args)
{
    tc_text line = {0};
    for (int i = 1; i < args->argc; i++) {
        const char *word = args->argv[i], *attached = word[0] == '-' ? strstr(word, "=/") : NULL;
        const char *value = attached ? attached + 1 : word;
        tc_text_printf(&line, " %.*s", (int)(value - word), word);
        tc_escape_shell(&line, recorded_path(value, args->arena));
    }
    tc_manifest_add(manifest, args->arena, TC_MANIFEST_KEY_COMMAND, "tilecheck%s",
                    tc_text_string(&line));
    args->arena->failed |= line.failed;
    tc_text_free(&line);
}

static bool add_tool(tc_manifest *manifest, const tc_loader *loader, tc_arena *arena, tc_error *err)
{
    tc_text executable = {0};
    bool ok = tc_file_read("/proc/self/exe", EXECUTABLE_BYTES_MAX, &executable, err);
    char digits[TC_HASH_DIGITS + 1];
    tc_hash_format(tc_hash_bytes(executable.bytes, executable.length), digits);
    tc_text_free(&executable);
    tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_TOOL, "%s", TC_VERSION);
    tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_TOOL_HASH, "%s", digits);
    tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_COMPILER, "%s", BUILT_BY);
    if (*tc_loader_compilers(loader))
        tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_COMPILER, "%s",
                        tc_loader_compilers(loader));
    tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_SIMD, "%s", tc_simd_name());
    return ok;
}

/* Without git, or outside a repository, a run has no revision. */
static void add_time_and_revision(tc_manifest *manifest, tc_arena *arena)
{
    char started[32];
    struct tm utc;
    time_t now = time(NULL);
    strftime(started, sizeof started, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &utc));
    tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_STARTED, "%s", started);

    static const char *const git[] = {"git", "rev-parse", "--verify", "-q", "HEAD", NULL};
    tc_text output = {0};
    tc_error ignored;
    int status;
    if (tc_process_run(git, &output, &status, &ignored) && status == 0) {
        const char *revision = tc_text_string(&output);
        tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_REVISION, "%.*s",
                        (int)strcspn(revision, "\n"), revision);
    }
    tc_text_free(&output);
}

static void add_each(tc_manifest *manifest, tc_arena *arena, const char *key,
                     const char *const *values, size_t n_values)
{
    for (size_t i = 0; i < n_values; i++)
        tc_manifest_add(manifest, arena, key, "%s", values[i]);
}

static void add_request(tc_manifest *manifest, const tc_request *request, tc_arena *arena)
{
    const tc_spec_options *specs = &request->specs;
    const tc_filter *filter = &request->filter;
    for (size_t i = 0; i < specs->n_paths; i++)
        tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_SPEC, "%s",
                        recorded_path(specs->paths[i], arena));
    add_each(manifest, arena, TC_MANIFEST_KEY_TRY, specs->try_words, specs->n_try_words);
    add_each(manifest, arena, TC_MANIFEST_KEY_SET, specs->sets, specs->n_sets);
    add_each(manifest, arena, TC_MANIFEST_KEY_PATTERN, filter->patterns, filter->n_patterns);
    if (filter->failed_in)
        tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_FAILED_IN, "%s",
                        recorded_path(filter->failed_in, arena));
    if (filter->shard.count)
        tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_SHARD, "%" PRIu32 "/%" PRIu32,
                        filter->shard.index, filter->shard.count);
    if (filter->has_nightly)
        tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_NIGHTLY, "yes");
    if (request->golden_off)
        tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_GOLDEN_OFF, "%s", request->golden_off);
    if (!request->golden_off || request->purpose == TC_PURPOSE_REGEN)
        tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_GOLDEN, "%s",
                        recorded_path(request->golden_dir, arena));
    if (request->results)
        tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_EXTERNAL, "%s",
                        recorded_path(request->results, arena));
    if (request->label)
        tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_LABEL, "%s", request->label);
    tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_TIMEOUT, "%.3f",
                    TC_MAX(request->timeout_seconds, 0.001));
    tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_TRACE_LEVEL, "%s",
                    request->keeps_whole_tensors ? TC_TRACE_LEVEL_FULL : TC_TRACE_LEVEL_NORMAL);
}

static void add_sources(tc_manifest *manifest, const tc_specs *specs, tc_arena *arena)
{
    size_t n_suites, n_files;
    const tc_suite *suites = tc_specs_suites(specs, &n_suites);
    for (size_t i = 0; i < n_suites; i++)
        if (suites[i].path)
            tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_SUITE, "%s %s", suites[i].name,
                            recorded_path(suites[i].path, arena));
    const tc_loaded_file *const *files = tc_loader_files(tc_specs_loader(specs), &n_files);
    for (size_t i = 0; i < n_files; i++) {
        char digits[TC_HASH_DIGITS + 1];
        tc_hash_format(files[i]->hash, digits);
        tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_FILE, "%s %s", digits,
                        tc_path_relative(files[i]->path, ".", arena));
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
    tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_NIGHTLY_LEFT, "%" PRIu64,
                    selection->n_nightly_left);
}

bool tc_facts_gather(tc_manifest *manifest, const tc_args *args, const tc_request *request,
                     const tc_specs *specs, const tc_selection *selection, tc_error *err)
{
    tc_arena *arena = args->arena;
    tc_facts_add_command(manifest, args);
    add_time_and_revision(manifest, arena);
    if (!add_tool(manifest, tc_specs_loader(specs), arena, err))
        return false;
    add_request(manifest, request, arena);
    add_selection(manifest, selection, arena);
    add_sources(manifest, specs, arena);
    return !arena->failed || tc_fail_memory(err);
}

const char **tc_facts_values(const tc_manifest *manifest, const char *key, tc_arena *arena,
                             size_t *n_values)
{
    const char **values = TC_NEW(arena, const char *, manifest->n_lines);
    *n_values = 0;
    for (size_t i = 0; values && i < manifest->n_lines; i++)
        if (strcmp(manifest->lines[i].key, key) == 0)
            values[(*n_values)++] = manifest->lines[i].value;
    return values;
}

/* The facts on which a run's cases and verdicts rest. Other options bring other files, compilers
 * and cases with them, so those are compared only when the options agree. */
static const struct {
    const char *key, *what;
    enum { VALUES, HASH_ONLY, HASHED_NAMES } form;
    bool follows_options;
} binding_facts[] = {
    {TC_MANIFEST_KEY_GOLDEN_OFF, "what turns the golden judge off", VALUES, false},
    {TC_MANIFEST_KEY_SET, "the selection (--set)", VALUES, false},
    {TC_MANIFEST_KEY_PATTERN, "the selection (-k)", VALUES, false},
    {TC_MANIFEST_KEY_NIGHTLY, "the selection (--nightly)", VALUES, false},
    {TC_MANIFEST_KEY_TRACE_LEVEL, "--trace-level", VALUES, false},
    {TC_MANIFEST_KEY_EXTERNAL, "--results", VALUES, false},
    {TC_MANIFEST_KEY_TOOL_HASH, "the tool (tilecheck's executable)", HASH_ONLY, true},
    {TC_MANIFEST_KEY_COMPILER, "the compiler", VALUES, true},
    {TC_MANIFEST_KEY_FILE, "the specs' file", HASHED_NAMES, true},
    {TC_MANIFEST_KEY_GOLDEN_FILE, "the golden file", HASHED_NAMES, true},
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
        if ((order || strcmp(then.items[i], file) != 0) && ++n_changes <= CHANGES_NAMED_PER_FACT)
            tc_text_printf(changes, "  %s %s %s\n", what, name_of(file), change);
        i += order <= 0;
        j += order >= 0;
    }
    if (n_changes > CHANGES_NAMED_PER_FACT)
        tc_text_printf(changes, "  and %zu more\n", n_changes - CHANGES_NAMED_PER_FACT);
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

void tc_facts_compare(const tc_manifest *then, const tc_manifest *now, tc_arena *arena,
                      tc_text *changes)
{
    bool options_differ = false;
    for (size_t i = 0; i < TC_COUNT(binding_facts); i++) {
        if (options_differ && binding_facts[i].follows_options)
            return;
        value_list old, new;
        old.items = tc_facts_values(then, binding_facts[i].key, arena, &old.n_items);
        new.items = tc_facts_values(now, binding_facts[i].key, arena, &new.n_items);
        if (!old.items || !new.items || are_equal(old, new))
            continue;
        options_differ = !binding_facts[i].follows_options;
        if (binding_facts[i].form == HASHED_NAMES) {
            compare_files(binding_facts[i].what, old, new, changes);
            continue;
        }
        tc_text_printf(changes, "  %s differs", binding_facts[i].what);
        if (binding_facts[i].form == VALUES) {
            put_values(changes, ": it was", old);
            put_values(changes, " and is", new);
        }
        tc_text_puts(changes, "\n");
    }
}
