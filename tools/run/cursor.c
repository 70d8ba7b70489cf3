/* Sorts the places of a run's records once, and then only moves forward through them. */
#include "tools/run/cursor.h"

#include <stdlib.h>

typedef struct {
    uint64_t ordinal, position;
} place;

static bool add_place(const tc_entry_summary *entry, void *context, tc_error *err)
{
    tc_text *places = context;
    tc_text_append(places, &(place){entry->ordinal, entry->position}, sizeof(place));
    return !places->failed || tc_fail_memory(err);
}

static int compare_places(const void *left, const void *right)
{
    const place *a = left, *b = right;
    return (a->ordinal > b->ordinal) - (a->ordinal < b->ordinal);
}

bool tc_cursor_open(tc_cursor *cursor, const char *folder, tc_error *err)
{
    *cursor = (tc_cursor){.run = tc_run_open(folder, err)};
    if (!cursor->run || !tc_run_each(cursor->run, add_place, &cursor->places, err))
        return false;
    if (cursor->places.length)
        qsort(cursor->places.bytes, cursor->places.length / sizeof(place), sizeof(place),
              compare_places);
    return true;
}

void tc_cursor_close(tc_cursor *cursor)
{
    tc_run_close(cursor->run);
    tc_text_free(&cursor->places);
}

static const place *next_place(const tc_cursor *cursor)
{
    const place *places = (const void *)cursor->places.bytes;
    return cursor->n_passed < cursor->places.length / sizeof(place) ? &places[cursor->n_passed]
                                                                    : NULL;
}

bool tc_cursor_peek(const tc_cursor *cursor, uint64_t *ordinal)
{
    const place *next = next_place(cursor);
    if (next)
        *ordinal = next->ordinal;
    return next != NULL;
}

bool tc_cursor_read(tc_cursor *cursor, uint64_t ordinal, tc_arena *arena, tc_record *record,
                    tc_error *err)
{
    *record = (tc_record){0};
    for (const place *next; (next = next_place(cursor)) && next->ordinal <= ordinal;) {
        cursor->n_passed++;
        if (next->ordinal == ordinal)
            return tc_run_read(cursor->run, next->position, arena, record, err);
    }
    return true;
}
