/* An id lists its keys by name, so what it says of one axis is the spelling of a choice, and the
 * start of an id is the start of one. Each axis is bisected for that, and what fits is expanded. */
#include "engine/spec/search.h"

#include "engine/spec/axis.h"
#include "engine/spec/expand.h"
#include "engine/support/text.h"

#include <stdlib.h>

/* From here on, a real number's spelling may have an exponent. */
static const int64_t PLAIN_NUMBER_LIMIT = 1000000000000000;

/* As "key=value,key=value,". `values` are by key, and that of `open_key` gets no comma. */
static const char *spell(const tc_test *test, size_t axis, const char *const *values,
                         size_t open_key, tc_arena *arena)
{
    tc_text text = {0};
    for (size_t i = 0; i < test->n_keys; i++) {
        const size_t key = test->keys_by_name[i];
        const char *const parts[] = {test->keys[key].id_text, "=", values[key],
                                     key == open_key ? "" : ","};
        for (size_t j = 0; test->keys[key].axis == axis && values[key] && j < TC_COUNT(parts); j++)
            tc_text_puts(&text, parts[j]);
    }
    return tc_text_take(&text, arena);
}

/* NULL if it holds variables. */
static const char *spell_choice(const tc_test *test, size_t axis, const tc_choice *choice,
                                tc_arena *arena)
{
    const char *values[TC_SPEC_AXES_MAX] = {0};
    for (size_t i = 0; i < choice->n_bindings; i++) {
        if (choice->bindings[i].has_variables)
            return NULL;
        values[choice->bindings[i].key] = choice->bindings[i].id_text;
    }
    return spell(test, axis, values, SIZE_MAX, arena);
}

static int by_text(const void *a, const void *b)
{
    return strcmp(((const tc_spelt_choice *)a)->text, ((const tc_spelt_choice *)b)->text);
}

bool tc_search_prepare(tc_test *test, tc_arena *arena)
{
    for (size_t i = 0; i < test->n_axes; i++) {
        tc_axis *axis = &test->axes[i];
        if (!axis->choices)
            continue;
        if (!(axis->by_id = TC_NEW(arena, tc_spelt_choice, axis->n_choices)))
            return false;
        for (uint64_t choice = 0, end = axis->n_choices; choice < axis->n_choices; choice++) {
            const char *text = spell_choice(test, i, &axis->choices[choice], arena);
            axis->by_id[text ? axis->n_spelt++ : --end] = (tc_spelt_choice){text, choice};
        }
        qsort(axis->by_id, axis->n_spelt, sizeof *axis->by_id, by_text);
    }
    return !arena->failed;
}

bool tc_search_take_step(tc_search *search)
{
    search->is_unsure |= search->n_steps_left == 0;
    search->n_steps_left -= !search->is_unsure;
    return !search->is_unsure;
}

void tc_search_note_case(tc_search *search, uint64_t ordinal)
{
    search->n_found++;
    search->last_ordinal = ordinal;
    if (search->visit)
        search->visit(search->context, ordinal);
}

typedef struct {
    const tc_test *test;
    const char *tail;
    bool is_prefix;
    tc_search *search;
    tc_arena scratch;
    const char *wanted[TC_SPEC_AXES_MAX]; /* by key: its value in the id, or NULL */
    size_t open_key;                      /* the one whose value may go on, or SIZE_MAX */
    const char *spelt[TC_SPEC_AXES_MAX];  /* by axis */
} finder;

static bool fits(const char *text, const char *wanted, bool is_prefix)
{
    return strncmp(text, wanted, strlen(wanted) + !is_prefix) == 0;
}

static void try_combination(finder *f, uint64_t number)
{
    tc_search *search = f->search;
    const char *id;
    tc_arena_reset(&f->scratch);
    const tc_expansion expansion = tc_expand_for_id(f->test, number, &f->scratch, &id);
    search->arena->failed |= f->scratch.failed;
    if (!id || strlen(id) > TC_SPEC_ID_BYTES_MAX) {
        /* Only a combination that is left out may have so long an id. */
        search->is_unsure |= !id || tc_expansion_has_id(expansion);
        return;
    }
    const char *tail = id + strlen(f->test->id);
    search->is_whole_id |= strcmp(tail, f->tail) == 0;
    if (tc_expansion_has_id(expansion) && fits(tail, f->tail, f->is_prefix))
        tc_search_note_case(search, f->test->first_ordinal + number);
}

static void search_axis(finder *f, size_t axis, uint64_t number);

/* `number` stands for the choices of the earlier axes. False if the search is over. */
static bool try_choice(finder *f, size_t axis, uint64_t number, uint64_t choice)
{
    if (tc_search_take_step(f->search))
        search_axis(f, axis + 1, number * f->test->axes[axis].n_choices + choice);
    return !f->search->is_unsure;
}

static void try_numbers(finder *f, size_t axis, uint64_t number, int64_t low, int64_t high)
{
    const tc_axis *range = &f->test->axes[axis];
    low = TC_MAX(low, range->low);
    high = TC_MIN(high, range->low + (int64_t)(range->n_choices - 1));
    for (int64_t i = 0; low <= high && i <= high - low; i++)
        if (!try_choice(f, axis, number, (uint64_t)(low - range->low + i)))
            return;
}

static void search_range(finder *f, size_t axis, uint64_t number)
{
    const tc_axis *range = &f->test->axes[axis];
    const char *wanted = f->wanted[range->key];
    const bool is_open = range->key == f->open_key;
    if (f->is_prefix && (range->low <= -PLAIN_NUMBER_LIMIT ||
                         range->low > PLAIN_NUMBER_LIMIT - (int64_t)range->n_choices)) {
        f->search->is_unsure = true;
        return;
    }
    if (f->is_prefix && (!wanted || (is_open && (!wanted[0] || strcmp(wanted, "-") == 0))))
        try_numbers(f, axis, number, INT64_MIN, INT64_MAX);
    int64_t low;
    if (!wanted || !tc_axis_parse_number(wanted, &low))
        return;
    /* 12 is also the start of 120 to 129, of 1200 to 1299, and so on. */
    for (int64_t high = low;; low = 10 * low - (low < 0 ? 9 : 0)) {
        try_numbers(f, axis, number, low, high);
        if (!is_open || low == 0 || low <= -PLAIN_NUMBER_LIMIT || low >= PLAIN_NUMBER_LIMIT)
            return;
        high = 10 * high + (high > 0 ? 9 : 0);
    }
}

static bool could_fit(const finder *f, const tc_choice *choice)
{
    for (size_t i = 0; i < choice->n_bindings; i++) {
        const tc_binding *binding = &choice->bindings[i];
        const char *wanted = f->wanted[binding->key];
        if (wanted ? !binding->has_variables &&
                         !fits(binding->id_text, wanted, binding->key == f->open_key)
                   : !f->is_prefix)
            return false;
    }
    return true;
}

static void search_list(finder *f, size_t axis, uint64_t number)
{
    const tc_axis *list = &f->test->axes[axis];
    uint64_t at = 0;
    for (uint64_t end = list->n_spelt; at < end;) {
        const uint64_t middle = at + (end - at) / 2;
        if (strcmp(list->by_id[middle].text, f->spelt[axis]) < 0)
            at = middle + 1;
        else
            end = middle;
    }
    for (; at < list->n_spelt && fits(list->by_id[at].text, f->spelt[axis], f->is_prefix); at++)
        if (!try_choice(f, axis, number, list->by_id[at].choice))
            return;
    for (at = list->n_spelt; at < list->n_choices; at++) {
        const uint64_t choice = list->by_id[at].choice;
        if (!(could_fit(f, &list->choices[choice]) ? try_choice(f, axis, number, choice)
                                                   : tc_search_take_step(f->search)))
            return;
    }
}

static void search_axis(finder *f, size_t axis, uint64_t number)
{
    if (axis == f->test->n_axes)
        try_combination(f, number);
    else if (f->test->axes[axis].choices)
        search_list(f, axis, number);
    else
        search_range(f, axis, number);
}

/* False if the tail has a key that the test lacks. */
static bool read_tail(finder *f)
{
    const tc_test *test = f->test;
    const char *pairs = f->tail + (f->tail[0] == '/');
    char *rest = tc_arena_string(f->search->arena, pairs, strlen(pairs));
    for (char *value; (value = strsep(&rest, ","));) {
        const char *name = strsep(&value, "=");
        size_t key = 0;
        while (key < test->n_keys && strcmp(test->keys[key].id_text, name) != 0)
            key++;
        if (!value)
            continue;
        if (key == test->n_keys)
            return false;
        f->wanted[key] = value;
        if (!rest && f->is_prefix)
            f->open_key = key;
    }
    for (size_t axis = 0; axis < test->n_axes; axis++)
        f->spelt[axis] = spell(test, axis, f->wanted, f->open_key, f->search->arena);
    return true;
}

void tc_search_test(const tc_test *test, const char *tail, bool is_prefix, tc_search *search)
{
    finder f = {test, tail, is_prefix, search, .open_key = SIZE_MAX};
    if (read_tail(&f) && !search->arena->failed)
        search_axis(&f, 0, 0);
    search->is_unsure |= search->arena->failed;
    tc_arena_free(&f.scratch);
}
