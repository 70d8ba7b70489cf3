/* Finds the variables in a node's strings, and puts the axes' values in their place. */
#include "engine/spec/variables.h"

#include "engine/numeric/type.h"
#include "engine/spec/limits.h"
#include "engine/support/suggest.h"
#include "engine/support/text.h"

#include <ctype.h>

static bool continues_name(char c)
{
    return isalnum((uint8_t)c) || c == '_';
}

/* `br $m10` ends every exchange row, and names a register. */
static bool is_return_register(const char *start, const char *dollar)
{
    const char *before = dollar;
    while (before > start && isblank((uint8_t)before[-1]))
        before--;
    return before < dollar && before - start >= 2 && strncasecmp(before - 2, "br", 2) == 0 &&
           strncasecmp(dollar, "$m10", 4) == 0 && !continues_name(dollar[4]);
}

static const char *find_reference(const char *text)
{
    for (const char *const start = text; (text = strchr(text, '$')); text++)
        if (text[1] == '$' || text[1] == '{' || text[1] == '_' ||
            (isalpha((uint8_t)text[1]) && !is_return_register(start, text)))
            return text;
    return NULL;
}

bool tc_variables_appear_in(const tc_node *node)
{
    for (size_t i = 0; i < node->n_items; i++)
        if (tc_variables_appear_in(node->items[i]) ||
            (node->keys && tc_variables_appear_in(node->keys[i])))
            return true;
    return node->text && find_reference(node->text);
}

static void fail_unknown(const char *name, tc_loc at, const tc_variables *variables, tc_error *err)
{
    char typed[64] = "";
    for (size_t i = 0; i + 1 < sizeof typed && continues_name(name[i]); i++)
        typed[i] = name[i];
    tc_suggest suggest;
    tc_suggest_start(&suggest, typed);
    for (size_t i = 0; i < variables->n_items; i++)
        if (variables->items[i].node)
            tc_suggest_offer(&suggest, variables->items[i].name);
    tc_fail(err, at, "'$%s' is not an axis of this test%s; %s", typed,
            variables->allows_for ? ", nor a variable of a 'for' around it" : "",
            suggest.names[0] && !isupper((uint8_t)*name)
                ? tc_suggest_hint(&suggest)
                : "add it to 'matrix', or write $$ for a dollar sign");
}

/* The longest name wins, so that both `$block-size` and `$n-1` mean what they seem to. */
static const tc_variable *match(const char **reference, tc_loc at, const tc_variables *variables,
                                tc_error *err)
{
    const bool is_braced = (*reference)[1] == '{';
    const char *name = *reference + 1 + is_braced;
    const tc_variable *best = NULL;
    size_t best_length = 0;
    for (const tc_variable *it = variables->items; it < variables->items + variables->n_items;
         it++) {
        const size_t length = strlen(it->name);
        if (it->node && length > best_length && strncmp(name, it->name, length) == 0 &&
            (is_braced ? name[length] == '}' : !continues_name(name[length]))) {
            best = it;
            best_length = length;
        }
    }
    if (!best)
        fail_unknown(name, at, variables, err);
    *reference = name + best_length + is_braced;
    return best;
}

static const char *spelling(const tc_variable *variable, const tc_variables *variables)
{
    tc_type type;
    return variables->spells_cxx_types && tc_type_find(variable->text, &type)
               ? tc_types[type].cxx_name
               : variable->text;
}

static bool expand_text(const tc_node *node, const tc_variables *variables, tc_text *out,
                        const tc_node **whole, tc_error *err)
{
    const char *rest = node->text;
    for (const char *reference; (reference = find_reference(rest));) {
        tc_text_append(out, rest, (size_t)(reference - rest));
        if (reference[1] == '$') {
            tc_text_puts(out, "$");
            rest = reference + 2;
            continue;
        }
        rest = reference;
        const tc_variable *variable = match(&rest, node->at, variables, err);
        if (!variable)
            return false;
        if (reference == node->text && !*rest)
            *whole = variable->node;
        if (!*whole || (*whole)->kind == TC_NODE_SCALAR)
            tc_text_puts(out, spelling(variable, variables));
        if (out->length > TC_SPEC_ID_BYTES_MAX + strlen(node->text))
            return tc_fail(err, node->at,
                           "the axes' values add more than %d bytes to this text; shorten them",
                           TC_SPEC_ID_BYTES_MAX);
    }
    tc_text_puts(out, rest);
    return !out->failed || tc_fail_memory(err);
}

static const tc_node *substitute_scalar(const tc_node *node, const tc_variables *variables,
                                        tc_arena *arena, tc_error *err)
{
    tc_text text = {0};
    const tc_node *whole = NULL; /* the value of a variable that is all of the text */
    const bool ok = expand_text(node, variables, &text, &whole, err);
    const tc_node *result = ok ? whole : NULL;
    if (ok && (!whole || whole->kind == TC_NODE_SCALAR)) {
        tc_node copy = *node;
        /* YAML needs quotes around ${name}, so only the value can say whether it is null. */
        if (text.length)
            copy.is_quoted = !whole || !tc_node_is_null(whole);
        copy.text = tc_arena_string(arena, text.bytes, text.length);
        result = copy.text ? tc_arena_copy(arena, &copy, sizeof copy) : NULL;
        if (!result)
            tc_fail_memory(err);
    }
    tc_text_free(&text);
    return result;
}

static bool substitute_all(const tc_node *const **nodes, size_t n_nodes,
                           const tc_variables *variables, tc_arena *arena, tc_error *err)
{
    const tc_node **copies = TC_NEW(arena, const tc_node *, n_nodes);
    if (!copies)
        return tc_fail_memory(err);
    for (size_t i = 0; i < n_nodes; i++)
        if (!(copies[i] = tc_variables_substitute((*nodes)[i], variables, arena, err)))
            return false;
    *nodes = copies;
    return true;
}

const tc_node *tc_variables_substitute(const tc_node *node, const tc_variables *variables,
                                       tc_arena *arena, tc_error *err)
{
    if (!tc_variables_appear_in(node))
        return node;
    if (node->kind == TC_NODE_SCALAR)
        return substitute_scalar(node, variables, arena, err);
    tc_node *copy = tc_arena_copy(arena, node, sizeof *node);
    if (!copy) {
        tc_fail_memory(err);
        return NULL;
    }
    if (!substitute_all(&copy->items, copy->n_items, variables, arena, err) ||
        (copy->keys && !substitute_all(&copy->keys, copy->n_items, variables, arena, err)))
        return NULL;
    for (size_t i = 0; copy->keys && i < copy->n_items; i++) {
        if (copy->keys[i]->kind != TC_NODE_SCALAR) {
            tc_fail(err, node->keys[i]->at,
                    "a key must be a plain name, but %s is a list or mapping", node->keys[i]->text);
            return NULL;
        }
    }
    return copy;
}

bool tc_variables_mention(const tc_node *node, const char *name)
{
    for (size_t i = 0; i < node->n_items; i++)
        if (tc_variables_mention(node->items[i], name) ||
            (node->keys && tc_variables_mention(node->keys[i], name)))
            return true;
    const size_t length = strlen(name);
    for (const char *at = node->text; at && (at = find_reference(at)); at += 2) {
        const char *start = at + 1 + (at[1] == '{');
        if (strncmp(start, name, length) == 0 && !continues_name(start[length]))
            return true;
    }
    return false;
}
