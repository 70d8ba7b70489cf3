/* A value is written first and measured afterwards. */
#include "tools/html/part.h"

enum { REFUSALS_MAX = 8 };

tc_json tc_part_extend(tc_page_part *part)
{
    return tc_json_extend_list(&part->list);
}

bool tc_part_keep(tc_page_part *part, size_t limit_bytes)
{
    const bool fits = part->list.length <= limit_bytes;
    if (fits)
        part->kept_length = part->list.length;
    else
        tc_text_truncate(&part->list, part->kept_length);
    part->n_items += fits;
    part->n_refused += !fits;
    return fits;
}

bool tc_part_is_open(const tc_page_part *part)
{
    return part->n_refused < REFUSALS_MAX;
}

void tc_part_put(tc_json *json, const char *key, const tc_page_part *part)
{
    tc_json_open_array(json, key);
    tc_json_copy_list(json, &part->list);
    tc_json_close(json);
}

void tc_part_free(tc_page_part *part)
{
    tc_text_free(&part->list);
    *part = (tc_page_part){0};
}
