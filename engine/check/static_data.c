/* Another kernel may have the same section at another address, so its marks are put aside between
 * vertices. */
#include "engine/check/static_data.h"

#include "engine/check/doubt.h"
#include "engine/check/state.h"

struct tc_static_use {
    tc_static_use *next;
    const void *identity;
    tc_shared_area area;
    tc_interval bounds; /* empty unless the running vertex has it */
    uint8_t *readers, *writers;
    tc_stamp *loads, *stores; /* for each word */
};

static tc_static_use *find_use(tc_checker *checker, const void *identity, size_t size_bytes)
{
    tc_static_data *data = &checker->static_data;
    for (tc_static_use *it = data->uses; it; it = it->next)
        if (it->identity == identity)
            return it;
    const tc_static_use fresh = {
        .next = data->uses,
        .identity = identity,
        .area = {.name = "a static variable", .size_bytes = size_bytes, .arena = &data->arena}};
    tc_static_use *use = tc_arena_copy(&data->arena, &fresh, sizeof fresh);
    data->uses = use ? use : data->uses;
    return use;
}

tc_shared_area *tc_static_data_area(tc_checker *checker, const void *identity, size_t size_bytes)
{
    tc_static_use *use = find_use(checker, identity, size_bytes);
    return use ? &use->area : NULL;
}

static size_t count_words(const tc_static_use *use)
{
    return tc_ceil_div(use->area.size_bytes, 4);
}

static bool have_marks(tc_static_use *use)
{
    if (!use->readers) {
        use->readers = TC_NEW(use->area.arena, uint8_t, use->area.size_bytes);
        use->writers = TC_NEW(use->area.arena, uint8_t, use->area.size_bytes);
        use->loads = TC_NEW(use->area.arena, tc_stamp, count_words(use));
        use->stores = TC_NEW(use->area.arena, tc_stamp, count_words(use));
    }
    return !use->area.arena->failed;
}

void tc_static_data_enter(tc_checker *checker, const void *identity, tc_interval bounds)
{
    if (!checker->program->has_users_steps)
        return;
    tc_static_use *use = find_use(checker, identity, bounds.end - bounds.start);
    if (!use || !have_marks(use)) {
        checker->program->arena->failed = true;
        return;
    }
    tc_shadow *shadow = checker->shadow;
    use->bounds = bounds;
    memcpy(shadow->past_readers + bounds.start, use->readers, use->area.size_bytes);
    memcpy(shadow->past_writers + bounds.start, use->writers, use->area.size_bytes);
    memcpy(shadow->first_loads + bounds.start / 4, use->loads, count_words(use) * sizeof(tc_stamp));
    memcpy(shadow->last_stores + bounds.start / 4, use->stores,
           count_words(use) * sizeof(tc_stamp));
    tc_shadow_withhold(shadow, bounds, true);
    checker->has_past_marks = true;
    tc_doubts_withhold(checker);
}

static void put_marks_aside(tc_shadow *shadow, tc_static_use *use)
{
    const uint32_t start = use->bounds.start;
    tc_shadow_retire(shadow, use->bounds);
    memcpy(use->readers, shadow->past_readers + start, use->area.size_bytes);
    memcpy(use->writers, shadow->past_writers + start, use->area.size_bytes);
    memcpy(use->loads, shadow->first_loads + start / 4, count_words(use) * sizeof(tc_stamp));
    memcpy(use->stores, shadow->last_stores + start / 4, count_words(use) * sizeof(tc_stamp));
    use->bounds = (tc_interval){0};
}

void tc_static_data_leave(tc_checker *checker)
{
    if (!checker->program->has_users_steps)
        tc_static_data_forget(checker);
    for (tc_static_use *it = checker->static_data.uses; it; it = it->next)
        if (it->bounds.end)
            put_marks_aside(checker->shadow, it);
}

void tc_static_data_forget(tc_checker *checker)
{
    tc_static_data *data = &checker->static_data;
    if (data->uses || data->arena.failed)
        tc_arena_reset(&data->arena);
    data->uses = NULL;
}
