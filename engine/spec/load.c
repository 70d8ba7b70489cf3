/* Reads each file's suites, numbers the combinations of their tests, and has them checked. */
#include "engine/compile/loader.h"
#include "engine/spec/expand.h"
#include "engine/spec/find_files.h"
#include "engine/spec/read_test.h"
#include "engine/spec/specs.h"
#include "engine/spec/state.h"
#include "engine/spec/validate.h"
#include "engine/spec/words.h"

#include <ctype.h>
#include <stdlib.h>

/* When only whole ids are wanted, the tests share these out. */
enum { CHECKED_COMBINATIONS_MAX = 100000, SAMPLES_MAX = 2000 };

typedef struct {
    tc_specs *specs;
    tc_reporter reporter;
    tc_test_context context;
    tc_map suites; /* by name in lower case */
    tc_error err;
} loading;

static void report_unless(loading *l, bool ok)
{
    if (!ok)
        tc_reporter_add(&l->reporter, &l->err);
}

static bool add_test(loading *l, const tc_node *node)
{
    tc_specs *specs = l->specs;
    tc_test **tests = tc_arena_grow(&specs->arena, specs->tests, specs->n_tests, sizeof *tests);
    tc_test *test = TC_NEW(&specs->arena, tc_test, 1);
    if (!tests || !test)
        return tc_fail_memory(&l->err);
    specs->tests = tests;
    if (!tc_test_read(&l->context, node, test))
        test->n_combinations = 0;
    if (test->id)
        tests[specs->n_tests++] = test;
    test->first_ordinal = specs->n_ordinals;
    specs->n_ordinals += test->n_combinations;
    if (specs->n_ordinals <= TC_SPEC_CASES_MAX || test->first_ordinal > TC_SPEC_CASES_MAX)
        return true;
    return tc_fail(&l->err, node->at,
                   "with this test, the specs pass the limit of %d cases; run them apart",
                   TC_SPEC_CASES_MAX);
}

static void **place_suite(loading *l, const char *id)
{
    char lower[TC_SPEC_NAME_BYTES_MAX];
    size_t length = 0;
    for (; id[length]; length++)
        lower[length] = (char)tolower((uint8_t)id[length]);
    return tc_map_place(&l->suites, (tc_map_key){NULL, lower, length}, &l->specs->arena);
}

static bool add_suite(loading *l, const tc_node *name, const char *path)
{
    tc_specs *specs = l->specs;
    const char *id =
        tc_test_escape_name(&tc_suite_keys[TC_SUITE_NAME], name, &specs->arena, &l->err);
    if (!id)
        return false;
    void **known = place_suite(l, id);
    const tc_suite *earlier = known ? *known : NULL;
    if (earlier)
        return tc_fail(&l->err, name->at,
                       "duplicate suite '%s': %s has '%s', and both would use one golden file; "
                       "give one of them another 'suite'",
                       id, earlier->path, earlier->name);
    tc_suite *suites = tc_arena_grow(&specs->arena, specs->suites, specs->n_suites, sizeof *suites);
    if (!known || !suites)
        return tc_fail_memory(&l->err);
    *known = &suites[specs->n_suites]; /* the arena keeps this array even after it has grown */
    specs->suites = suites;
    l->context.suite = specs->n_suites;
    l->context.suite_id = id;
    suites[specs->n_suites++] = (tc_suite){id, path};
    return true;
}

static bool is_for_anchors(const char *key)
{
    return key[0] == '.' || strncmp(key, "x-", 2) == 0;
}

/* Each test looks keys up in its suite, which may have thousands for anchors. */
static const tc_node *drop_anchors(const tc_node *suite, tc_arena *arena)
{
    const tc_node **keys = TC_NEW(arena, const tc_node *, suite->n_items);
    const tc_node **items = TC_NEW(arena, const tc_node *, suite->n_items);
    tc_node rest = {.kind = TC_NODE_MAP, .at = suite->at, .items = items, .keys = keys};
    for (size_t i = 0; keys && items && i < suite->n_items; i++) {
        if (is_for_anchors(suite->keys[i]->text))
            continue;
        keys[rest.n_items] = suite->keys[i];
        items[rest.n_items++] = suite->items[i];
    }
    return tc_arena_copy(arena, &rest, sizeof rest);
}

static bool can_go_on(loading *l)
{
    return !l->specs->arena.failed && !tc_reporter_must_stop(&l->reporter);
}

static void check_suite_keys(loading *l, const tc_node *suite)
{
    const tc_param *const shared = &tc_test_keys[TC_TEST_SKIP];
    const size_t n_shared = TC_TEST_KEY_COUNT - TC_TEST_SKIP;
    const char *const strict = tc_common_params[TC_COMMON_STRICT].name;
    for (size_t i = 0; i < suite->n_items; i++) {
        const char *key = suite->keys[i]->text;
        if (is_for_anchors(key) || strcmp(key, strict) == 0 ||
            tc_keys_find(shared, n_shared, key) < n_shared ||
            tc_keys_find(tc_suite_keys, TC_SUITE_KEY_COUNT, key) < TC_SUITE_KEY_COUNT)
            continue;
        tc_suggest suggest;
        tc_suggest_start(&suggest, key);
        tc_keys_offer(tc_suite_keys, TC_SUITE_KEY_COUNT, &suggest);
        tc_keys_offer(shared, n_shared, &suggest);
        tc_suggest_offer(&suggest, strict);
        report_unless(l, tc_fail(&l->err, suite->keys[i]->at, "unknown key '%.80s' in a suite; %s",
                                 key, tc_suggest_hint(&suggest)));
    }
}

static bool fail_unknown_anywhere(loading *l, const tc_node *key, const char *what)
{
    tc_suggest suggest;
    tc_suggest_start(&suggest, key->text);
    for (size_t i = 0; i < l->context.codelets.n_items; i++)
        tc_keys_offer_parameters(l->context.codelets.items[i], &suggest);
    tc_keys_offer(tc_test_keys + TC_TEST_CODELET, TC_TEST_KEY_COUNT - TC_TEST_CODELET, &suggest);
    const bool is_spelt_right = suggest.best && strcmp(suggest.best, key->text) == 0;
    return tc_fail(&l->err, key->at, "%s '%.80s'; %s", what, key->text,
                   is_spelt_right ? "'tilecheck describe CODELET' lists the parameters"
                                  : tc_suggest_hint(&suggest));
}

/* A default need not suit every test, but some codelet must have it. */
static const tc_node *read_defaults(loading *l, const tc_node *suite)
{
    const tc_node *defaults = tc_node_get(suite, tc_suite_keys[TC_SUITE_DEFAULTS].name);
    if (defaults && defaults->kind != TC_NODE_MAP) {
        report_unless(l, tc_fail(&l->err, defaults->at,
                                 "'defaults' must be a mapping, such as {device: ipu21}"));
        return NULL;
    }
    for (size_t i = 0; defaults && i < defaults->n_items; i++) {
        const size_t test_key =
            tc_keys_find(tc_test_keys, TC_TEST_KEY_COUNT, defaults->keys[i]->text);
        report_unless(
            l, (test_key != TC_TEST_NAME && test_key != TC_TEST_KEY_COUNT) ||
                   tc_keys_is_parameter(l->context.codelets, defaults->keys[i]->text) ||
                   fail_unknown_anywhere(l, defaults->keys[i], "'defaults' has the unknown key"));
    }
    return defaults;
}

static bool read_suite(loading *l, const tc_node *suite, const char *path)
{
    if (suite->kind != TC_NODE_MAP)
        return tc_fail(
            &l->err, suite->at,
            "a spec must be a mapping with a list of 'tests'; put '#' before a title or remark");
    check_suite_keys(l, suite);
    const char *base = basename(path), *ending = strrchr(base, '.');
    const tc_node from_path = {
        .is_quoted = true,
        .at = suite->at,
        .text = tc_arena_string(&l->specs->arena, base,
                                ending && ending > base ? (size_t)(ending - base) : strlen(base))};
    const tc_node *name = tc_node_get(suite, tc_suite_keys[TC_SUITE_NAME].name);
    if (!from_path.text)
        return tc_fail_memory(&l->err);
    if (!add_suite(l, name && !tc_node_is_null(name) ? name : &from_path, path))
        return false;
    l->context.suite_node = drop_anchors(suite, &l->specs->arena);
    l->context.defaults = read_defaults(l, suite);
    const tc_node *tests = tc_node_get(suite, tc_suite_keys[TC_SUITE_TESTS].name);
    if (!tests || tests->kind != TC_NODE_LIST || tests->n_items == 0)
        return tc_fail(&l->err, (tests ? tests : suite)->at,
                       "a suite needs 'tests': a list, each item starting with '- name: ...'");
    for (size_t i = 0; i < tests->n_items && can_go_on(l); i++)
        report_unless(l, add_test(l, tests->items[i]));
    return true;
}

static bool read_file(loading *l, const char *path)
{
    tc_arena *arena = &l->specs->arena;
    const tc_loaded_file *file =
        tc_loader_file(l->specs->loader, path, TC_SPEC_BYTES_MAX, TC_IN_FILE(path), &l->err);
    if (!file)
        return false;
    const char *slash = strrchr(path, '/');
    l->context.dir = slash ? tc_arena_string(arena, path, (size_t)TC_MAX(slash - path, 1)) : ".";
    if (!l->context.dir)
        return tc_fail_memory(&l->err);
    const tc_node *documents =
        tc_yaml_parse(path, file->bytes, file->size_bytes, arena, &l->reporter);
    size_t n_suites = 0;
    for (size_t i = 0; documents && i < documents->n_items && !tc_reporter_must_stop(&l->reporter);
         i++) {
        const tc_node *document = documents->items[i];
        if (document->text && !document->text[0])
            continue;
        report_unless(l, read_suite(l, document, path));
        n_suites++;
    }
    return !documents || n_suites ||
           tc_fail(&l->err, documents->at, "the spec is empty; it needs a list of 'tests'");
}

static void read_files(loading *l, const tc_spec_options *options)
{
    tc_found_files found = {0};
    for (size_t i = 0; i < options->n_paths; i++)
        report_unless(l, tc_find_specs(options->paths[i], &l->specs->arena, &found, &l->err));
    for (size_t i = 0; i < found.n_items && can_go_on(l); i++)
        report_unless(l, found.items[i].is_folder || read_file(l, found.items[i].path));
}

static void read_try(loading *l, const tc_spec_options *options)
{
    const tc_node *test = tc_words_make_test(options->try_words, options->n_try_words,
                                             &l->specs->arena, &l->reporter);
    l->context.dir = ".";
    report_unless(l,
                  !test || (add_suite(l, &(tc_node){.text = "try"}, "try") && add_test(l, test)));
}

static int by_id(const void *left, const void *right)
{
    const tc_test *a = *(tc_test *const *)left, *b = *(tc_test *const *)right;
    const int order = strcmp(a->id, b->id);
    return order ? order : (int)a->base.at.line - (int)b->base.at.line;
}

static bool check_test_names(loading *l)
{
    tc_specs *specs = l->specs;
    tc_test **sorted = tc_arena_copy(&specs->arena, specs->tests, specs->n_tests * sizeof *sorted);
    if (!sorted)
        return tc_fail_memory(&l->err);
    qsort(sorted, specs->n_tests, sizeof *sorted, by_id);
    for (size_t i = 1; i < specs->n_tests; i++)
        report_unless(l, strcmp(sorted[i - 1]->id, sorted[i]->id) != 0 ||
                             tc_fail(&l->err, sorted[i]->base.at,
                                     "duplicate test name '%s', first used on line %u; rename one",
                                     strchr(sorted[i]->id, '/') + 1, sorted[i - 1]->base.at.line));
    return true;
}

static void check_settings(loading *l)
{
    for (size_t i = 0; i < l->context.n_settings; i++) {
        const tc_setting *setting = &l->context.settings[i];
        if (!setting->was_used && setting->refusal)
            tc_reporter_add(&l->reporter, setting->refusal);
        report_unless(l, setting->was_used || setting->refusal ||
                             fail_unknown_anywhere(l, setting->key, "no test has the key"));
        if (!setting->keeps_golden && !l->specs->golden_off_key)
            l->specs->golden_off_key = setting->key->text;
    }
}

/* Tests with more combinations than this go unchecked but for a sample and the cases that are
 * named. At the first doubt all are checked, so that errors read the same either way. */
static uint64_t choose_largest_checked(loading *l, const tc_spec_options *options)
{
    const tc_specs *specs = l->specs;
    if (l->reporter.n_errors || specs->n_ordinals <= CHECKED_COMBINATIONS_MAX ||
        !tc_catalogue_can_answer(&specs->catalogue, options->only_patterns,
                                 options->n_only_patterns))
        return UINT64_MAX;
    const uint64_t largest = CHECKED_COMBINATIONS_MAX / specs->n_tests + 1;
    for (size_t i = 0; i < specs->n_tests; i++)
        if (specs->tests[i]->n_combinations > largest &&
            (!can_go_on(l) ||
             !tc_validate_sample(specs->tests[i], SAMPLES_MAX / specs->n_tests + 1)))
            return UINT64_MAX;
    return largest;
}

static void validate_tests(loading *l, const tc_spec_options *options)
{
    tc_specs *specs = l->specs;
    const uint64_t largest = choose_largest_checked(l, options);
    for (size_t i = 0; i < specs->n_tests && can_go_on(l); i++) {
        tc_test *test = specs->tests[i];
        if (!test->n_combinations || test->n_combinations > largest ||
            tc_validate_test(test, options->n_sets == 0, &specs->arena, &l->reporter))
            continue;
        if (specs->n_emptied++ == 0)
            specs->first_emptied = test->id;
    }
    for (size_t i = 0; l->reporter.n_errors && i < specs->n_tests && can_go_on(l); i++)
        if (specs->tests[i]->n_combinations)
            tc_validate_data(specs->tests[i], &l->reporter);
}

static void load(loading *l, const tc_spec_options *options)
{
    tc_specs *specs = l->specs;
    for (size_t i = 0; i < options->n_sets; i++)
        if (!tc_words_make_setting(options->sets[i], &specs->arena, &l->reporter,
                                   &l->context.settings[i]))
            return;
    if (options->n_try_words)
        read_try(l, options);
    else
        read_files(l, options);
    if (l->reporter.is_stopped || (specs->arena.failed && l->reporter.n_errors))
        return;
    report_unless(l, !specs->arena.failed ? check_test_names(l) : tc_fail_memory(&l->err));
    if (!l->reporter.n_errors)
        check_settings(l);
    if (!l->reporter.n_errors)
        report_unless(
            l, tc_catalogue_make(&specs->catalogue, specs->tests, specs->n_tests, &specs->arena) ||
                   tc_fail_memory(&l->err));
    if (specs->n_ordinals <= TC_SPEC_CASES_MAX)
        validate_tests(l, options);
}

tc_specs *tc_specs_load(const tc_spec_options *options)
{
    tc_specs *specs = calloc(1, sizeof *specs);
    loading l = {.specs = specs,
                 .reporter = {options->report, options->report_context,
                              .should_stop = options->should_stop}};
    if (specs) {
        specs->loader = tc_loader_new();
        l.context =
            (tc_test_context){.codelets = options->codelets,
                              .arena = &specs->arena,
                              .reporter = &l.reporter,
                              .loader = specs->loader,
                              .settings = TC_NEW(&specs->arena, tc_setting, options->n_sets),
                              .n_settings = options->n_sets,
                              .runs_estimates = options->runs_estimates};
    }
    if (specs && specs->loader && l.context.settings &&
        (!options->is_covering || tc_loader_cover(specs->loader)))
        load(&l, options);
    else
        report_unless(&l, tc_fail_memory(&l.err));
    if (!l.reporter.n_errors)
        return specs;
    tc_specs_free(specs);
    return NULL;
}
