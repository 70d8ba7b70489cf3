/* Runs a batch in a checkout, and keeps the run with the user's others. */
#include "tools/run/revision.h"

#include "engine/batch/board.h"
#include "engine/batch/interrupt.h"
#include "engine/batch/path.h"
#include "engine/batch/provenance.h"
#include "engine/support/escape.h"
#include "engine/support/file.h"
#include "tools/git/checkout.h"
#include "tools/run/console.h"

#include <stdlib.h>
#include <unistd.h>

#define PREFIX "git:"

static bool has_prefix(const char *name)
{
    return strncmp(name, PREFIX, strlen(PREFIX)) == 0;
}

bool tc_revision_of(tc_revision *revision, const char *name, tc_arena *arena, tc_error *err)
{
    *revision = (tc_revision){
        .name = name,
        .commit = tc_git_find_commit(name + (has_prefix(name) ? strlen(PREFIX) : 0), arena, err)};
    return revision->commit != NULL;
}

bool tc_revision_find(tc_revision *revision, const char *name, tc_arena *arena, tc_error *err)
{
    *revision = (tc_revision){.name = name};
    /* A folder could have such a name before it had this meaning. */
    return !name || !has_prefix(name) || access(name, F_OK) == 0 ||
           tc_revision_of(revision, name, arena, err);
}

static const char *from_root(const tc_checkout *checkout, const char *path, tc_arena *arena)
{
    return !path || path[0] == '/' ? path
                                   : tc_arena_printf(arena, "%s/%s", checkout->real_folder, path);
}

/* Called in the checkout. A spec that is newer than the revision is left out. */
static tc_batch_options adapt_options(const tc_args *args, tc_revision revision,
                                      const tc_batch_options *like, const tc_checkout *checkout)
{
    tc_arena *arena = args->arena;
    tc_batch_options options = tc_batch_defaults(args->codelets);
    options.command = tc_arena_printf(arena, PREFIX "%.12s", checkout->commit);
    options.checkout = checkout;
    options.traces_dir = from_root(checkout, TC_TRACES_DIR, arena);
    options.ignores_golden = !revision.takes_golden || like->ignores_golden;
    options.golden_dir = like->golden_dir[0] == '/'
                             ? tc_path_relative(like->golden_dir, checkout->real_folder, arena)
                             : like->golden_dir;
    options.filter = like->filter;
    options.filter.failed_in = from_root(checkout, like->filter.failed_in, arena);
    options.is_strict = like->is_strict;
    options.has_nonce = like->has_nonce;
    options.nonce = like->nonce;
    options.judge.keeps_whole_tensors = like->judge.keeps_whole_tensors;
    options.n_runners = like->n_runners;
    options.timeout_seconds = like->timeout_seconds;
    options.stop_after_seconds = like->stop_after_seconds;
    options.specs = like->specs;
    options.specs.is_covering = false;
    const char **paths = TC_NEW(arena, const char *, like->specs.n_paths);
    options.specs.paths = paths;
    options.specs.n_paths = 0;
    for (size_t i = 0; paths && i < like->specs.n_paths; i++) {
        const char *path = like->specs.paths[i];
        path = path[0] == '/' ? tc_path_relative(path, checkout->real_folder, arena) : path;
        if (access(path, F_OK) == 0)
            paths[options.specs.n_paths++] = path;
    }
    return options;
}

/* Such a file would make two revisions look alike. */
static bool check_took_no_newer_file(const tc_specs *specs, const tc_checkout *checkout,
                                     tc_error *err)
{
    size_t n_files;
    const tc_loaded_file *const *files = tc_loader_files(tc_specs_loader(specs), &n_files);
    for (size_t i = 0; i < n_files; i++) {
        char real[PATH_MAX], copy[2 * PATH_MAX];
        tc_hash hash;
        if (!realpath(files[i]->path, real))
            continue;
        snprintf(copy, sizeof copy, "%s%s", checkout->root, real);
        if (tc_file_hash(copy, &hash, NULL) && !tc_hash_equal(hash, files[i]->hash))
            return tc_fail(err, TC_IN_FILE(real),
                           "this file is reached by an absolute path, so it came from the working "
                           "tree and not from the revision; name it relative to its spec");
    }
    return true;
}

static void announce_borrowed(const tc_specs *specs, tc_revision revision,
                              const tc_checkout *checkout)
{
    enum { FILES_NAMED = 5 };
    size_t n_files, n_borrowed = 0;
    const tc_loaded_file *const *files = tc_loader_files(tc_specs_loader(specs), &n_files);
    tc_text names = {0};
    for (size_t i = 0; i < n_files; i++) {
        char real[PATH_MAX];
        if (realpath(files[i]->path, real) &&
            strncmp(real, checkout->root, strlen(checkout->root)) != 0 &&
            n_borrowed++ < FILES_NAMED)
            tc_text_printf(&names, "%s%s", names.length ? ", " : "", files[i]->path);
    }
    if (n_borrowed > FILES_NAMED)
        tc_text_printf(&names, " and %zu more", n_borrowed - FILES_NAMED);
    if (n_borrowed)
        tc_print(stderr,
                 "tilecheck: %s takes these files as they are now, since no commit has them: %s\n",
                 revision.name, tc_text_string(&names));
    tc_text_free(&names);
}

static int run_here(const tc_args *args, tc_revision revision, const tc_batch_options *like,
                    const tc_checkout *checkout, const char **folder)
{
    tc_error err;
    const tc_batch_options options = adapt_options(args, revision, like, checkout);
    if (args->arena->failed) {
        tc_fail_memory(&err);
        return tc_command_fail(&err);
    }
    if (!options.specs.n_paths && !options.specs.n_try_words)
        return TC_EXIT_OK;
    tc_batch_result result;
    int status = tc_console_batch(tc_batch_run, &options, &result);
    if (status == TC_EXIT_OK && !check_took_no_newer_file(result.specs, checkout, &err))
        status = tc_command_fail(&err);
    if (status == TC_EXIT_OK) {
        announce_borrowed(result.specs, revision, checkout);
        *folder = tc_path_relative(result.folder, checkout->real_folder, args->arena);
    } else {
        tc_print(stderr, "tilecheck: error: %s (commit %.12s) %s\n", revision.name, revision.commit,
                 status == TC_EXIT_UNFINISHED
                     ? "did not finish; the same command goes on with it"
                     : "could not be run; the messages above are about its files");
    }
    tc_batch_result_free(&result);
    return status;
}

static bool enter(const char *folder, tc_error *err)
{
    return folder ? tc_file_make_dirs(folder, err) &&
                        (chdir(folder) == 0 || tc_fail_errno(err, folder, "enter"))
                  : tc_fail_memory(err);
}

int tc_revision_run(const tc_args *args, tc_revision revision, const tc_batch_options *like,
                    const char **folder)
{
    tc_error err;
    tc_checkout checkout;
    *folder = NULL;
    tc_interrupt_catch();
    const bool has_entered =
        tc_git_check_out(revision.commit, &checkout, args->arena, &err) &&
        enter(tc_arena_printf(args->arena, "%s%s", checkout.root, checkout.real_folder), &err);
    err.is_system = !has_entered && (err.is_system || tc_interrupted());
    int status =
        has_entered ? run_here(args, revision, like, &checkout, folder) : tc_command_fail(&err);
    if (has_entered && !enter(checkout.real_folder, &err))
        status = tc_command_fail(&err);
    if (checkout.root)
        tc_file_remove_tree(checkout.root, NULL);
    return status;
}

int tc_revision_run_like(const tc_args *args, tc_revision revision, const char *other,
                         const char **folder)
{
    tc_error err;
    tc_manifest manifest;
    tc_batch_options like = tc_batch_defaults(args->codelets);
    if (!tc_manifest_read(&manifest, other, args->arena, &err) ||
        !tc_provenance_recall(&manifest, args->arena, &like, &err) ||
        !tc_args_integer(args, "-j", 1, TC_SEATS_MAX, &like.n_runners, &err))
        return tc_command_fail(&err);
    like.has_nonce = false; /* or each night's would need a new run of the revision */
    return tc_revision_run(args, revision, &like, folder);
}
