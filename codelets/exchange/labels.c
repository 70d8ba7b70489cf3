/* Names the iteration in the findings of the checker, the simulator and the judge, which know of
 * none. Messages change only at the end, as repeats are recognised by their text until then. */
#include "codelets/exchange/lookup.h"

#include <inttypes.h>

#define LABEL "iteration "

static void label_new_findings(tc_lookup_labels *labels, const tc_findings *findings)
{
    /* A second run of the program starts by forgetting the findings of the first. */
    labels->n_findings = TC_MIN(labels->n_findings, findings->n_items);
    while (labels->n_findings < findings->n_items)
        labels->iterations[labels->n_findings++] = labels->latest;
}

void tc_lookup_label_from_here(tc_lookup *lookup, const tc_findings *findings)
{
    label_new_findings(&lookup->labels, findings);
    lookup->labels.latest = lookup->iteration;
}

static bool needs_label(const tc_finding *finding)
{
    const bool is_about_files = finding->kind == TC_BAD_PLAN || finding->kind == TC_BAD_RESULTS;
    return finding->kind != TC_NOTE && !is_about_files &&
           strncmp(finding->message, LABEL, strlen(LABEL)) != 0;
}

void tc_lookup_apply_labels(tc_program *program)
{
    tc_lookup_labels *labels = &((tc_lookup *)program->context)->labels;
    label_new_findings(labels, program->findings);
    for (size_t i = 0; i < labels->n_findings; i++) {
        tc_finding *finding = &program->findings->items[i];
        if (!needs_label(finding))
            continue;
        const char *message = tc_arena_printf(program->arena, LABEL "%" PRIu32 ": %s",
                                              labels->iterations[i], finding->message);
        if (message)
            finding->message = message;
    }
}
