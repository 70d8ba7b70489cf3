/* Builds the nodes that a YAML spec would give, so that one reader checks both. */
#include "engine/spec/words.h"

typedef struct {
    tc_node node;
    const tc_node **keys, **items;
} collection;

static const tc_node *make_scalar(const char *text, tc_loc at, tc_arena *arena)
{
    return text ? tc_arena_copy(arena, &(tc_node){.at = at, .text = text}, sizeof(tc_node)) : NULL;
}

/* Only brackets are read as YAML, so that any other word is its own text. */
static const tc_node *make_value(const char *word, tc_loc at, tc_arena *arena,
                                 tc_reporter *reporter)
{
    if (word[0] != '[' && word[0] != '{')
        return make_scalar(word, at, arena);
    const tc_node *documents = tc_yaml_parse(at.file, word, strlen(word), arena, reporter);
    return documents ? documents->items[0] : NULL;
}

static collection *make_collection(tc_node_kind kind, size_t capacity, tc_loc at, tc_arena *arena)
{
    collection *made = TC_NEW(arena, collection, 1);
    const tc_node **nodes = TC_NEW(arena, const tc_node *, 2 * capacity);
    if (!made || !nodes)
        return NULL;
    *made = (collection){{.kind = kind,
                          .at = at,
                          .items = nodes,
                          .keys = kind == TC_NODE_MAP ? nodes + capacity : NULL},
                         nodes + capacity,
                         nodes};
    return made;
}

static void add(collection *to, const tc_node *key, const tc_node *item)
{
    to->keys[to->node.n_items] = key;
    to->items[to->node.n_items++] = item;
}

static bool is_option(const char *word)
{
    return strncmp(word, "--", 2) == 0;
}

static bool report(tc_reporter *reporter, const tc_error *err)
{
    tc_reporter_add(reporter, err);
    return false;
}

static bool report_memory(tc_reporter *reporter)
{
    tc_error err;
    tc_fail_memory(&err);
    return report(reporter, &err);
}

/* words[0] is the option, and the rest its values. */
static bool add_option(const char *const *words, size_t n_words, collection *test,
                       collection *matrix, tc_arena *arena, tc_reporter *reporter)
{
    tc_error err;
    const char *equals = strchr(words[0], '=');
    const char *option = tc_arena_string(arena, words[0], strcspn(words[0], "="));
    const tc_loc at = {.file = option};
    collection *values = make_collection(TC_NODE_LIST, n_words + 1, at, arena);
    if (!option || !values)
        return report_memory(reporter);
    for (size_t i = equals ? 0 : 1; i < n_words; i++) {
        const tc_node *value = make_value(i ? words[i] : equals + 1, at, arena, reporter);
        if (!value)
            return arena->failed ? report_memory(reporter) : false;
        add(values, NULL, value);
    }
    const bool disables_traps = strcmp(option, "--disable-fp-exceptions") == 0;
    const tc_node *key = make_scalar(
        disables_traps ? tc_common_params[TC_COMMON_TRAPS].name : option + 2, at, arena);
    if (values->node.n_items == 0)
        add(values, NULL, make_scalar(disables_traps ? "false" : "true", at, arena));
    if (arena->failed)
        return report_memory(reporter);
    if (tc_node_get(&test->node, key->text) || tc_node_get(&matrix->node, key->text)) {
        tc_fail(
            &err, at,
            "this is given twice, or is set by 'try' itself; put several values after one option");
        return report(reporter, &err);
    }
    if (values->node.n_items == 1)
        add(test, key, values->items[0]);
    else
        add(matrix, key, &values->node);
    return true;
}

const tc_node *tc_words_make_test(const char *const *words, size_t n_words, tc_arena *arena,
                                  tc_reporter *reporter)
{
    const tc_loc at = {.file = "try"};
    collection *test = make_collection(TC_NODE_MAP, n_words + 3, at, arena);
    collection *matrix = make_collection(TC_NODE_MAP, n_words, at, arena);
    const tc_node *codelet = make_scalar(words[0], at, arena), *keys[TC_TEST_MATRIX + 1];
    for (size_t i = 0; i < TC_COUNT(keys); i++)
        keys[i] = make_scalar(tc_test_keys[i].name, at, arena);
    if (!test || !matrix || arena->failed) {
        report_memory(reporter);
        return NULL;
    }
    if (is_option(words[0]) || (n_words > 1 && !is_option(words[1]))) {
        tc_error err;
        tc_fail(&err, at,
                "expected CODELET --PARAM VALUE..., as in: try cast --from half --to float");
        report(reporter, &err);
        return NULL;
    }
    add(test, keys[TC_TEST_NAME], codelet);
    add(test, keys[TC_TEST_CODELET], codelet);
    add(test, keys[TC_TEST_MATRIX], &matrix->node);
    bool ok = true;
    for (size_t first = 1, end = 2; first < n_words; first = end++) {
        while (end < n_words && !is_option(words[end]))
            end++;
        ok &= add_option(words + first, end - first, test, matrix, arena, reporter);
    }
    return ok ? &test->node : NULL;
}

bool tc_words_make_setting(const char *word, tc_arena *arena, tc_reporter *reporter,
                           tc_setting *setting)
{
    const char *equals = strchr(word, '=');
    const tc_loc at = {.file = tc_arena_printf(arena, "--set %.200s", word)};
    if (!equals || equals == word) {
        tc_error err;
        tc_fail(&err, at, "expected KEY=VALUE, as in --set device=ipu21");
        return report(reporter, &err);
    }
    *setting = (tc_setting){
        .key = make_scalar(tc_arena_string(arena, word, (size_t)(equals - word)), at, arena),
        .value = make_value(equals + 1, at, arena, reporter)};
    return arena->failed ? report_memory(reporter) : setting->value != NULL;
}
