/* A step's tiles become runs of neighbours, so that a whole device takes two numbers. */
#include "tools/html/steps.h"

#include "tools/wording/record.h"

enum { STEPS_SHOWN = 40, FINDINGS_FOLLOWED = 4, RUNS_SHOWN = 64, NAMES_SHOWN = 4 };

int64_t tc_html_step_of(const tc_finding *finding)
{
    if (finding->moment.clock == TC_EXCHANGE_CLOCK)
        return finding->moment.step;
    return finding->has_step ? (int64_t)finding->step : -1;
}

bool tc_html_shows_step(const tc_record *record, size_t step, size_t n_first)
{
    for (size_t i = 0, n_followed = 0; i < record->n_findings && n_followed < FINDINGS_FOLLOWED;
         i++) {
        const int64_t named = tc_html_step_of(&record->findings[i]);
        if (named == (int64_t)step)
            return true;
        n_followed += named >= 0;
    }
    return step < n_first;
}

static void put_tiles(tc_json *json, const tc_step_outcome *step)
{
    bool is_used[TC_TILES_MAX + 1] = {false};
    for (size_t i = 0; i < step->n_activities; i++)
        is_used[step->activities[i].tile % TC_TILES_MAX] = true;
    for (size_t i = 0; i < step->n_events; i++)
        is_used[step->events[i].tile % TC_TILES_MAX] = true;
    uint64_t n_tiles = 0, n_runs = 0;
    tc_json_open_array(json, "tiles");
    for (uint32_t tile = 0, first = 0; tile < TC_TILES_MAX; tile++) {
        n_tiles += is_used[tile];
        if (!is_used[tile]) {
            first = tile + 1;
        } else if (!is_used[tile + 1] && n_runs++ < RUNS_SHOWN) {
            tc_json_open_array(json, NULL);
            tc_json_unsigned(json, NULL, first);
            tc_json_unsigned(json, NULL, tile);
            tc_json_close(json);
        }
    }
    tc_json_close(json);
    tc_json_unsigned(json, "n_tiles", n_tiles);
    tc_json_bool(json, "has_more_tiles", step->n_dropped_events > 0);
}

/* The first few different names; one more stands for all the rest. */
typedef struct {
    size_t n_items;
    const char *items[NAMES_SHOWN + 1];
} name_list;

static void add_name(name_list *names, const char *name)
{
    for (size_t i = 0; i < names->n_items; i++)
        if (strcmp(names->items[i], name) == 0)
            return;
    if (names->n_items <= NAMES_SHOWN)
        names->items[names->n_items++] = name;
}

static void put_names(tc_json *json, const char *key, const name_list *names)
{
    tc_json_open_array(json, key);
    for (size_t i = 0; i < names->n_items; i++)
        tc_json_string(json, NULL, i < NAMES_SHOWN ? names->items[i] : "others");
    tc_json_close(json);
}

static void put_step(tc_json *json, const tc_record *record, size_t number)
{
    const tc_step_outcome *step = &record->outcome.steps[number];
    name_list kernels = {0}, changed = {0};
    for (size_t i = 0; i < step->n_activities; i++)
        add_name(&kernels, step->activities[i].kernel);
    for (size_t i = 0; i < step->n_pages; i++)
        add_name(&changed, record->tensors[step->pages[i].tensor].name);
    tc_json_open_object(json, NULL);
    tc_json_unsigned(json, "number", number);
    tc_json_string(json, "name", step->name);
    tc_json_string(json, "kind", tc_step_kind_names[step->kind]);
    if (record->outcome.has_cycles)
        tc_json_unsigned(json, "cycles", step->cycles);
    put_names(json, "kernels", &kernels);
    put_names(json, "changed", &changed);
    put_tiles(json, step);
    tc_json_close(json);
}

void tc_html_steps(tc_json *json, const tc_record *record)
{
    if (!record->outcome.has_pages)
        return;
    tc_json_open_object(json, "program");
    tc_json_unsigned(json, "n_steps", record->outcome.n_steps);
    tc_json_bool(json, "was_stopped", record->outcome.was_stopped);
    tc_json_open_array(json, "steps");
    for (size_t i = 0; i < record->outcome.n_steps; i++)
        if (tc_html_shows_step(record, i, STEPS_SHOWN))
            put_step(json, record, i);
    tc_json_close(json);
    tc_json_close(json);
}
