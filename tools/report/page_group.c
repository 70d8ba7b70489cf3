/* The page gets what the group's cases share, and its smallest ones. */
#include "tools/report/page_group.h"

enum { EXAMPLES_SHOWN = 3 };

void tc_page_show_group(tc_page *page, const tc_group *group, size_t status, const char *title,
                        tc_arena *arena)
{
    const char *ids[EXAMPLES_SHOWN];
    const size_t n_ids = TC_MIN(group->n_examples, TC_COUNT(ids));
    for (size_t i = 0; i < n_ids; i++)
        ids[i] = group->examples[i].id;
    const uint64_t *positions = group->examples->positions;
    tc_page_add_group(page, &(tc_page_group){group->number,
                                             status,
                                             title,
                                             tc_group_description(group, arena),
                                             group->n_cases,
                                             n_ids,
                                             ids,
                                             {{positions[0], positions[1]}, (uint32_t)status}});
}
