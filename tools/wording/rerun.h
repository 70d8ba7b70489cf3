/* Makes commands for the user to paste, from what a run recorded. */
#ifndef TC_WORDING_RERUN_H
#define TC_WORDING_RERUN_H

#include "engine/support/text.h"
#include "engine/trace/manifest.h"
#include "engine/trace/record.h"

/* Appends the run's options that bear on a verdict, each after a space. */
void tc_rerun_settings(tc_text *out, const tc_manifest *manifest);
/* Appends the shell command that runs only this case as the run did. `program` is tilecheck's name
 * in it. */
void tc_rerun_command(tc_text *out, const char *program, const tc_manifest *manifest,
                      const tc_record *record);
/* The commit from which `run --revision` makes the run again, or NULL if there is none. */
const char *tc_rerun_commit(const tc_manifest *manifest);
/* These append that option, and a path, each after a space. */
void tc_rerun_add_revision(tc_text *out, const tc_manifest *manifest);
void tc_rerun_add_path(tc_text *out, const char *path);
/* The command that makes the case's present results its golden line. */
void tc_rerun_regen_command(tc_text *out, const char *program, const tc_manifest *manifest,
                            const char *id);
/* "PROGRAM show RUN ID OPTION [VALUE]" */
void tc_rerun_show_command(tc_text *out, const char *program, const char *folder, const char *id,
                           const char *option, const char *value);
/* "PROGRAM shrink RUN ID" */
void tc_rerun_shrink_command(tc_text *out, const char *program, const char *folder, const char *id);
/* "PROGRAM show RUN --notes" */
void tc_rerun_notes_command(tc_text *out, const char *program, const char *folder);

#endif
