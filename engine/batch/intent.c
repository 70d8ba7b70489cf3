/* An intent is a manifest of options alone, in a hidden folder of the run's. */
#include "engine/batch/intent.h"

#include "engine/batch/agreement.h"
#include "engine/batch/folder.h"
#include "engine/batch/provenance.h"
#include "engine/support/file.h"

#include <unistd.h>

static bool has_manifest(const char *folder)
{
    tc_folder_use use;
    return folder && tc_folder_inspect(folder, &use, NULL) && use == TC_FOLDER_RUN;
}

const char *tc_intent_find(const char *folder, tc_arena *arena)
{
    if (!folder || has_manifest(folder))
        return folder;
    const char *path = tc_arena_printf(arena, "%s/" TC_INTENT_NAME, folder);
    return has_manifest(path) ? path : NULL;
}

bool tc_intent_record(tc_run_intent *intent, const tc_batch_options *options, tc_arena *arena,
                      tc_error *err)
{
    const char *out = options->out;
    tc_folder_use use;
    *intent = (tc_run_intent){0};
    if (!out || options->purpose == TC_PURPOSE_TRY)
        return true;
    if (!tc_folder_inspect(out, &use, err))
        return false;
    if (use != TC_FOLDER_FREE)
        return true;
    tc_manifest now = {0}, then;
    tc_provenance_record_options(&now, options, arena);
    const char *path = tc_arena_printf(arena, "%s/" TC_INTENT_NAME, out);
    if (arena->failed)
        return tc_fail_memory(err);
    *intent = (tc_run_intent){path, !has_manifest(path), access(out, F_OK) != 0};
    if (options->resumes && !intent->is_first &&
        !(tc_manifest_read(&then, path, arena, err) &&
          tc_agreement_check_command(&then, &now, out, err)))
        return false;
    return tc_file_make_dirs(path, err) && tc_manifest_write(&now, path, err);
}

void tc_intent_remove(const tc_run_intent *intent)
{
    if (intent->path)
        tc_file_remove_tree(intent->path, NULL);
}

void tc_intent_withdraw(const tc_run_intent *intent, const tc_batch_options *options)
{
    if (intent->is_first)
        tc_intent_remove(intent);
    if (intent->has_made_folder)
        rmdir(options->out);
}
