/* Keeps each list of the page's data as JSON within its budget, and at the end puts them into the
 * template with the style sheet and scripts. */
#include "tools/html/page.h"

#include "engine/numeric/type.h"
#include "engine/support/arena.h"
#include "engine/support/embed.h"
#include "engine/support/hash.h"
#include "engine/support/json.h"
#include "tools/wording/case_id.h"
#include "tools/wording/run_state.h"

#include <inttypes.h>
#include <stdlib.h>

TC_EMBED(tc_page_html, "tools/html/page.html");
TC_EMBED(tc_page_css, "tools/html/page.css");
TC_EMBED(tc_page_js, "tools/html/page.js");
TC_EMBED(tc_page_coverage_js, "tools/html/coverage.js");
TC_EMBED(tc_page_pictures_js, "tools/html/pictures.js");

enum {
    KB = 1000,
    N_CELLS = TC_TYPE_COUNT * TC_TYPE_COUNT,
    TEST_SLOTS = 4096,
    TESTS_MAX = TEST_SLOTS / 2,
    SMALL_PART_BYTES = 200 * KB, /* for each of the tests' names, the groups and the manifest */
    SOURCES_BYTES = 2000 * KB,
};

/* With the small parts and the page's own files, these stay below 10 MB. Sources take their room
 * from the details. */
static const struct {
    size_t row_bytes, detail_bytes;
} budgets[TC_SHARE_COUNT] = {
    [TC_SHARE_EXAMPLES] = {0, 1000 * KB},    [TC_SHARE_FIRST_BAD] = {400 * KB, 1500 * KB},
    [TC_SHARE_BAD] = {1200 * KB, 2000 * KB}, [TC_SHARE_FIRST_GOOD] = {400 * KB, 1000 * KB},
    [TC_SHARE_GOOD] = {1000 * KB, 300 * KB},
};

typedef struct {
    uint64_t of[TC_PAGE_STATUSES_MAX];
} status_counts;

typedef struct {
    const char *name;
    status_counts counts;
} counted_test;

typedef struct {
    tc_text list; /* of JSON values */
    unsigned n_refused;
} page_part;

struct tc_page {
    const char *const *statuses;
    size_t n_statuses, n_groups_shown;
    tc_arena arena;
    status_counts all, cells[N_CELLS], other_tests;
    counted_test tests[TEST_SLOTS];
    size_t n_tests, name_bytes;
    uint64_t n_groups;
    bool is_unfinished;
    page_part cell_rows; /* each cell's first, so that no cell leads nowhere */
    page_part rows[TC_SHARE_COUNT], details[TC_SHARE_COUNT], groups, manifest, remarks, sources;
};

tc_page *tc_page_new(const char *const *statuses, size_t n_statuses, size_t n_groups_shown)
{
    tc_page *page = calloc(1, sizeof *page);
    if (page) {
        page->statuses = statuses;
        page->n_statuses = n_statuses;
        page->n_groups_shown = n_groups_shown;
    }
    return page;
}

void tc_page_free(tc_page *page)
{
    if (!page)
        return;
    for (size_t i = 0; i < TC_SHARE_COUNT; i++) {
        tc_text_free(&page->rows[i].list);
        tc_text_free(&page->details[i].list);
    }
    tc_text_free(&page->cell_rows.list);
    tc_text_free(&page->groups.list);
    tc_text_free(&page->manifest.list);
    tc_text_free(&page->remarks.list);
    tc_text_free(&page->sources.list);
    tc_arena_free(&page->arena);
    free(page);
}

/* One large item must not close a part, but trying for ever would read every record. */
static bool is_open(const page_part *p)
{
    return p->n_refused < 8;
}

/* Takes back what was added since `start` if that passed the budget. */
static bool settle(page_part *p, size_t start, size_t budget_bytes)
{
    if (p->list.length <= budget_bytes)
        return true;
    tc_text_truncate(&p->list, start);
    p->n_refused++;
    return false;
}

static status_counts *counts_of_test(tc_page *page, const char *id)
{
    const size_t length = tc_id_test_length(id);
    size_t slot = tc_hash_short(id, length, 0) % TEST_SLOTS;
    for (; page->tests[slot].name; slot = (slot + 1) % TEST_SLOTS)
        if (!strncmp(page->tests[slot].name, id, length) && !page->tests[slot].name[length])
            return &page->tests[slot].counts;
    if (page->n_tests == TESTS_MAX || page->name_bytes + length > SMALL_PART_BYTES)
        return &page->other_tests;
    page->n_tests++;
    page->name_bytes += length;
    page->tests[slot].name = tc_arena_string(&page->arena, id, length);
    return &page->tests[slot].counts;
}

static bool add_row(page_part *rows, size_t budget_bytes, const tc_page *page,
                    const tc_page_case *c, int cell)
{
    const size_t start = rows->list.length;
    if (!is_open(rows))
        return false;
    tc_json json = tc_json_extend_list(&rows->list);
    tc_json_open_array(&json, NULL);
    tc_json_string(&json, NULL, c->id);
    tc_json_string(&json, NULL, page->statuses[c->status]);
    tc_json_string(&json, NULL, c->kinds);
    tc_json_signed(&json, NULL, cell);
    tc_json_close(&json);
    return settle(rows, start, budget_bytes);
}

bool tc_page_add_case(tc_page *page, const tc_page_case *c, tc_page_share *share)
{
    const int cell =
        c->cast_from < 0 || c->cast_to < 0 ? -1 : c->cast_from * TC_TYPE_COUNT + c->cast_to;
    page->all.of[c->status]++;
    const bool opens_test = counts_of_test(page, c->id)->of[c->status]++ == 0;
    const bool opens_cell = cell >= 0 && page->cells[cell].of[c->status]++ == 0;
    if (opens_test || opens_cell)
        *share = c->is_bad ? TC_SHARE_FIRST_BAD : TC_SHARE_FIRST_GOOD;
    else
        *share = c->is_bad ? TC_SHARE_BAD : TC_SHARE_GOOD;
    const bool is_listed =
        opens_cell ? add_row(&page->cell_rows, SMALL_PART_BYTES, page, c, cell)
                   : add_row(&page->rows[*share], budgets[*share].row_bytes, page, c, cell);
    return is_listed && is_open(&page->details[*share]);
}

void tc_page_add_detail(tc_page *page, tc_page_share share, const tc_text *detail)
{
    page_part *details = &page->details[share];
    const size_t start = details->list.length;
    tc_json json = tc_json_extend_list(&details->list);
    tc_json_copy_list(&json, detail);
    size_t all_bytes = 0;
    for (size_t i = 0; i < TC_SHARE_COUNT; i++)
        all_bytes += budgets[i].detail_bytes;
    settle(details, start,
           budgets[share].detail_bytes * (all_bytes - page->sources.list.length) / all_bytes);
}

bool tc_page_add_group(tc_page *page, const tc_page_group *group)
{
    const size_t start = page->groups.list.length;
    if (++page->n_groups > page->n_groups_shown)
        return false;
    tc_json json = tc_json_extend_list(&page->groups.list);
    tc_json_open_object(&json, NULL);
    tc_json_string(&json, "title", group->title);
    tc_json_string(&json, "shared", group->shared);
    tc_json_unsigned(&json, "count", group->n_cases);
    tc_json_string(&json, "id", group->example_id);
    tc_json_close(&json);
    return settle(&page->groups, start, SMALL_PART_BYTES) &&
           is_open(&page->details[TC_SHARE_EXAMPLES]);
}

bool tc_page_add_source(tc_page *page, const tc_text *source, bool has_text)
{
    const size_t start = page->sources.list.length;
    tc_json json = tc_json_extend_list(&page->sources.list);
    tc_json_copy_list(&json, source);
    return settle(&page->sources, start, SOURCES_BYTES + (has_text ? 0 : SMALL_PART_BYTES));
}

void tc_page_add_manifest_line(tc_page *page, const char *key, const char *a, const char *b)
{
    const size_t start = page->manifest.list.length;
    tc_json json = tc_json_extend_list(&page->manifest.list);
    tc_json_open_array(&json, NULL);
    tc_json_string(&json, NULL, key);
    tc_json_string(&json, NULL, a);
    tc_json_string(&json, NULL, b);
    tc_json_close(&json);
    settle(&page->manifest, start, SMALL_PART_BYTES);
}

void tc_page_add_remark(tc_page *page, const char *fmt, ...)
{
    tc_json json = tc_json_extend_list(&page->remarks.list);
    va_list args;
    va_start(args, fmt);
    tc_json_string(&json, NULL, tc_arena_vprintf(&page->arena, fmt, args));
    va_end(args);
}

void tc_page_add_state(tc_page *page, const tc_run *run)
{
    tc_text start = {0}, unfinished = {0};
    tc_start_text(&start, run, false);
    tc_page_add_remark(page, "%s started at %s.", tc_run_folder(run),
                       tc_text_take(&start, &page->arena));
    tc_unfinished_text(&unfinished, run);
    page->is_unfinished |= !tc_run_is_finished(run);
    if (unfinished.length)
        tc_page_add_remark(page, "%s.", tc_text_string(&unfinished));
    page->arena.failed |= unfinished.failed;
    tc_text_free(&unfinished);
    if (tc_manifest_get(tc_run_manifest(run), TC_MANIFEST_KEY_EXTERNAL))
        tc_page_add_remark(page, "%s has external results: no access was checked.",
                           tc_run_folder(run));
}

/* Ends an array that the caller has opened. */
static void close_with_counts(tc_json *json, const tc_page *page, const status_counts *it)
{
    for (size_t i = 0; i < page->n_statuses; i++)
        tc_json_unsigned(json, NULL, it->of[i]);
    tc_json_close(json);
}

static void put_totals(tc_json *json, const tc_page *page)
{
    tc_json_open_array(json, "statuses");
    for (size_t i = 0; i < page->n_statuses; i++)
        tc_json_string(json, NULL, page->statuses[i]);
    tc_json_close(json);
    tc_json_open_array(json, "counts");
    close_with_counts(json, page, &page->all);
    tc_json_open_array(json, "types");
    for (size_t i = 0; i < TC_TYPE_COUNT; i++)
        tc_json_string(json, NULL, tc_types[i].name);
    tc_json_close(json);
    tc_json_open_array(json, "cells");
    for (size_t i = 0; i < N_CELLS; i++) {
        tc_json_open_array(json, NULL);
        tc_json_unsigned(
            json, NULL,
            tc_cast_is_defined((tc_type)(i / TC_TYPE_COUNT), (tc_type)(i % TC_TYPE_COUNT)));
        close_with_counts(json, page, &page->cells[i]);
    }
    tc_json_close(json);
    tc_json_open_array(json, "tests");
    for (const counted_test *it = page->tests; it < page->tests + TEST_SLOTS; it++) {
        if (!it->name)
            continue;
        tc_json_open_array(json, NULL);
        tc_json_string(json, NULL, it->name);
        close_with_counts(json, page, &it->counts);
    }
    if (memcmp(&page->other_tests, &(status_counts){{0}}, sizeof(status_counts)) != 0) {
        tc_json_open_array(json, NULL);
        tc_json_string(json, NULL, "");
        close_with_counts(json, page, &page->other_tests);
    }
    tc_json_close(json);
}

static void put_parts(tc_json *json, const char *key, const page_part *parts, size_t n_parts)
{
    tc_json_open_array(json, key);
    for (size_t i = 0; i < n_parts; i++)
        tc_json_copy_list(json, &parts[i].list);
    tc_json_close(json);
}

static void put_data(tc_json *json, const tc_page *page, const tc_page_heading *heading)
{
    tc_json_open_object(json, NULL);
    tc_json_string(json, "kind", heading->kind);
    tc_json_string(json, "title", heading->title);
    tc_json_string(json, "command", heading->command);
    tc_json_unsigned(json, "unfinished", page->is_unfinished);
    tc_json_unsigned(json, "n_groups", page->n_groups);
    put_totals(json, page);
    put_parts(json, "remarks", &page->remarks, 1);
    put_parts(json, "manifest", &page->manifest, 1);
    put_parts(json, "sources", &page->sources, 1);
    put_parts(json, "groups", &page->groups, 1);
    tc_json_open_array(json, "cases");
    tc_json_copy_list(json, &page->cell_rows.list);
    for (size_t i = 0; i < TC_SHARE_COUNT; i++)
        tc_json_copy_list(json, &page->rows[i].list);
    tc_json_close(json);
    put_parts(json, "details", page->details, TC_SHARE_COUNT);
    tc_json_close(json);
}

/* Copies the template up to a marker, and returns what follows it. */
static const char *copy_until(tc_text *out, const char *template, const char *marker)
{
    const char *found = strstr(template, marker);
    tc_text_append(out, template, (size_t)(found - template));
    return found + strlen(marker);
}

bool tc_page_write(tc_page *page, const tc_page_heading *heading, FILE *out, tc_error *err)
{
    tc_text html = {0};
    const char *rest = copy_until(&html, tc_page_html, "{{style}}");
    tc_text_puts(&html, tc_page_css);
    rest = copy_until(&html, rest, "{{data}}");
    put_data(&(tc_json){.text = &html}, page, heading);
    rest = copy_until(&html, rest, "{{script}}");
    tc_text_printf(&html, "%s\n%s\n%s%s", tc_page_pictures_js, tc_page_coverage_js, tc_page_js,
                   rest);
    const bool ok = !(html.failed || page->arena.failed) || tc_fail_memory(err);
    fputs(tc_text_string(&html), out);
    tc_text_free(&html);
    return ok;
}
