/* Parses the output of `objdump --disassemble`:
 *
 *     0000000000001139 <reference>:
 *         1147:  call   1109 <kernel>
 */
#include "engine/compile/code_links.h"

#include "engine/host/binutils.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The address before "<symbol>"; 0 if the line has none, or an offset from it. */
static uint64_t find_target(const char *line)
{
    const char *symbol = strstr(line, " <");
    if (!symbol || strpbrk(symbol, "+-"))
        return 0;
    const char *digits = symbol;
    while (digits > line && isxdigit((unsigned char)digits[-1]))
        digits--;
    return strtoull(digits, NULL, 16);
}

static bool parse(char *listing, tc_arena *arena, tc_code_links *links)
{
    uint64_t from = 0;
    for (char *line; (line = strsep(&listing, "\n"));) {
        const uint64_t to = find_target(line);
        if (!to)
            continue;
        if (!strchr(line, '\t')) {
            from = to;
            continue;
        }
        if (!(links->items =
                  tc_arena_grow(arena, links->items, links->n_items, sizeof *links->items)))
            return false;
        links->items[links->n_items++] = (tc_code_link){from, to};
    }
    return true;
}

bool tc_code_links_read(const char *path, tc_arena *arena, tc_code_links *links, tc_error *err)
{
    tc_text listing = {0};
    tc_code_links read = {.is_read = true};
    const bool ok = tc_binutils_list("objdump", "--disassemble", path, &listing, err) &&
                    (parse(listing.bytes, arena, &read) || tc_fail_memory(err));
    tc_text_free(&listing);
    if (ok)
        *links = read;
    return ok;
}
