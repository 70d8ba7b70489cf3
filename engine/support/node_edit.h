/* Makes new trees out of old ones, which never change. If the arena fails, these give some valid
 * node, so a series of edits needs one check at its end. */
#ifndef TC_SUPPORT_NODE_EDIT_H
#define TC_SUPPORT_NODE_EDIT_H

#include "engine/support/arena.h"
#include "engine/support/node.h"

const tc_node *tc_node_scalar(tc_arena *arena, const char *fmt, ...) TC_PRINTF(2, 3);
const tc_node *tc_node_list(const tc_node *const *items, size_t n_items, tc_arena *arena);
/* `map` may be NULL for an empty one. A new key goes last, and a NULL value removes the key. */
const tc_node *tc_node_with(const tc_node *map, const char *key, const tc_node *value,
                            tc_arena *arena);
/* Puts `new` wherever the tree has that very node. If it is NULL, the node is removed. */
const tc_node *tc_node_replace(const tc_node *tree, const tc_node *old, const tc_node *new,
                               tc_arena *arena);
/* A copy that shares nothing with the tree but the names of files. */
const tc_node *tc_node_copy(const tc_node *tree, tc_arena *arena);

#endif
