/* Hashes files again, and compares them with what was read. */
#include "tools/regen/freshness.h"

#include "engine/compile/loader.h"
#include "engine/support/file.h"

#include <sys/stat.h>

static bool check_file(const char *path, tc_hash then, const tc_run *run, tc_error *err)
{
    /* A pipe cannot be read twice, nor edited. */
    struct stat info;
    if (stat(path, &info) == 0 && (S_ISFIFO(info.st_mode) || S_ISCHR(info.st_mode)))
        return true;
    tc_hash now;
    const bool is_read = tc_file_hash(path, &now, err);
    if (is_read ? tc_hash_equal(then, now) : err->is_system)
        return is_read;
    return tc_fail(err, TC_IN_FILE(tc_run_folder(run)),
                   "cannot accept this run: %s %s since it started; make a new run with `tilecheck "
                   "regen`, or undo that change and accept this one with `regen --from`",
                   path, is_read ? "has changed" : "has gone");
}

bool tc_freshness_check_run(const tc_run *run, tc_error *err)
{
    const tc_manifest *manifest = tc_run_manifest(run);
    for (const tc_manifest_line *it = manifest->lines; it < manifest->lines + manifest->n_lines;
         it++) {
        tc_hash then;
        if (strcmp(it->key, TC_MANIFEST_KEY_FILE) != 0)
            continue;
        if (strlen(it->value) <= TC_HASH_DIGITS || !tc_hash_parse(it->value, &then))
            return tc_fail(err, TC_IN_FILE(tc_run_folder(run)), "the run's manifest is damaged");
        if (!check_file(it->value + TC_HASH_DIGITS + 1, then, run, err))
            return false;
    }
    return true;
}

bool tc_freshness_check_specs(const tc_run *run, const tc_specs *specs, tc_error *err)
{
    size_t n_files;
    const tc_loaded_file *const *files = tc_loader_files(tc_specs_loader(specs), &n_files);
    for (size_t i = 0; i < n_files; i++)
        if (!check_file(files[i]->path, files[i]->hash, run, err))
            return false;
    return true;
}
