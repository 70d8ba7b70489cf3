/* Moves each path of the test, names it after its origin and its content, and adds the comments. */
#include "tools/search/find_text.h"

#include "engine/batch/path.h"
#include "engine/spec/variables.h"
#include "engine/spec/yaml_write.h"
#include "engine/support/hash.h"
#include "engine/support/node_edit.h"
#include "engine/support/pattern.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

enum { NAME_BYTES_KEPT = 100 };

static const char *const path_keys[] = {"source", "include", "reference-source", "plan", "file"};
/* What is under these is the user's own, whatever its keys are called. */
static const char *const opaque_keys[] = {"defines", "value", "reference-arguments"};

typedef struct {
    const char *prefix; /* the way to the spec's folder, as a spec must write it */
    tc_variables variables;
    tc_arena *arena;
} mover;

static const tc_node *move_path(const mover *m, const tc_node *node, bool is_reference)
{
    const tc_node *plain = tc_variables_substitute(node, &m->variables, m->arena, NULL);
    /* Without its value, a variable could stand for a list or for an absolute path. */
    if (plain && node->text && node->text[0] == '$' && !tc_variables_appear_in(plain))
        node = plain;
    if (node->kind == TC_NODE_LIST) {
        const tc_node **items = TC_NEW(m->arena, const tc_node *, node->n_items);
        for (size_t i = 0; items && i < node->n_items; i++)
            items[i] = move_path(m, node->items[i], is_reference);
        return items ? tc_node_list(items, node->n_items, m->arena) : node;
    }
    if (!node->text || node->text[0] == '/' || (is_reference && !strchr(node->text, ':')) ||
        (is_reference && !strcasestr(node->text, ".py")))
        return node;
    return tc_node_scalar(m->arena, "%s%s", m->prefix, node->text);
}

static const tc_node *move_paths(const mover *m, const tc_node *node)
{
    const tc_node **items = TC_NEW(m->arena, const tc_node *, node->n_items);
    tc_node *moved = tc_arena_copy(m->arena, node, sizeof *node);
    if (!items || !moved)
        return node;
    for (size_t i = 0; i < node->n_items; i++) {
        const char *key = node->kind == TC_NODE_MAP ? node->keys[i]->text : "";
        const bool is_reference = strcmp(key, "reference") == 0;
        if (is_reference || tc_globs_match(path_keys, TC_COUNT(path_keys), key, 0))
            items[i] = move_path(m, node->items[i], is_reference);
        else if (node->items[i]->text || tc_globs_match(opaque_keys, TC_COUNT(opaque_keys), key, 0))
            items[i] = node->items[i];
        else
            items[i] = move_paths(m, node->items[i]);
    }
    moved->items = items;
    return moved;
}

static const char *spell_prefix(const char *dir, const char *folder, tc_arena *arena)
{
    char real[PATH_MAX];
    const char *way = folder                ? tc_path_relative(dir, folder, arena)
                      : realpath(dir, real) ? real
                                            : dir;
    tc_text prefix = {0};
    for (const char *at = strcmp(way, ".") == 0 ? "" : way; *at; at++)
        tc_text_printf(&prefix, "%s%c%s", *at == '$' ? "$" : "", *at, at[1] ? "" : "/");
    const char *kept = tc_text_take(&prefix, arena);
    return kept ? kept : "";
}

static tc_lone_test move_test(tc_lone_test test, const char *folder, tc_arena *arena)
{
    const tc_node *matrix = tc_node_get(test.node, tc_test_keys[TC_TEST_MATRIX].name);
    const size_t n_axes = matrix ? matrix->n_items : 0;
    tc_variable *variables = TC_NEW(arena, tc_variable, n_axes);
    if (!variables)
        return test;
    for (size_t i = 0; i < n_axes; i++) {
        const tc_node *value = matrix->items[i]->items[0];
        variables[i] = (tc_variable){matrix->keys[i]->text, value, tc_param_spell(value, arena)};
    }
    const mover m = {spell_prefix(test.origin->base.dir, folder, arena),
                     {.items = variables, .n_items = n_axes},
                     arena};
    test.node = move_paths(&m, test.node);
    return tc_lone_tidy(test, arena);
}

/* Only printable ASCII, as YAML has more ways than one to end a line. */
static void put_comment(tc_text *out, const char *head, const char *text)
{
    tc_text_printf(out, "# %s", head);
    for (const char *at = text; *at; at++)
        tc_text_append(out, *at >= ' ' && *at <= '~' ? at : "?", 1);
    tc_text_puts(out, "\n");
}

static const char *make_name(const tc_shrunk *shrunk, tc_arena *arena)
{
    const tc_lone_test *test = &shrunk->variant.test;
    const char *old_name = strchr(test->origin->id, '/') + 1;
    const uint64_t hash = tc_hash_text(tc_param_spell(test->node, arena), 0);
    return tc_arena_printf(arena, "%.*s-%s-%06" PRIx64,
                           (int)TC_MIN(strcspn(old_name, "%"), (size_t)NAME_BYTES_KEPT), old_name,
                           tc_kinds[shrunk->finding.kind].name, hash & 0xffffff);
}

tc_find_text tc_find_text_of(const tc_shrunk *shrunk, const char *origin, const char *folder,
                             tc_arena *arena)
{
    const char *name = make_name(shrunk, arena);
    const tc_lone_test test = move_test(shrunk->variant.test, folder, arena);
    tc_phrase kind = {""};
    tc_phrase_add(&kind, "%s: ", tc_kinds[shrunk->finding.kind].name);
    tc_text text = {0};
    put_comment(&text, kind.text, shrunk->finding.message);
    put_comment(&text, "", origin);
    if (shrunk->was_cut_short)
        put_comment(&text, "", "Shrinking was cut short, so a smaller case may fail too.");
    if (!arena->failed)
        tc_yaml_write_test(&text, tc_node_with(test.node, tc_test_keys[TC_TEST_NAME].name,
                                               tc_node_scalar(arena, "%s", name), arena));
    return (tc_find_text){name, tc_text_take(&text, arena)};
}

void tc_find_text_indent(tc_text *out, const char *text, unsigned n_spaces)
{
    for (const char *line = text; *line;) {
        const size_t length = strcspn(line, "\n");
        tc_text_printf(out, "%*s%.*s\n", (int)n_spaces, "", (int)length, line);
        line += length + (line[length] != '\0');
    }
}

bool tc_finds_print(const tc_find_text *finds, size_t n_finds, tc_error *err)
{
    tc_text spec = {0};
    if (n_finds)
        tc_text_printf(&spec, "%s:\n", tc_suite_keys[TC_SUITE_TESTS].name);
    for (size_t i = 0; i < n_finds; i++)
        tc_find_text_indent(&spec, finds[i].text, TC_FIND_INDENT);
    const bool ok = !spec.failed || tc_fail_memory(err);
    if (ok)
        fputs(tc_text_string(&spec), stdout);
    tc_text_free(&spec);
    return ok;
}
