/* A parsed document is a tree of untyped scalars, lists and mappings, each with its place in the
 * file. Aliases and merge keys are already resolved. */
#ifndef TC_SUPPORT_NODE_H
#define TC_SUPPORT_NODE_H

#include "engine/support/error.h"

#include <string.h>
#include <strings.h>

typedef enum { TC_NODE_SCALAR, TC_NODE_LIST, TC_NODE_MAP } tc_node_kind;

typedef struct tc_node {
    tc_node_kind kind;
    bool is_quoted;     /* or tagged as text */
    unsigned block_col; /* where each line of a `|` block starts, from the line after `at`; or 0 */
    tc_loc at;
    const char *text; /* a scalar's; NULL otherwise */
    size_t n_items;
    const struct tc_node *const *items; /* a list's items, or a mapping's values */
    const struct tc_node *const *keys;  /* a mapping's keys: distinct scalars */
} tc_node;

/* Whether it is YAML's null: nothing at all, `~` or `null`, without quotes. */
static inline bool tc_node_is_null(const tc_node *node)
{
    return node->text && !node->is_quoted &&
           (!node->text[0] || strcmp(node->text, "~") == 0 || strcasecmp(node->text, "null") == 0);
}

/* The value of `key`; NULL if `map` is NULL, is no mapping or lacks it. */
static inline const tc_node *tc_node_get(const tc_node *map, const char *key)
{
    if (!map || map->kind != TC_NODE_MAP)
        return NULL;
    for (size_t i = 0; i < map->n_items; i++)
        if (strcmp(map->keys[i]->text, key) == 0)
            return map->items[i];
    return NULL;
}

#endif
