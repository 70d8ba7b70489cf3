/* Compares the indexes of `exclude` and of ids with the plain rules, on seeded specs. */
#include "engine/spec/specs.h"
#include "engine/support/random.h"
#include "engine/support/text.h"
#include "tests/unit/test.h"
#include "tools/cli/registry.h"

#define DEFAULTS "defaults: {codelet: cast, vertex: Cast1D, from: float, to: half, size: 1}\n"

typedef struct {
    uint64_t n_errors, n_polls, last_poll; /* it stops at the last one, unless that is 0 */
} caller;

static void count_error(const tc_error *error, void *context)
{
    (void)error;
    ((caller *)context)->n_errors++;
}

static bool poll(void *context)
{
    caller *c = context;
    return ++c->n_polls == c->last_poll;
}

static tc_specs *load(const char *text, caller *c)
{
    const char *path = tc_test_path("s.yaml");
    FILE *file = fopen(path, "w");
    REQUIRE(file);
    fputs(text, file);
    REQUIRE(fclose(file) == 0);
    return tc_specs_load(&(tc_spec_options){.codelets = tc_registry_codelets(),
                                            .paths = &path,
                                            .n_paths = 1,
                                            .report = count_error,
                                            .should_stop = poll,
                                            .report_context = c});
}

/* A variable that passes through zero, and two parameters. */
static const struct {
    const char *name;
    int32_t low;
    uint32_t n_values;
} axes[] = {{"n", -700, 1400}, {"pad", 0, 3}, {"seed", 0, 2}};

/* It holds for `low` to `high`, and for `other`. */
typedef struct {
    bool is_set;
    int32_t low, high, other;
} condition;

static condition write_condition(size_t axis, tc_random *random, tc_text *text)
{
    const int32_t a = axes[axis].low + (int32_t)tc_random_below(random, axes[axis].n_values);
    const int32_t b = axes[axis].low + (int32_t)tc_random_below(random, axes[axis].n_values);
    const int32_t span = (int32_t)tc_random_below(random, 40);
    const uint32_t form = tc_random_below(random, axis == 0 ? 20 : 8);
    condition c = {true, a, a, form % 2 ? b : a};
    if (form >= 18) /* a long range, of which one end lies on the axis */
        c = form == 18 ? (condition){true, a - 2000, a, a} : (condition){true, a, a + 1024, a};
    else if (form >= 8)
        c.high += span;
    tc_text_printf(text, "%s: [%d", axes[axis].name, c.low);
    if (c.high > c.low)
        tc_text_printf(text, "..%d", c.high);
    tc_text_printf(text, form % 2 && form < 18 ? ", %d], " : "], ", c.other);
    return c;
}

static bool drops(const condition *entry, uint64_t ordinal)
{
    bool holds = true;
    for (size_t i = TC_COUNT(axes); i-- > 0; ordinal /= axes[i].n_values) {
        const int32_t value = axes[i].low + (int32_t)(ordinal % axes[i].n_values);
        holds &= !entry[i].is_set || value == entry[i].other ||
                 (value >= entry[i].low && value <= entry[i].high);
    }
    return holds;
}

TEST(exclude_drops_what_any_entry_holds_for)
{
    tc_arena arena = {0};
    unsigned n_loaded = 0;
    for (uint64_t seed = 1; seed <= 40; seed++) {
        tc_random random = {seed};
        tc_text text = {0};
        condition entries[20][TC_COUNT(axes)] = {0};
        const size_t n_entries = 1 + seed % TC_COUNT(entries);
        tc_text_puts(&text, DEFAULTS "tests:\n- name: t\n  allow: {misaligned: x$n}\n"
                                     "  matrix: {n: -700..699, pad: 0..2, seed: 0..1}\n"
                                     "  exclude:\n");
        for (size_t i = 0; i < n_entries; i++) {
            const uint32_t keys =
                tc_random_below(&random, 12) ? 1 | tc_random_below(&random, 8) : 6;
            tc_text_puts(&text, "  - {");
            for (size_t axis = 0; axis < TC_COUNT(axes); axis++)
                if (keys >> axis & 1)
                    entries[i][axis] = write_condition(axis, &random, &text);
            tc_text_puts(&text, "}\n");
        }
        tc_specs *specs = load(tc_text_string(&text), &(caller){0});
        n_loaded += specs != NULL;
        uint64_t n_wrong = 0;
        for (uint64_t ordinal = 0; ordinal < UINT64_C(1400) * 3 * 2; ordinal++) {
            bool is_dropped = false;
            for (size_t i = 0; i < n_entries; i++)
                is_dropped |= drops(entries[i], ordinal);
            tc_case c;
            tc_arena_reset(&arena);
            /* A test with no case does not load. */
            n_wrong += is_dropped !=
                       (!specs || tc_specs_case(specs, ordinal, &arena, &c) == TC_SLOT_EXCLUDED);
        }
        CHECK_THAT(n_wrong == 0, "combinations are misjudged in:\n%s", tc_text_string(&text));
        tc_specs_free(specs);
        tc_text_free(&text);
    }
    CHECK(n_loaded > 30);
    tc_arena_free(&arena);
}

static const char varied[] =
    "suite: s\n" DEFAULTS "tests:\n"
    "- {name: plain}\n"
    "- {name: t, matrix: {seed: 0..1100, pad: [1, 0]}, exclude: [{seed: [1, 10, 55]}]}\n"
    "- {name: signs, matrix: {n: -600..600}, allow: {misaligned: x$n}}\n"
    "- {name: words, matrix: {w: [a, a b, ab, a-, '1', [1, 2]], to: all}, allow: {misaligned: "
    "x$w}}\n"
    "- {name: maps, matrix: {m: [{}, {size: 1}, {size: 12, pad: 1}, {pad: 1}], seed: [1, 12]}}\n"
    "- {name: late, matrix: {size: [$n, $n + 1, 7], n: [1, 10, 100],\n"
    "                        m: [{seed: $n, pad: 1}, {seed: 1, pad: 2}]}}\n"
    "---\n"
    "suite: as\n" DEFAULTS "tests: [{name: t, matrix: {pad: 0..1, seed: [1, 2]}}]\n";

static void count_visit(void *context, uint64_t ordinal)
{
    ((uint8_t *)context)[ordinal]++;
}

static void check_pattern(const tc_specs *specs, const char *const *ids, const char *pattern)
{
    tc_arena arena = {0};
    const uint64_t n_ordinals = tc_specs_n_ordinals(specs);
    uint8_t *n_visits = TC_NEW(&arena, uint8_t, n_ordinals);
    REQUIRE(n_visits);
    tc_matcher matcher = tc_specs_matcher(1, count_visit, n_visits);
    const bool is_sure = tc_specs_match(specs, pattern, &matcher, &arena);
    CHECK_EQUAL(is_sure, strchr(pattern, '/') != strrchr(pattern, '/'));
    uint64_t found, n_wrong = 0, n_equal = 0;
    const bool is_found = tc_specs_find(specs, pattern, &arena, &found);
    for (uint64_t i = 0; i < n_ordinals; i++) {
        n_wrong += is_sure && n_visits[i] != (ids[i] && strstr(ids[i], pattern));
        n_equal += ids[i] && strcmp(ids[i], pattern) == 0;
    }
    CHECK_THAT(n_wrong == 0, "'%s' matches the wrong cases", pattern);
    CHECK_THAT(is_found ? strcmp(ids[found], pattern) == 0 : n_equal == 0, "'%s' is not found",
               pattern);
    tc_arena_free(&arena);
}

TEST(ids_and_their_starts_find_what_a_scan_would)
{
    static const char *const odd[] = {
        "s/t/pad=0,seed=1", "s/t/pad=0,seed=01", "s/t/seed=2,pad=0",   "s/t/pad=0,pad=1",
        "s/t/size=1",       "s/t/pad=0/",        "/t/pad=1,seed=2",    "s/plain/",
        "s/signs/n=-0",     "s/signs/n=1+1",     "s/t/pad=0,seed=0x2", "s/late/n=10,seed=10"};
    tc_specs *specs = load(varied, &(caller){0});
    REQUIRE(specs);
    tc_arena arena = {0};
    const uint64_t n_ordinals = tc_specs_n_ordinals(specs);
    const char **ids = TC_NEW(&arena, const char *, n_ordinals);
    REQUIRE(ids);
    for (uint64_t i = 0; i < n_ordinals; i++) {
        tc_case c;
        ids[i] = tc_specs_case(specs, i, &arena, &c) == TC_SLOT_CASE ? c.id : NULL;
    }
    for (size_t i = 0; i < TC_COUNT(odd); i++)
        check_pattern(specs, ids, odd[i]);
    tc_random random = {1};
    for (uint64_t i = 0; i < n_ordinals; i++) {
        const bool is_of_long_range = i > 0 && i < 3400;
        if (!ids[i] || (is_of_long_range && tc_random_below(&random, 200)))
            continue;
        for (size_t length = strlen(ids[i]); length > 0; length--)
            check_pattern(specs, ids, tc_arena_string(&arena, ids[i], length));
    }
    tc_arena_free(&arena);
    tc_specs_free(specs);
}

TEST(loading_can_stop_at_any_moment_and_then_reports_nothing)
{
    static const char spec[] = DEFAULTS "tests:\n"
                                        "- {name: a, matrix: {n: [1, 2], size: [$n, 5]},\n"
                                        "   exclude: [{n: 1, size: 5}, {n: [3, 4]}]}\n"
                                        "- {name: b, matrix: {m: [{pad: 1}, {seed: 2}]}}\n";
    caller whole = {0};
    tc_specs *specs = load(spec, &whole);
    REQUIRE(specs);
    tc_specs_free(specs);
    for (uint64_t i = 1; i <= whole.n_polls; i++) {
        caller c = {.last_poll = i};
        CHECK(!load(spec, &c));
        CHECK_EQUAL(c.n_errors, 0);
    }
}
