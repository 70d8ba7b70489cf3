/* Runs variants one at a time, in a process that it replaces when a kernel has harmed it. What
 * kernels print is dropped. Variants must use only the kernels that the specs have loaded. */
#ifndef TC_SEARCH_TRIER_H
#define TC_SEARCH_TRIER_H

#include "engine/support/text.h"
#include "tools/search/variant.h"

#include <sys/types.h>

/* Set the first two, and zero the rest. */
typedef struct {
    const tc_specs *specs;
    double timeout_seconds;

    pid_t process;
    int socket;
    tc_text message;
    uint64_t n_tries;
} tc_trier;

/* What a variant gave, by every judge but the golden file. One that is no case gives nothing. */
typedef struct {
    size_t n_findings; /* of each, only the kind, message, tensor and source are set */
    tc_finding *findings;
    size_t n_points; /* of the coverage map, that it reached */
    uint32_t *points;
} tc_attempt;

/* The variant must have been vetted. False if the host failed, or if a signal asks for a stop. */
bool tc_trier_try(tc_trier *trier, const tc_variant *variant, tc_arena *arena, tc_attempt *attempt,
                  tc_error *err);
void tc_trier_end(tc_trier *trier);

#endif
