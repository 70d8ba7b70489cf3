/* The lines around those that findings name. A trace holds no sources, so they come from the files,
 * but only from those that are still as the run read them. */
#ifndef TC_HTML_EXCERPTS_H
#define TC_HTML_EXCERPTS_H

#include "engine/support/map.h"
#include "engine/trace/run.h"
#include "tools/html/part.h"

enum { TC_EXCERPTS_BYTES = 300 * TC_PAGE_KB };

/* Set the arena, in which failure shows, and zero the rest. */
typedef struct {
    tc_arena *arena;
    tc_page_part part;
    tc_map numbers;
} tc_excerpts;

/* The number of its excerpt in the part, or -1. */
int64_t tc_excerpts_add(tc_excerpts *excerpts, const tc_run *run, tc_source source);

#endif
