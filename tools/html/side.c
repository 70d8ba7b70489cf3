/* Compares the files that a run read with those that are here now, to learn how to run it again. */
#include "tools/html/side.h"

#include "engine/diff/manifests.h"
#include "engine/support/file.h"
#include "tools/wording/run_state.h"

enum { FILES_NAMED = 3 };

static bool has_changed(const char *hashed_name)
{
    const char *space = strchr(hashed_name, ' ');
    struct stat info;
    tc_hash then, now;
    tc_error ignored;
    if (!space || stat(space + 1, &info) != 0)
        return true;
    return S_ISREG(info.st_mode) &&
           !(tc_hash_parse(hashed_name, &then) && tc_file_hash(space + 1, &now, &ignored) &&
             tc_hash_equal(then, now));
}

static const char *name_changed_files(const tc_manifest *manifest, tc_arena *arena)
{
    tc_phrase names = {""};
    size_t n_changed = 0;
    for (size_t i = 0; i < manifest->n_lines; i++) {
        const tc_manifest_line *it = &manifest->lines[i];
        if (strcmp(it->key, TC_MANIFEST_KEY_FILE) == 0 && has_changed(it->value) &&
            n_changed++ < FILES_NAMED)
            tc_phrase_add(&names, "%s%s", n_changed > 1 ? "," : "", strchrnul(it->value, ' '));
    }
    if (n_changed > FILES_NAMED)
        tc_phrase_add(&names, " and %zu more", n_changed - FILES_NAMED);
    return n_changed ? tc_arena_printf(arena, "%s", names.text + (names.text[0] == ' ')) : NULL;
}

static bool read_other_files(const tc_run *a, const tc_run *b, tc_arena *arena)
{
    size_t n_changes;
    const tc_manifest_change *changes =
        tc_diff_manifests(tc_run_manifest(a), tc_run_manifest(b), arena, &n_changes);
    for (size_t i = 0; changes && i < n_changes; i++)
        if (strcmp(changes[i].key, TC_MANIFEST_KEY_FILE) == 0)
            return true;
    return false;
}

/* Today's files serve to try a fix. In a diff of two versions, they would be the other side's. */
tc_page_side tc_page_side_of(const tc_run *run, const tc_run *rival, tc_excerpts *excerpts)
{
    const tc_manifest *manifest = tc_run_manifest(run);
    tc_page_side side = {run, excerpts, name_changed_files(manifest, excerpts->arena),
                         TC_RERUN_FROM_FILES};
    if (!rival || !side.changed_files || !read_other_files(run, rival, excerpts->arena))
        return side;
    side.rerun_from = tc_rerun_commit(manifest) ? TC_RERUN_FROM_COMMIT : TC_RERUN_FROM_NOWHERE;
    return side;
}

void tc_page_side_put(tc_json *json, const tc_page_side *side)
{
    static const char *const origins[] = {[TC_RERUN_FROM_FILES] = "files",
                                          [TC_RERUN_FROM_COMMIT] = "commit",
                                          [TC_RERUN_FROM_NOWHERE] = "nowhere"};
    const tc_manifest *manifest = tc_run_manifest(side->run);
    const char *tool = tc_manifest_get(manifest, TC_MANIFEST_KEY_TOOL);
    tc_text start = {0}, unfinished = {0};
    tc_start_text(&start, side->run, false);
    tc_unfinished_text(&unfinished, side->run);
    tc_json_open_object(json, NULL);
    tc_json_string(json, "folder", tc_run_folder(side->run));
    tc_json_format(json, "start", "started at %s.", tc_text_string(&start));
    tc_json_string_if_known(json, "unfinished", unfinished.length ? unfinished.bytes : NULL);
    tc_json_bool(json, "is_external", tc_manifest_get(manifest, TC_MANIFEST_KEY_EXTERNAL) != NULL);
    tc_json_string_if_known(json, "other_release",
                            tool && strcmp(tool, TC_VERSION) != 0 ? tool : NULL);
    tc_json_string_if_known(json, "changed_files", side->changed_files);
    tc_json_string(json, "rerun_from", origins[side->rerun_from]);
    tc_json_close(json);
    json->text->failed |= start.failed || unfinished.failed;
    tc_text_free(&start);
    tc_text_free(&unfinished);
}
