/* Hands a node's lines to the reader of rows, with their places, and turns words into nodes. */
#include "engine/spec/row_words.h"

#include "engine/codelet/expression.h"

#include <inttypes.h>

static bool is_number(const tc_node *node)
{
    return node->text && !tc_expression_evaluate(node->text, &(int64_t){0});
}

static bool read_item(const char *key, const tc_node *item, tc_row_reader *reader, tc_error *err)
{
    /* YAML takes a line of a listing for a mapping, as a colon follows its cycles. */
    if (item->kind == TC_NODE_MAP && item->n_items == 1 && strstr(item->keys[0]->text, " cycle"))
        item = item->keys[0];
    if (!item->text)
        return tc_fail(err, item->at,
                       "'%s' holds instructions and words, not a %s; write one on each line", key,
                       item->kind == TC_NODE_MAP ? "mapping" : "list of lists");
    if (is_number(item)) {
        tc_value word;
        return tc_param_parse(&(tc_param){.name = key}, item, reader->arena, &word, err) &&
               tc_row_add_word(reader, (uint32_t)word.number, item->at, err);
    }
    tc_loc at = item->at;
    at.line += item->block_col && at.line;
    at.col = item->block_col ? item->block_col : at.col + item->is_quoted;
    return tc_row_read_lines(reader, item->text, item->text + strlen(item->text), at,
                             at.line ? item->block_col : 0, err);
}

bool tc_row_words_read(const char *key, const tc_node *node, tc_arena *arena, tc_row_reader *reader,
                       tc_error *err)
{
    *reader = (tc_row_reader){.arena = arena, .evaluate = tc_expression_evaluate};
    if (node->kind != TC_NODE_LIST)
        return read_item(key, node, reader, err) && tc_row_finish(reader, err);
    reader->advice = ", in quotes if it stands between [ and ]";
    for (size_t i = 0; i < node->n_items; i++)
        if (!read_item(key, node->items[i], reader, err))
            return false;
    return tc_row_finish(reader, err);
}

/* A row of numbers keeps its own spelling, on which golden lines already rest. */
static bool has_text(const tc_node *node)
{
    for (size_t i = 0; node->kind == TC_NODE_LIST && i < node->n_items; i++)
        if (!is_number(node->items[i]))
            return true;
    return node->text && !is_number(node) && !tc_node_is_null(node);
}

static const tc_node *list_words(const tc_row_reader *row, tc_loc at)
{
    tc_node *nodes = TC_NEW(row->arena, tc_node, row->n_words + 1);
    const tc_node **items = TC_NEW(row->arena, const tc_node *, row->n_words);
    if (!nodes || !items)
        return NULL;
    for (size_t i = 0; i < row->n_words; i++) {
        nodes[i] =
            (tc_node){.at = at, .text = tc_arena_printf(row->arena, "0x%08" PRIx32, row->words[i])};
        items[i] = &nodes[i];
    }
    nodes[row->n_words] =
        (tc_node){.kind = TC_NODE_LIST, .at = at, .n_items = row->n_words, .items = items};
    return &nodes[row->n_words];
}

/* Puts a copy of the list or mapping in its place, and returns the copy's items, to be changed. */
static const tc_node **unshare(const tc_node **node, tc_arena *arena)
{
    tc_node *copy = tc_arena_copy(arena, *node, sizeof *copy);
    const tc_node **items = tc_arena_copy(arena, (*node)->items, (*node)->n_items * sizeof *items);
    if (!copy || !items)
        return NULL;
    copy->items = items;
    *node = copy;
    return items;
}

static bool assemble_key(const char *key, const tc_node **map, tc_arena *arena, tc_error *err)
{
    const tc_node *text = tc_node_get(*map, key);
    if (!text || !has_text(text))
        return true;
    tc_row_reader row;
    if (!tc_row_words_read(key, text, arena, &row, err))
        return false;
    const tc_node **values = unshare(map, arena);
    for (size_t i = 0; values && i < (*map)->n_items; i++)
        if (strcmp((*map)->keys[i]->text, key) == 0)
            values[i] = list_words(&row, text->at);
    return !arena->failed || tc_fail_memory(err);
}

static bool assemble_all(const char *key, tc_value *value, tc_arena *arena, tc_error *err)
{
    if (!value->is_set || value->node->kind != TC_NODE_LIST || !value->node->n_items)
        return true;
    const tc_node **maps = unshare(&value->node, arena);
    if (!maps)
        return tc_fail_memory(err);
    for (size_t i = 0; i < value->node->n_items; i++)
        if (!assemble_key(key, &maps[i], arena, err))
            return false;
    value->text = tc_param_spell(value->node, arena);
    return value->text || tc_fail_memory(err);
}

bool tc_row_words_assemble(const tc_codelet *codelet, tc_value *values, tc_arena *arena,
                           tc_error *err)
{
    for (size_t i = 0; i < codelet->n_params; i++) {
        const tc_param *param = &codelet->params[i];
        for (size_t j = 0; j < param->n_keys; j++)
            if (param->keys[j].flags & TC_PARAM_ROW &&
                !assemble_all(param->keys[j].name, &values[i], arena, err))
                return false;
    }
    return true;
}
