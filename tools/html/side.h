/* A run as a page shows it: by itself, or as one side of a diff. */
#ifndef TC_HTML_SIDE_H
#define TC_HTML_SIDE_H

#include "tools/html/excerpts.h"
#include "tools/wording/follow_up.h"

typedef struct {
    const tc_run *run;
    tc_excerpts *excerpts;
    const char *changed_files; /* some of those that are not as the run read them; NULL: none */
    tc_rerun_from rerun_from;
} tc_page_side;

/* `rival` is the other side of a diff, or NULL. Failure shows in the excerpts' arena. */
tc_page_side tc_page_side_of(const tc_run *run, const tc_run *rival, tc_excerpts *excerpts);
/* One object, with what the page says of the run as a whole. */
void tc_page_side_put(tc_json *json, const tc_page_side *side);

#endif
