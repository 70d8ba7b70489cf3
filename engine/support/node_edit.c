/* Copies only the nodes on the way to a change. */
#include "engine/support/node_edit.h"

static const tc_node empty_map = {.kind = TC_NODE_MAP};

static const tc_node *keep(tc_node node, tc_arena *arena)
{
    const tc_node *kept = tc_arena_copy(arena, &node, sizeof node);
    return arena->failed ? &empty_map : kept;
}

const tc_node *tc_node_scalar(tc_arena *arena, const char *fmt, ...)
{
    va_list args;
    va_start(args, fmt);
    const char *text = tc_arena_vprintf(arena, fmt, args);
    va_end(args);
    static const tc_node empty_text = {.text = ""};
    const tc_node *made = keep((tc_node){.text = text}, arena);
    return made->text ? made : &empty_text;
}

const tc_node *tc_node_list(const tc_node *const *items, size_t n_items, tc_arena *arena)
{
    return keep((tc_node){TC_NODE_LIST, .n_items = n_items,
                          .items = tc_arena_copy(arena, items, n_items * sizeof *items)},
                arena);
}

/* An empty list or mapping like `model`, with room for its items and one more. */
typedef struct {
    tc_node node;
    const tc_node **keys, **items;
} draft;

static bool start(draft *d, const tc_node *model, tc_arena *arena)
{
    *d = (draft){*model, TC_NEW(arena, const tc_node *, model->n_items + 1),
                 TC_NEW(arena, const tc_node *, model->n_items + 1)};
    d->node.n_items = 0;
    d->node.keys = model->kind == TC_NODE_MAP ? d->keys : NULL;
    d->node.items = d->items;
    return d->keys && d->items;
}

static void add(draft *d, const tc_node *key, const tc_node *item)
{
    d->keys[d->node.n_items] = key;
    d->items[d->node.n_items] = item;
    d->node.n_items += item != NULL;
}

const tc_node *tc_node_with(const tc_node *map, const char *key, const tc_node *value,
                            tc_arena *arena)
{
    draft d;
    map = map ? map : &empty_map;
    if (!start(&d, map, arena))
        return map;
    for (size_t i = 0; i < map->n_items; i++)
        add(&d, map->keys[i], strcmp(map->keys[i]->text, key) == 0 ? value : map->items[i]);
    if (!tc_node_get(map, key))
        add(&d, tc_node_scalar(arena, "%s", key), value);
    return keep(d.node, arena);
}

const tc_node *tc_node_replace(const tc_node *tree, const tc_node *old, const tc_node *new,
                               tc_arena *arena)
{
    if (tree == old)
        return new;
    draft d = {0};
    for (size_t i = 0; i < tree->n_items; i++) {
        const tc_node *item = tc_node_replace(tree->items[i], old, new, arena);
        if (!d.items && item != tree->items[i]) {
            if (!start(&d, tree, arena))
                return tree;
            for (size_t j = 0; j < i; j++)
                add(&d, tree->keys ? tree->keys[j] : NULL, tree->items[j]);
        }
        if (d.items)
            add(&d, tree->keys ? tree->keys[i] : NULL, item);
    }
    return d.items ? keep(d.node, arena) : tree;
}

const tc_node *tc_node_copy(const tc_node *tree, tc_arena *arena)
{
    if (tree->text) {
        tc_node scalar = *tree;
        scalar.text = tc_arena_string(arena, tree->text, strlen(tree->text));
        return keep(scalar, arena);
    }
    draft d;
    if (!start(&d, tree, arena))
        return tree;
    for (size_t i = 0; i < tree->n_items; i++)
        add(&d, tree->kind == TC_NODE_MAP ? tc_node_copy(tree->keys[i], arena) : NULL,
            tc_node_copy(tree->items[i], arena));
    return keep(d.node, arena);
}
