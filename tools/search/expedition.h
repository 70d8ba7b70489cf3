/* Runs several explorers at once, each in a process of its own, and gathers their finds. */
#ifndef TC_SEARCH_EXPEDITION_H
#define TC_SEARCH_EXPEDITION_H

#include "tools/search/explorer.h"
#include "tools/search/find_text.h"

typedef struct {
    /* Set these, and zero the rest. */
    const tc_exploration *plan;
    uint64_t first_seed; /* each further explorer has the next */
    uint32_t n_explorers;
    const char *command;     /* that repeats a find, but for its seed and its tries */
    const char *save_folder; /* or NULL */

    size_t n_finds; /* one for each cause */
    tc_find_text *printed, *saved;
    uint64_t n_tries, n_unasked;
    tc_phrase first_unasked;
    size_t n_lines, n_lines_reached;
} tc_expedition;

/* The results live in the arena. After an error, they are those so far. */
bool tc_expedition_run(tc_expedition *expedition, tc_arena *arena, tc_error *err);

#endif
