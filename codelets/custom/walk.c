/* Binds the variables of `for`, one inside the other, and keeps the counts within their limits. */
#include "codelets/custom/walk.h"

#include "engine/codelet/expression.h"

#include <fnmatch.h>
#include <inttypes.h>

/* Loops that hold nothing count against no other limit. */
enum { TURNS_MAX = 2 * (TC_VERTICES_MAX + TC_COPIED_RUNS_MAX) };

void tc_walk_start(tc_walk *walk, const tc_case *c, tc_program *program, tc_error *err)
{
    *walk = (tc_walk){.c = c, .program = program, .err = err, .n_rounds = 1};
    for (size_t i = 0; c->variables && i < c->variables->n_items; i++)
        walk->variables[walk->n_axes++] = c->variables->items[i];
    walk->n_variables = walk->n_axes;
}

void tc_walk_end(tc_walk *walk)
{
    tc_arena_free(&walk->outline);
    tc_arena_free(&walk->scratch);
}

static const tc_node *fill(const tc_walk *walk, const tc_node *node, bool spells_cxx_types,
                           tc_arena *arena)
{
    const tc_variables variables = {walk->variables, walk->n_variables, spells_cxx_types, true};
    return tc_variables_substitute(node, &variables, arena, walk->err);
}

const tc_node *tc_walk_fill(tc_walk *walk, const tc_node *node, tc_arena *arena)
{
    return fill(walk, node, false, arena);
}

const tc_node *tc_walk_open(tc_walk *walk, const tc_node *node)
{
    return node->text ? tc_walk_fill(walk, node, &walk->outline) : node;
}

bool tc_walk_parse(tc_walk *walk, const tc_node *map, const tc_param *params, size_t n_params,
                   const char *what, tc_value *values)
{
    tc_arena_reset(&walk->scratch);
    const tc_node **items = TC_NEW(&walk->scratch, const tc_node *, map->n_items);
    if (!items)
        return tc_fail_memory(walk->err);
    for (size_t i = 0; i < map->n_items; i++) {
        const char *key = map->keys[i]->text;
        const bool is_class = strcmp(key, tc_common_params[TC_COMMON_CLASS].name) == 0;
        items[i] = strcmp(key, "for") == 0 ? map->items[i]
                                           : fill(walk, map->items[i], is_class, &walk->scratch);
        if (!items[i])
            return false;
    }
    tc_node filled = *map;
    filled.items = items;
    return tc_params_parse_map(params, n_params, &filled, what, &walk->scratch, values, walk->err);
}

typedef struct {
    tc_walk *walk;
    const tc_node *loops;
    bool (*visit)(tc_walk *walk, void *context);
    void *context;
} looper;

static bool loop_from(const looper *l, size_t depth);

static bool take_turn(const looper *l, size_t depth, const tc_node *value)
{
    tc_walk *walk = l->walk;
    if (++walk->n_turns > TURNS_MAX)
        return tc_fail(walk->err, l->loops->at,
                       "the program's loops take more than the limit of %d turns; shorten them",
                       TURNS_MAX);
    walk->variables[walk->n_variables++] =
        (tc_variable){l->loops->keys[depth]->text, value, value->text};
    const bool ok = loop_from(l, depth + 1);
    walk->n_variables--;
    return ok;
}

/* A range may be just empty, as 1..0 is, so that a size of 0 needs no test of its own. */
static bool take_values(const looper *l, size_t depth, const tc_node *node)
{
    if (!node->text)
        return tc_fail(l->walk->err, node->at,
                       "a variable of 'for' takes a range A..B, or a list of values and ranges");
    int64_t low, high;
    if (!tc_expression_evaluate(node->text, &low))
        high = low;
    else if (!tc_expression_range(node->text, &low, &high))
        return strstr(node->text, "..") && !strchr(node->text, '/') && !strchr(node->text, '[')
                   ? tc_fail(l->walk->err, node->at,
                             "'%.80s' is no range; give two whole numbers, as in 0..3", node->text)
                   : take_turn(l, depth, node);
    if (high < low)
        return high == low - 1 ||
               tc_fail(l->walk->err, node->at,
                       "the range %s runs backwards; write the smaller end first", node->text);
    for (int64_t number = low;; number++) {
        char text[24];
        snprintf(text, sizeof text, "%" PRId64, number);
        if (!take_turn(l, depth, &(tc_node){.at = node->at, .text = text}))
            return false;
        if (number == high)
            return true;
    }
}

static bool check_name(const tc_walk *walk, const tc_node *name)
{
    if (!name->text[0] || name->text[strspn(name->text, TC_IDENTIFIER_CHARACTERS)] ||
        strchr("0123456789", name->text[0]))
        return tc_fail(walk->err, name->at,
                       "'%.80s' cannot be a variable; use letters, digits and _, as in i",
                       name->text);
    for (size_t i = 0; i < walk->n_variables; i++)
        if (strcmp(walk->variables[i].name, name->text) == 0)
            return tc_fail(
                walk->err, name->at, "$%.80s is already %s; rename one of them", name->text,
                i < walk->n_axes ? "an axis of this test" : "the variable of an outer 'for'");
    return walk->n_variables < walk->n_axes + TC_LOOP_VARIABLES_MAX ||
           tc_fail(walk->err, name->at, "at most %d variables of 'for' may be in use at once",
                   TC_LOOP_VARIABLES_MAX);
}

/* 0-3 would be -3, which counts from a tensor's end. */
static bool check_spelling(const tc_walk *walk, const tc_node *values)
{
    return !values->text || fnmatch("+([0-9])-+([0-9])", values->text, FNM_EXTMATCH) != 0 ||
           tc_fail(walk->err, values->at,
                   "%.80s is a subtraction; write a range with two dots, as in 0..3", values->text);
}

static bool loop_from(const looper *l, size_t depth)
{
    if (depth == l->loops->n_items)
        return l->visit(l->walk, l->context);
    tc_arena arena = {0};
    const tc_node *values = check_name(l->walk, l->loops->keys[depth]) &&
                                    check_spelling(l->walk, l->loops->items[depth])
                                ? tc_walk_fill(l->walk, l->loops->items[depth], &arena)
                                : NULL;
    bool ok = values != NULL;
    const bool is_list = ok && values->kind == TC_NODE_LIST;
    for (size_t i = 0; ok && i < (is_list ? values->n_items : 1); i++)
        ok = take_values(l, depth, is_list ? values->items[i] : values);
    tc_arena_free(&arena);
    return ok;
}

bool tc_walk_each(tc_walk *walk, const tc_node *map, bool (*visit)(tc_walk *walk, void *context),
                  void *context)
{
    const tc_node *loops = tc_node_get(map, "for");
    if (!loops)
        return visit(walk, context);
    if (!(loops = tc_walk_open(walk, loops)))
        return false;
    return loops->kind == TC_NODE_MAP
               ? loop_from(&(looper){walk, loops, visit, context}, 0)
               : tc_fail(walk->err, loops->at, "'for' must be a mapping, such as {i: 0..3}");
}

tc_phrase tc_walk_name_turn(const tc_walk *walk, size_t first)
{
    tc_phrase name = {""};
    for (size_t i = first; i < walk->n_variables; i++)
        tc_phrase_add(&name, "%s%s=%s", i > first ? ", " : "", walk->variables[i].name,
                      walk->variables[i].text);
    return name;
}

bool tc_walk_count(tc_walk *walk, uint64_t *count, uint64_t more, tc_loc at)
{
    const bool are_steps = count == &walk->n_steps, are_vertices = count == &walk->n_vertices;
    const uint64_t most = are_steps      ? TC_STEPS_MAX
                          : are_vertices ? TC_VERTICES_MAX
                                         : TC_COPIED_RUNS_MAX;
    /* What is inside a `repeat` of no rounds is still walked once. */
    *count += TC_MIN(more, most + 1) * TC_MAX(walk->n_rounds, 1);
    return *count <= most ||
           tc_fail(walk->err, at,
                   "with every round of 'repeat', the program passes the limit of %" PRIu64
                   " %s; make it smaller",
                   most,
                   are_steps      ? "steps"
                   : are_vertices ? "vertices"
                                  : "runs of consecutive elements that are copied");
}

bool tc_walk_fail_in_turn(const tc_walk *walk)
{
    tc_error *err = walk->err;
    if (!err || err->is_system || walk->n_variables == walk->n_axes)
        return false;
    return tc_fail(err, ((tc_loc){err->file, err->line, err->col}), "with %s, %s",
                   tc_walk_name_turn(walk, walk->n_axes).text, err->msg);
}
