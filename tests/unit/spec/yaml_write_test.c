#include "engine/spec/yaml.h"
#include "engine/spec/yaml_write.h"
#include "engine/support/node_edit.h"
#include "engine/support/random.h"
#include "tests/unit/test.h"

static const tc_node *draw_node(tc_random *random, unsigned depth, tc_arena *arena)
{
    static const char *const texts[] = {"1",         "-0",    "null",         "${n}",   "a: b",
                                        "x[$i : 3]", "# no",  "two\nlines\n", " edge ", "*star",
                                        "\xc2\xb5",  "'\"\\", "tab\there",    "---",    "!tag",
                                        "a, b",      "0..3",  "\xe2\x80\xa8"};
    const uint32_t kind = depth ? tc_random_below(random, 3) : TC_NODE_SCALAR;
    if (kind == TC_NODE_SCALAR) {
        const char *text = texts[tc_random_below(random, TC_COUNT(texts))];
        return tc_arena_copy(arena,
                             &(tc_node){.text = text, .is_quoted = tc_random_below(random, 2)},
                             sizeof(tc_node));
    }
    const tc_node *items[4], *map = tc_node_with(NULL, "absent", NULL, arena);
    const size_t n_items = tc_random_below(random, TC_COUNT(items) + 1);
    for (size_t i = 0; i < n_items; i++) {
        items[i] = draw_node(random, depth - 1, arena);
        map = tc_node_with(map, draw_node(random, 0, arena)->text, items[i], arena);
    }
    return kind == TC_NODE_MAP ? map : tc_node_list(items, n_items, arena);
}

static bool are_alike(const tc_node *a, const tc_node *b)
{
    if (a->kind != b->kind || a->n_items != b->n_items)
        return false;
    for (size_t i = 0; i < a->n_items; i++)
        if (!are_alike(a->items[i], b->items[i]) ||
            (a->kind == TC_NODE_MAP && !are_alike(a->keys[i], b->keys[i])))
            return false;
    return !a->text || (strcmp(a->text, b->text) == 0 && tc_node_is_null(a) == tc_node_is_null(b));
}

TEST(any_tree_reads_back_as_it_was_written)
{
    tc_random random = {1};
    for (int round = 0; round < 500; round++) {
        tc_arena arena = {0};
        tc_text text = {0};
        tc_error err;
        tc_reporter reporter = tc_reporter_into(&err);
        const tc_node *test = tc_node_with(NULL, "key", draw_node(&random, 4, &arena), &arena);
        tc_yaml_write_test(&text, tc_node_copy(test, &arena));
        const tc_node *read = tc_yaml_parse("t.yaml", text.bytes, text.length, &arena, &reporter);
        CHECK_THAT(read && are_alike(test, read->items[0]->items[0]), "%s\n%s", text.bytes,
                   err.msg);
        tc_text_free(&text);
        tc_arena_free(&arena);
    }
}

TEST(an_edit_leaves_the_old_tree_as_it_was)
{
    tc_arena arena = {0};
    tc_text text = {0};
    const tc_node *one = tc_node_scalar(&arena, "1"), *two = tc_node_scalar(&arena, "2");
    const tc_node *old =
        tc_node_with(NULL, "a", tc_node_list((const tc_node *[]){one, two}, 2, &arena), &arena);
    old = tc_node_with(old, "b", two, &arena);
    tc_yaml_write_test(&text, tc_node_replace(old, two, one, &arena));
    tc_yaml_write_test(&text, tc_node_replace(old, one, NULL, &arena));
    tc_yaml_write_test(&text, tc_node_with(old, "a", NULL, &arena));
    tc_yaml_write_test(&text, old);
    CHECK_TEXT(text.bytes, "- a: [1, 1]\n  b: 1\n- a: [2]\n  b: 2\n- b: 2\n- a: [1, 2]\n  b: 2\n");
    tc_text_free(&text);
    tc_arena_free(&arena);
}
