#include "tools/html/page.h"

#include "engine/numeric/type.h"
#include "engine/support/arena.h"
#include "engine/support/embed.h"

#include "engine/support/hash.h"

#include <stdlib.h>

TC_EMBED(tc_page_html, "tools/html/page.html");
TC_EMBED(tc_page_css, "tools/html/page.css");
TC_EMBED(tc_page_js, "tools/html/page.js");
TC_EMBED(tc_page_pictures_js, "tools/html/pictures.js");

enum {
    KB = 1000,
    N_CELLS = TC_TYPE_COUNT * TC_TYPE_COUNT,
    TEST_SLOTS = 4096,
    TESTS_MAX = TEST_SLOTS / 2,
    SMALL_PART_BYTES = 200 * KB, /* for each of the tests' names, the groups and the facts */
};

/* With the small parts and the page's own files, these stay below 10 MB. */
static const struct {
    size_t row_bytes, detail_bytes;
} budgets[TC_SHARE_COUNT] = {
    [TC_SHARE_EXAMPLES] = {0, 1000 * KB},    [TC_SHARE_FIRST_BAD] = {400 * KB, 1500 * KB},
    [TC_SHARE_BAD] = {1200 * KB, 2000 * KB}, [TC_SHARE_FIRST_GOOD] = {400 * KB, 1000 * KB},
    [TC_SHARE_GOOD] = {1000 * KB, 300 * KB},
};

typedef struct {
    uint64_t of[TC_PAGE_STATUSES_MAX];
} counts;

typedef struct {
    const char *name;
    counts counts;
} test;

typedef struct {
    tc_text json;
    unsigned n_refused;
} part;

struct tc_page {
    const char *const *statuses;
    size_t n_statuses;
    tc_arena arena;
    counts all, cells[N_CELLS], other_tests;
    test tests[TEST_SLOTS];
    size_t n_tests, name_bytes;
    uint64_t n_groups;
    bool is_unfinished;
    part cell_rows; /* each cell's first, so that no cell leads nowhere */
    part rows[TC_SHARE_COUNT], details[TC_SHARE_COUNT], groups, facts, remarks;
};

tc_page *tc_page_new(const char *const *statuses, size_t n_statuses)
{
    tc_page *page = calloc(1, sizeof *page);
    if (page) {
        page->statuses = statuses;
        page->n_statuses = n_statuses;
    }
    return page;
}

void tc_page_free(tc_page *page)
{
    if (!page)
        return;
    for (size_t i = 0; i < TC_SHARE_COUNT; i++) {
        tc_text_free(&page->rows[i].json);
        tc_text_free(&page->details[i].json);
    }
    tc_text_free(&page->cell_rows.json);
    tc_text_free(&page->groups.json);
    tc_text_free(&page->facts.json);
    tc_text_free(&page->remarks.json);
    tc_arena_free(&page->arena);
    free(page);
}

/* One large item must not close a part, but trying for ever would read every record. */
static bool is_open(const part *p)
{
    return p->n_refused < 8;
}

/* Takes back what was added since `start` if that passed the budget. */
static bool settle(part *p, size_t start, size_t budget_bytes)
{
    if (p->json.length <= budget_bytes)
        return true;
    tc_text_truncate(&p->json, start);
    p->n_refused++;
    return false;
}

static counts *counts_of_test(tc_page *page, const char *id)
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

static bool add_row(part *rows, size_t budget_bytes, const tc_page *page, const tc_page_case *c,
                    int cell)
{
    const size_t start = rows->json.length;
    if (!is_open(rows))
        return false;
    tc_emit_raw(&rows->json, NULL, "[");
    tc_emit_string(&rows->json, NULL, c->id);
    tc_emit_string(&rows->json, NULL, page->statuses[c->status]);
    tc_emit_string(&rows->json, NULL, c->kinds);
    tc_emit_signed(&rows->json, NULL, cell);
    tc_text_puts(&rows->json, "]");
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
    part *details = &page->details[share];
    const size_t start = details->json.length;
    tc_emit_raw(&details->json, NULL, tc_text_string(detail));
    details->json.failed |= detail->failed;
    settle(details, start, budgets[share].detail_bytes);
}

bool tc_page_add_group(tc_page *page, const char *title, const tc_group *group)
{
    tc_text *json = &page->groups.json;
    const size_t start = json->length;
    if (++page->n_groups > TC_GROUPS_SHOWN)
        return false;
    tc_emit_raw(json, NULL, "{");
    tc_emit_string(json, "title", title);
    tc_text shared = {0};
    tc_group_describe(group, &shared);
    tc_emit_string(json, "shared", tc_text_string(&shared));
    json->failed |= shared.failed;
    tc_text_free(&shared);
    tc_emit_count(json, "count", group->n_cases);
    tc_emit_string(json, "id", group->members->id);
    tc_text_puts(json, "}");
    return settle(&page->groups, start, SMALL_PART_BYTES) &&
           is_open(&page->details[TC_SHARE_EXAMPLES]);
}

void tc_page_add_fact(tc_page *page, const char *key, const char *a, const char *b)
{
    tc_text *json = &page->facts.json;
    const size_t start = json->length;
    tc_emit_raw(json, NULL, "[");
    tc_emit_string(json, NULL, key);
    tc_emit_string(json, NULL, a);
    tc_emit_string(json, NULL, b);
    tc_text_puts(json, "]");
    settle(&page->facts, start, SMALL_PART_BYTES);
}

void tc_page_add_remark(tc_page *page, const char *fmt, ...)
{
    va_list args;
    va_start(args, fmt);
    tc_emit_string(&page->remarks.json, NULL, tc_arena_vprintf(&page->arena, fmt, args));
    va_end(args);
}

void tc_page_add_state(tc_page *page, const tc_run *run)
{
    const char *n_selected = tc_manifest_get(tc_run_manifest(run), TC_MANIFEST_KEY_SELECTED);
    page->is_unfinished |= !tc_run_is_finished(run);
    if (!tc_run_is_finished(run))
        tc_page_add_remark(page, "%s is unfinished: it holds %" PRIu64 " of %.20s cases.",
                           tc_run_folder(run), tc_run_count(run), n_selected ? n_selected : "its");
    if (tc_manifest_get(tc_run_manifest(run), TC_MANIFEST_KEY_EXTERNAL))
        tc_page_add_remark(page, "%s has external results: no access was checked.",
                           tc_run_folder(run));
}

/* Ends an array that the caller has opened. */
static void close_with_counts(tc_text *json, const tc_page *page, const counts *it)
{
    for (size_t i = 0; i < page->n_statuses; i++)
        tc_emit_count(json, NULL, it->of[i]);
    tc_text_puts(json, "]");
}

static void put_totals(tc_text *json, const tc_page *page)
{
    tc_emit_raw(json, "statuses", "[");
    for (size_t i = 0; i < page->n_statuses; i++)
        tc_emit_string(json, NULL, page->statuses[i]);
    tc_text_puts(json, "],\"counts\":[");
    close_with_counts(json, page, &page->all);
    tc_emit_raw(json, "types", "[");
    for (size_t i = 0; i < TC_TYPE_COUNT; i++)
        tc_emit_string(json, NULL, tc_types[i].name);
    tc_text_puts(json, "],\"cells\":[");
    for (size_t i = 0; i < N_CELLS; i++) {
        tc_emit_raw(json, NULL, "[");
        tc_emit_count(
            json, NULL,
            tc_cast_is_defined((tc_type)(i / TC_TYPE_COUNT), (tc_type)(i % TC_TYPE_COUNT)));
        close_with_counts(json, page, &page->cells[i]);
    }
    tc_text_puts(json, "],\"tests\":[");
    for (const test *it = page->tests; it < page->tests + TEST_SLOTS; it++) {
        if (!it->name)
            continue;
        tc_emit_raw(json, NULL, "[");
        tc_emit_string(json, NULL, it->name);
        close_with_counts(json, page, &it->counts);
    }
    if (memcmp(&page->other_tests, &(counts){{0}}, sizeof(counts)) != 0) {
        tc_emit_raw(json, NULL, "[\"\"");
        close_with_counts(json, page, &page->other_tests);
    }
    tc_text_puts(json, "]");
}

static void put_items(tc_text *json, const part *parts, size_t n_parts)
{
    for (size_t i = 0; i < n_parts; i++) {
        json->failed |= parts[i].json.failed;
        if (parts[i].json.length)
            tc_emit_raw(json, NULL, parts[i].json.bytes);
    }
}

static void put_data(tc_text *json, const tc_page *page, const tc_page_heading *heading)
{
    tc_text_puts(json, "{");
    tc_emit_string(json, "kind", heading->kind);
    tc_emit_string(json, "title", heading->title);
    tc_emit_string(json, "command", heading->command);
    tc_emit_count(json, "unfinished", page->is_unfinished);
    tc_emit_count(json, "n_groups", page->n_groups);
    put_totals(json, page);
    tc_emit_raw(json, "remarks", "[");
    put_items(json, &page->remarks, 1);
    tc_text_puts(json, "],\"facts\":[");
    put_items(json, &page->facts, 1);
    tc_text_puts(json, "],\"groups\":[");
    put_items(json, &page->groups, 1);
    tc_text_puts(json, "],\"cases\":[");
    put_items(json, &page->cell_rows, 1);
    put_items(json, page->rows, TC_SHARE_COUNT);
    tc_text_puts(json, "],\"details\":[");
    put_items(json, page->details, TC_SHARE_COUNT);
    tc_text_puts(json, "]}");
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
    put_data(&html, page, heading);
    rest = copy_until(&html, rest, "{{script}}");
    tc_text_printf(&html, "%s\n%s%s", tc_page_pictures_js, tc_page_js, rest);
    const bool ok = !(html.failed || page->arena.failed) || tc_fail_memory(err);
    fputs(tc_text_string(&html), out);
    tc_text_free(&html);
    return ok;
}
