/* Unrolls the steps into a flat list. The rounds of a `repeat` with `times` share their vertices
 * and copies, so each costs only a name. */
#include "codelets/custom/program_steps.h"

#include "codelets/custom/program_copies.h"
#include "codelets/custom/program_vertices.h"

#include <inttypes.h>

enum { TIMES, FOR, STEPS };
static const tc_param repeat_keys[] = {
    [TIMES] = {.name = "times",
               .kind = TC_PARAM_INT,
               .max = TC_STEPS_MAX,
               .help = "how many rounds it has"},
    [FOR] = TC_FOR_KEY,
    [STEPS] = {.name = "steps",
               .kind = TC_PARAM_NODE,
               .flags = TC_PARAM_REQUIRED,
               .help = "the steps of each round"},
};

enum { COMPUTE, COPY, REPEAT, NAME };
const tc_param tc_step_keys[TC_STEP_KEY_COUNT] = {
    [COMPUTE] = {.name = "compute",
                 .kind = TC_PARAM_NODE,
                 .keys = tc_vertex_keys,
                 .n_keys = TC_VERTEX_KEY_COUNT,
                 .help = "a list of vertices, which may run at the same time"},
    [COPY] = {.name = "copy",
              .kind = TC_PARAM_NODE,
              .keys = tc_copy_keys,
              .n_keys = TC_COPY_KEY_COUNT,
              .help = "a copy, or a list of copies that happen at once"},
    [REPEAT] = {.name = "repeat",
                .kind = TC_PARAM_NODE,
                .keys = repeat_keys,
                .n_keys = TC_COUNT(repeat_keys),
                .help = "runs a list of steps several times"},
    [NAME] = {.name = "name",
              .kind = TC_PARAM_TEXT,
              .help = "names a compute or a copy in findings and traces"},
};

static bool add_steps(tc_walk *walk, const tc_node *steps);

static bool read_scalar(tc_walk *walk, const tc_node *map, const tc_param *key, tc_value *value)
{
    const tc_node *node = tc_node_get(map, key->name);
    *value = (tc_value){0};
    return !node || ((node = tc_walk_open(walk, node)) &&
                     tc_param_parse(key, node, &walk->outline, value, walk->err));
}

/* After the first few kernels that it runs. */
static const char *name_compute(const tc_step *step, tc_arena *arena)
{
    const char *names[3];
    size_t n_names = 0;
    tc_phrase name = {""};
    for (size_t i = 0; i < step->n_vertices && n_names < TC_COUNT(names); i++) {
        size_t known = 0;
        while (known < n_names && strcmp(names[known], step->vertices[i].kernel->name) != 0)
            known++;
        if (known < n_names)
            continue;
        names[n_names++] = step->vertices[i].kernel->name;
        tc_phrase_add(&name, "%s%s", known ? " and " : "", names[known]);
    }
    return tc_arena_printf(arena, "%s", n_names ? name.text : "empty");
}

static bool add_items(tc_walk *walk, const tc_node *items, bool are_vertices, tc_step *step)
{
    const bool is_list = items->kind == TC_NODE_LIST;
    const size_t count = is_list ? items->n_items : 1;
    for (size_t i = 0; i < count; i++) {
        const tc_node *item = is_list ? tc_walk_open(walk, items->items[i]) : items;
        if (!item ||
            !(are_vertices ? tc_program_vertices_add(walk, item, count > 1 ? (int64_t)i : -1, step)
                           : tc_program_copies_add(walk, item, step)))
            return false;
    }
    return true;
}

static bool add_step(tc_walk *walk, const tc_node *map, size_t kind, const tc_node *items)
{
    tc_arena *arena = walk->program->arena;
    tc_value name;
    if (!tc_walk_count(walk, &walk->n_steps, 1, map->at) ||
        !read_scalar(walk, map, &tc_step_keys[NAME], &name))
        return false;
    if (walk->is_counting)
        return add_items(walk, items, kind == COMPUTE, NULL);
    tc_step *step =
        tc_program_add_step(walk->program, kind == COMPUTE ? TC_STEP_COMPUTE : TC_STEP_EXCHANGE,
                            name.is_set ? tc_arena_printf(arena, "%s", name.text) : NULL);
    if (!step)
        return tc_fail_memory(walk->err);
    step->at = map->at;
    if (!add_items(walk, items, kind == COMPUTE, step) || !tc_program_copies_finish(walk, step))
        return false;
    if (!step->name)
        step->name = name_compute(step, arena);
    return !arena->failed || tc_fail_memory(walk->err);
}

/* Names the steps from `first` on after their round. */
static bool name_round(const tc_walk *walk, size_t first, const char *round)
{
    tc_program *program = walk->program;
    for (size_t i = first; i < program->n_steps && !program->arena->failed; i++)
        program->steps[i]->name =
            tc_arena_printf(program->arena, "%s, %s", program->steps[i]->name, round);
    return !program->arena->failed || tc_fail_memory(walk->err);
}

typedef struct {
    const tc_node *steps;
    size_t first_variable;
} loop_body;

static bool add_turn(tc_walk *walk, void *context)
{
    const loop_body *body = context;
    const size_t first = walk->program->n_steps;
    return add_steps(walk, body->steps) &&
           name_round(walk, first, tc_walk_name_turn(walk, body->first_variable).text);
}

static bool unroll(tc_walk *walk, size_t first, uint64_t n_rounds)
{
    tc_program *program = walk->program;
    const size_t count = program->n_steps - first;
    tc_step *originals = TC_NEW(&walk->outline, tc_step, count);
    if (!originals)
        return tc_fail_memory(walk->err);
    for (size_t i = 0; i < count; i++)
        originals[i] = *program->steps[first + i];
    for (uint64_t round = 0; round < n_rounds; round++) {
        for (size_t i = 0; round && i < count; i++) {
            tc_step *step = tc_program_add_step(program, originals[i].kind, NULL);
            if (!step)
                return tc_fail_memory(walk->err);
            *step = originals[i];
            step->is_repeat = true;
        }
        tc_phrase name = {""};
        tc_phrase_add(&name, "round %" PRIu64, round);
        if (!name_round(walk, first + round * count, name.text))
            return false;
    }
    return true;
}

static bool add_rounds(tc_walk *walk, const tc_node *steps, uint64_t n_rounds)
{
    if (n_rounds == 0 && !walk->is_counting)
        return true;
    const size_t first = walk->program->n_steps;
    const uint64_t outer_rounds = walk->n_rounds;
    walk->n_rounds = TC_MIN(outer_rounds * n_rounds, TC_STEPS_MAX + 1);
    const bool ok = add_steps(walk, steps);
    walk->n_rounds = outer_rounds;
    return ok && (walk->is_counting || unroll(walk, first, n_rounds));
}

static bool add_repeat(tc_walk *walk, const tc_node *map)
{
    tc_value times;
    if (!tc_params_check_keys(repeat_keys, TC_COUNT(repeat_keys), map, "'repeat'", walk->err) ||
        !read_scalar(walk, map, &repeat_keys[TIMES], &times))
        return false;
    const tc_node *steps = tc_node_get(map, repeat_keys[STEPS].name);
    if (!steps || times.is_set == (tc_node_get(map, repeat_keys[FOR].name) != NULL))
        return tc_fail(
            walk->err, map->at,
            "'repeat' needs 'steps', and either 'times' or 'for', as in {times: 3, steps: "
            "[...]}");
    return times.is_set ? add_rounds(walk, steps, (uint64_t)times.number)
                        : tc_walk_each(walk, map, add_turn, &(loop_body){steps, walk->n_variables});
}

static bool add_any_step(tc_walk *walk, const tc_node *map)
{
    if (!tc_params_check_keys(tc_step_keys, TC_STEP_KEY_COUNT, map, "a step", walk->err))
        return false;
    const bool is_named = tc_node_get(map, tc_step_keys[NAME].name) != NULL;
    if (map->n_items - is_named != 1)
        return tc_fail(
            walk->err, map->at,
            "a step has just one of 'compute', 'copy' and 'repeat'; start each step with "
            "a dash of its own");
    size_t kind = COMPUTE;
    while (!tc_node_get(map, tc_step_keys[kind].name))
        kind++;
    if (kind == REPEAT && is_named)
        return tc_fail(walk->err, map->at, "a 'repeat' takes no 'name'; name the steps inside it");
    const tc_node *body = tc_walk_open(walk, tc_node_get(map, tc_step_keys[kind].name));
    return body && (kind == REPEAT ? add_repeat(walk, body) : add_step(walk, map, kind, body));
}

static bool add_steps(tc_walk *walk, const tc_node *steps)
{
    if (!(steps = tc_walk_open(walk, steps)))
        return false;
    if (steps->kind != TC_NODE_LIST || steps->n_items == 0)
        return tc_fail(
            walk->err, steps->at,
            "'steps' is a list of one or more mappings, such as [{copy: {from: x, to: y}}]");
    for (size_t i = 0; i < steps->n_items; i++) {
        const tc_node *step = tc_walk_open(walk, steps->items[i]);
        if (!step || !add_any_step(walk, step))
            return false;
    }
    return true;
}

bool tc_program_steps_add(const tc_case *c, const tc_node *steps, tc_program *program,
                          tc_error *err)
{
    bool ok = true;
    for (int pass = 0; ok && pass < 2; pass++) {
        tc_walk walk;
        tc_walk_start(&walk, c, program, err);
        walk.is_counting = pass == 0;
        ok = add_steps(&walk, steps);
        tc_walk_end(&walk);
    }
    return ok;
}

/* A path that holds a variable of `for` is judged as it is written. */
static bool find_assembly(tc_walk *walk, const tc_node *node, bool is_source)
{
    const tc_node *opened = tc_walk_open(walk, node);
    node = opened ? opened : node;
    for (size_t i = 0; i < node->n_items; i++)
        if (find_assembly(walk, node->items[i],
                          node->keys ? strcmp(node->keys[i]->text,
                                              tc_common_params[TC_COMMON_SOURCE].name) == 0
                                     : is_source))
            return true;
    return is_source && tc_paths_count_assembly(&(tc_value){.is_set = true, .node = node});
}

bool tc_program_steps_name_assembly(const tc_case *c, const tc_node *steps)
{
    tc_walk walk;
    tc_walk_start(&walk, c, NULL, NULL);
    const bool has_assembly = find_assembly(&walk, steps, false);
    tc_walk_end(&walk);
    return has_assembly;
}
