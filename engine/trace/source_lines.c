/* Sorts the instructions by their place in the source, joins neighbours, and sorts them back. */
#include "engine/trace/source_lines.h"

#include <stdlib.h>
#include <string.h>

static int compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int compare_texts(const char *a, const char *b)
{
    return strcmp(a ? a : "", b ? b : "");
}

static int compare_places(const tc_profile_line *a, const tc_profile_line *b)
{
    int order = compare_numbers(a->source.line, b->source.line);
    order = order ? order : compare_texts(a->source.file, b->source.file);
    return order ? order : compare_texts(a->calls, b->calls);
}

static int by_address(const void *left, const void *right)
{
    const tc_profile_line *a = ((const tc_source_line *)left)->first,
                          *b = ((const tc_source_line *)right)->first;
    return a->address != b->address ? compare_numbers(a->address, b->address) : (a > b) - (a < b);
}

static int by_place(const void *left, const void *right)
{
    const tc_source_line *a = left, *b = right;
    const int order = compare_places(a->first, b->first);
    return order ? order : by_address(a, b);
}

static int by_falling_cycles(const void *left, const void *right)
{
    const tc_source_line *a = left, *b = right;
    return a->cycles != b->cycles ? compare_numbers(b->cycles, a->cycles) : by_address(a, b);
}

tc_source_lines tc_source_lines_of(const tc_record_profile *profile, tc_arena *arena)
{
    tc_source_line *items = TC_NEW(arena, tc_source_line, profile->n_lines);
    tc_source_lines lines = {.items = items};
    if (!items)
        return lines;
    for (size_t i = 0; i < profile->n_lines; i++) {
        const tc_profile_line *it = &profile->lines[i];
        items[i] = (tc_source_line){it, 1, it->count, it->cycles};
        lines.cycles += it->cycles;
    }
    qsort(items, profile->n_lines, sizeof *items, by_place);
    for (size_t i = 0; i < profile->n_lines; i++) {
        tc_source_line *last = &items[lines.n_items - (i > 0)];
        if (i == 0 || compare_places(last->first, items[i].first) != 0) {
            items[lines.n_items++] = items[i];
            continue;
        }
        last->n_instructions += last->first->address != items[i].first->address;
        last->count += items[i].count;
        last->cycles += items[i].cycles;
    }
    qsort(items, lines.n_items, sizeof *items, by_address);
    return lines;
}

tc_source_lines tc_source_lines_by_cycles(tc_source_lines lines, tc_arena *arena)
{
    lines.items = tc_arena_copy(arena, lines.items, lines.n_items * sizeof *lines.items);
    if (!lines.items)
        return (tc_source_lines){0};
    qsort(lines.items, lines.n_items, sizeof *lines.items, by_falling_cycles);
    return lines;
}
