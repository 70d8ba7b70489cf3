/* Hands a group of cases to the page. */
#ifndef TC_REPORT_PAGE_GROUP_H
#define TC_REPORT_PAGE_GROUP_H

#include "tools/html/page.h"
#include "tools/report/groups.h"

/* Failure shows in the arena. */
void tc_page_show_group(tc_page *page, const tc_group *group, size_t status, const char *title,
                        tc_arena *arena);

#endif
