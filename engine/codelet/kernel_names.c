/* Notices a copy of one built-in kernel in the place of another. */
#include "engine/codelet/kernel_names.h"

void tc_kernel_names_note_other(const tc_case *c, tc_program *program, const char *replaced,
                                const char *const *names)
{
    const tc_value *entry = &c->common[TC_COMMON_ENTRY];
    if (!entry->is_set || strcmp(entry->text, replaced) == 0)
        return;
    for (; *names; names++)
        if (strcmp(entry->text, *names) == 0)
            tc_findings_add(program->findings, TC_NOTE,
                            "'entry' is %s, which is the name of another built-in kernel, but this "
                            "%s case runs it in the place of %s; name that one, or select other "
                            "cases with -k",
                            entry->text, c->codelet->name, replaced);
}
