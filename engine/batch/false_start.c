/* Each link has one stand-in, which the next false start rewrites and the next run removes. */
#include "engine/batch/false_start.h"

#include "engine/batch/folder.h"
#include "engine/batch/path.h"
#include "engine/batch/provenance.h"
#include "engine/support/file.h"

#include <string.h>

const char *tc_false_start_earlier_run(const char *folder, tc_arena *arena)
{
    tc_manifest manifest;
    tc_error ignored; /* whoever opens the run reports it */
    const char *earlier = tc_manifest_read(&manifest, folder, arena, &ignored)
                              ? tc_manifest_get(&manifest, TC_MANIFEST_KEY_EARLIER)
                              : NULL;
    const char *path = earlier ? tc_arena_printf(arena, "%s/../%s", folder, earlier) : NULL;
    return path ? tc_path_relative(path, ".", arena) : NULL;
}

static const char *describe_cause(const tc_error *cause, tc_arena *arena)
{
    tc_text text = {0};
    if (*cause->file) {
        tc_text_puts(&text, tc_path_recorded(cause->file, arena));
        if (cause->line)
            tc_text_printf(&text, ":%u", cause->line);
        tc_text_puts(&text, ": ");
    }
    tc_text_append(&text, cause->msg, strcspn(cause->msg, "\n"));
    return tc_text_take(&text, arena);
}

static bool record(const tc_false_start *start, const char *link_name, tc_arena *arena,
                   tc_error *err)
{
    const char *traces = start->traces_dir;
    const char *link = tc_arena_printf(arena, "%s/%s", traces, link_name);
    const char *folder = tc_arena_printf(arena, "%s/" TC_STAND_IN_PREFIX "%s", traces, link_name);
    const char *cause = describe_cause(start->cause, arena);
    tc_folder_use use;
    if (!link || !folder || !cause)
        return tc_fail_memory(err);
    if (!tc_folder_inspect(link, &use, err))
        return false;
    if (use != TC_FOLDER_RUN)
        return true;

    const char *earlier = tc_false_start_earlier_run(link, arena);
    tc_manifest manifest = {0};
    tc_provenance_record_start(&manifest, start->command, arena);
    tc_manifest_add(&manifest, arena, TC_MANIFEST_KEY_NOT_STARTED, "%s", cause);
    tc_manifest_add(&manifest, arena, TC_MANIFEST_KEY_EARLIER, "%s",
                    tc_path_relative(earlier ? earlier : link, traces, arena));
    if (arena->failed)
        return tc_fail_memory(err);
    return tc_file_make_dirs(folder, err) && tc_manifest_write(&manifest, folder, err) &&
           (strcmp(link_name, TC_LINK_LATEST) == 0
                ? tc_folder_link(traces, link_name, folder, err)
                : tc_folder_label(traces, link_name, folder, err));
}

bool tc_false_start_record(const tc_false_start *start, const char *link_name, tc_error *err)
{
    tc_arena arena = {0};
    const bool ok = record(start, link_name, &arena, err);
    tc_arena_free(&arena);
    return ok;
}
