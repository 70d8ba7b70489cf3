/* Works from the manifest. A run is unfinished if it stopped, or if it never started. */
#include "tools/wording/run_state.h"

#include <inttypes.h>

void tc_unfinished_text(tc_text *out, const tc_run *run)
{
    const tc_manifest *manifest = tc_run_manifest(run);
    const char *cause = tc_manifest_get(manifest, TC_MANIFEST_KEY_NOT_STARTED);
    const char *n_selected = tc_manifest_get(manifest, TC_MANIFEST_KEY_SELECTED);
    if (cause)
        tc_text_printf(out, "%s failed to start: %s", tc_run_folder(run), cause);
    else if (!tc_run_is_finished(run))
        tc_text_printf(out, "%s is unfinished: it holds %" PRIu64 " of %s cases",
                       tc_run_folder(run), tc_run_count(run), n_selected ? n_selected : "its");
}

void tc_start_text(tc_text *out, const tc_run *run, bool with_command)
{
    const tc_manifest *manifest = tc_run_manifest(run);
    const char *started = tc_manifest_get(manifest, TC_MANIFEST_KEY_STARTED);
    const char *command = tc_manifest_get(manifest, TC_MANIFEST_KEY_COMMAND);
    const char *commit = tc_manifest_get(manifest, TC_MANIFEST_KEY_REVISION);
    tc_text_puts(out, started ? started : "an unknown time");
    if (with_command && command)
        tc_text_printf(out, ", by `%s`", command);
    if (commit)
        tc_text_printf(out, ", at commit %.12s%s", commit,
                       tc_manifest_get(manifest, TC_MANIFEST_KEY_UNCOMMITTED)
                           ? " with uncommitted changes"
                           : "");
}
