/* A list of JSON values that stays within a number of bytes. */
#ifndef TC_HTML_PART_H
#define TC_HTML_PART_H

#include "engine/support/json.h"

enum { TC_PAGE_KB = 1000, TC_SMALL_PART_BYTES = 200 * TC_PAGE_KB };

/* A zeroed one is empty. */
typedef struct {
    tc_text list;
    size_t n_items, n_refused;
    size_t kept_length;
} tc_page_part;

/* Write one value with the result, and then call tc_part_keep. */
tc_json tc_part_extend(tc_page_part *part);
/* Takes the value back, and returns false, if the list has passed the limit. */
bool tc_part_keep(tc_page_part *part, size_t limit_bytes);
/* One large value must not close a part, but trying for ever would read every record. */
bool tc_part_is_open(const tc_page_part *part);
void tc_part_put(tc_json *json, const char *key, const tc_page_part *part); /* as an array */
void tc_part_free(tc_page_part *part);

#endif
