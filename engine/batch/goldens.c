/* A full run indexes each golden file and can name its orphaned lines. A narrow one checks the
 * files of its own suites, and looks up the lines that it needs. */
#include "engine/batch/goldens.h"

#include <inttypes.h>
#include <sys/resource.h>

enum { ORPHANS_NAMED_PER_FILE = 20 };

const char *tc_golden_path(const char *dir, const tc_suite *suite, tc_arena *arena)
{
    const char *slash = dir[0] && dir[strlen(dir) - 1] == '/' ? "" : "/";
    return tc_arena_printf(arena, "%s%s%s" TC_GOLDEN_ENDING, dir, slash, suite->name);
}

/* Every suite's file stays open, and the usual soft limit is only 1,024. */
static void allow_many_files(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

static bool open_suite(tc_goldens *goldens, size_t suite, tc_error *err)
{
    tc_golden_reader *reader = &goldens->files[suite].lookup.reader;
    if (reader->path)
        return true;
    const char *path = tc_golden_path(goldens->dir, &goldens->suites[suite], goldens->arena);
    return path ? tc_golden_open(reader, path, err) : tc_fail_memory(err);
}

bool tc_goldens_start(tc_goldens *goldens, const tc_batch_options *options, const tc_specs *specs,
                      tc_arena *arena, tc_error *err)
{
    *goldens = (tc_goldens){
        .dir = options->golden_dir,
        .is_narrow =
            options->filter.n_patterns || options->filter.failed_in || options->specs.n_sets,
        .arena = arena,
    };
    goldens->suites = tc_specs_suites(specs, &goldens->n_suites);
    goldens->files = TC_NEW(arena, tc_suite_golden, goldens->n_suites);
    if (!goldens->files)
        return tc_fail_memory(err);
    allow_many_files();
    for (size_t i = 0; !goldens->is_narrow && i < goldens->n_suites; i++)
        if (!open_suite(goldens, i, err) || !tc_golden_index(&goldens->files[i].lookup, err))
            return false;
    return true;
}

bool tc_goldens_expect(void *context, const tc_case *c, tc_error *err)
{
    tc_goldens *goldens = context;
    tc_suite_golden *file = &goldens->files[c->suite];
    if (!c->wants_golden)
        return true;
    file->is_wanted = true;
    if (!goldens->is_narrow) {
        tc_golden_claim(&file->lookup, c->id);
        return true;
    }
    struct {
        tc_hash before;
        tc_case_hashes line;
    } chain = {.before = file->needed};
    bool is_found;
    if (!open_suite(goldens, c->suite, err) ||
        !tc_golden_find(&file->lookup, c->id, &chain.line, &is_found, err))
        return false;
    file->needed = tc_hash_bytes(&chain, sizeof chain);
    return true;
}

static bool name_orphans(tc_golden_lookup *lookup, tc_text *out, tc_error *err)
{
    uint64_t n_orphans = tc_golden_count_orphans(lookup);
    if (n_orphans == 0)
        return true;
    tc_text_printf(
        out,
        "%s has %" PRIu64 " orphaned line%s, which no case of this run uses; `tilecheck regen` "
        "removes %s, unless another spec has the same suite and case:\n",
        lookup->reader.path, n_orphans, tc_plural(n_orphans), n_orphans == 1 ? "it" : "them");
    if (!tc_golden_list_orphans(lookup, ORPHANS_NAMED_PER_FILE, out, err))
        return false;
    if (n_orphans > ORPHANS_NAMED_PER_FILE)
        tc_text_printf(out, "  and %" PRIu64 " more\n", n_orphans - ORPHANS_NAMED_PER_FILE);
    return true;
}

bool tc_goldens_describe(tc_goldens *goldens, tc_manifest *manifest, const char **orphans,
                         tc_error *err)
{
    tc_text text = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < goldens->n_suites; i++) {
        tc_suite_golden *file = &goldens->files[i];
        if (!file->lookup.reader.path)
            continue;
        char digits[TC_HASH_DIGITS + 1];
        tc_hash_format(goldens->is_narrow ? file->needed : file->lookup.digest, digits);
        tc_manifest_add(manifest, goldens->arena, TC_MANIFEST_KEY_GOLDEN_FILE,
                        "%s %s" TC_GOLDEN_ENDING, digits, goldens->suites[i].name);
        file->lookup.n_bisections = 0; /* so that no runner builds an index of its own */
        if (file->is_wanted && file->lookup.reader.fd < 0)
            tc_text_printf(&text,
                           "%s does not exist; check the working folder and --golden, or have "
                           "`tilecheck regen` make it\n",
                           file->lookup.reader.path);
        ok = goldens->is_narrow || name_orphans(&file->lookup, &text, err);
    }
    *orphans = text.length ? tc_arena_string(goldens->arena, text.bytes, text.length) : NULL;
    if (ok && (text.failed || goldens->arena->failed))
        ok = tc_fail_memory(err);
    tc_text_free(&text);
    return ok;
}

void tc_goldens_prefetch(void *goldens, const tc_case *c)
{
    tc_golden_index_prefetch(&((tc_goldens *)goldens)->files[c->suite].lookup, c->id);
}

bool tc_goldens_find(void *goldens, const tc_case *c, tc_case_hashes *line, bool *is_found,
                     tc_error *err)
{
    tc_suite_golden *file = &((tc_goldens *)goldens)->files[c->suite];
    *is_found = tc_golden_index_confirms(&file->lookup, c->id, line);
    return *is_found || tc_golden_find(&file->lookup, c->id, line, is_found, err);
}

void tc_goldens_close(tc_goldens *goldens)
{
    for (size_t i = 0; goldens->files && i < goldens->n_suites; i++)
        tc_golden_lookup_free(&goldens->files[i].lookup);
    goldens->files = NULL;
}
