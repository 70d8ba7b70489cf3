/* Notes each whole access in its window, and replays those notes if the shadow is needed. */
#include "engine/check/whole.h"

#include "engine/check/state.h"

enum { WINDOWS_MAX = 32 }; /* each access looks at them all */

static bool may_store(const tc_window *window)
{
    return window->field->role != TC_ROLE_IN;
}

void tc_whole_start_vertex(tc_checker *checker)
{
    checker->is_unmarked = true;
    if (checker->has_past_marks || checker->doubts.are_followed || checker->spans_tiles ||
        checker->windows.n_items > WINDOWS_MAX)
        tc_whole_mark(checker);
}

/* The only window that shares a word with the range; or NULL. */
static tc_window *find_lone_window(tc_windows windows, tc_interval range)
{
    const tc_interval words = tc_whole_words(range);
    tc_window *found = NULL;
    for (size_t i = 0; i < windows.n_items; i++) {
        const tc_interval bounds = windows.items[i].bounds;
        if (bounds.start >= words.end || bounds.end <= words.start)
            continue;
        if (found)
            return NULL;
        found = &windows.items[i];
    }
    return found;
}

static bool is_permitted(const tc_checker *checker, const tc_window *window, bool is_store)
{
    const tc_interval bounds = window->bounds;
    return is_store ? may_store(window)
                    : !memchr(tc_checker_tile(checker)->authors + bounds.start, TC_BY_NOBODY,
                              bounds.end - bounds.start);
}

bool tc_whole_take(const tc_context *context, const tc_access *access, tc_interval range)
{
    tc_checker *checker = context->checker;
    tc_window *window = find_lone_window(checker->windows, range);
    if (!window || window->whole_use != TC_UNUSED || range.start == range.end ||
        window->bounds.start != range.start || window->bounds.end != range.end ||
        (access->meant && access->meant != window) ||
        !is_permitted(checker, window, access->is_store)) {
        tc_whole_mark(checker);
        return false;
    }
    window->whole_use = access->is_store ? TC_STORED_WHOLE : TC_LOADED_WHOLE;
    window->whole_stamp = context->stamp | access->site;
    if (access->is_store) /* the judges ask for it after the run */
        tc_shadow_stamp_store(checker->shadow, range, window->whole_stamp);
    return true;
}

void tc_whole_mark(tc_checker *checker)
{
    if (!checker->is_unmarked)
        return;
    checker->is_unmarked = false;
    for (size_t i = 0; i < checker->windows.n_items; i++) {
        const tc_window *it = &checker->windows.items[i];
        tc_shadow_grant(checker->shadow, it->bounds, tc_checker_tile(checker)->authors,
                        may_store(it));
        if (checker->has_past_marks)
            tc_shadow_withhold(checker->shadow, it->bounds, may_store(it));
        if (it->whole_use == TC_LOADED_WHOLE)
            tc_shadow_mark_load(checker->shadow, it->bounds, it->whole_stamp, true);
        else if (it->whole_use == TC_STORED_WHOLE)
            tc_shadow_mark_store(checker->shadow, it->bounds, it->whole_stamp, true);
    }
}
