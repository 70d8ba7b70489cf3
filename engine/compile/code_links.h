/* Which functions of a library name which others in their machine code. Debug data alone leaves out
 * the targets of some calls. */
#ifndef TC_COMPILE_CODE_LINKS_H
#define TC_COMPILE_CODE_LINKS_H

#include "engine/support/arena.h"
#include "engine/support/error.h"

/* Both are the addresses in the file at which a symbol starts. */
typedef struct {
    uint64_t from, to;
} tc_code_link;

typedef struct {
    size_t n_items;
    tc_code_link *items;
    bool is_read;
} tc_code_links;

/* Runs objdump. The links live in the arena. */
bool tc_code_links_read(const char *path, tc_arena *arena, tc_code_links *links, tc_error *err);

#endif
