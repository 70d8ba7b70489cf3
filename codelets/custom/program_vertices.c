/* Finds each vertex's kernel, from its own keys or else the test's, and connects its fields. */
#include "codelets/custom/program_vertices.h"

#include "codelets/custom/fields.h"
#include "codelets/custom/region_field.h"

#include <inttypes.h>

enum { ENTRY, CLASS, SOURCE, DEFINES, INCLUDE, PATH, WORKERS, TILE, FOR, FIELDS };

const tc_param tc_vertex_keys[TC_VERTEX_KEY_COUNT] = {
    [ENTRY] = {.name = "entry", .kind = TC_PARAM_TEXT, .help = "its function or symbol"},
    [CLASS] = {.name = "class", .kind = TC_PARAM_TEXT, .help = "or its Poplar C++ vertex"},
    [SOURCE] = {.name = "source", .kind = TC_PARAM_NODE, .help = "replaces the test's"},
    [DEFINES] = {.name = "defines", .kind = TC_PARAM_NODE, .help = "replaces the test's"},
    [INCLUDE] = {.name = "include", .kind = TC_PARAM_NODE, .help = "replaces the test's"},
    [PATH] = {.name = "path",
              .kind = TC_PARAM_WORD,
              .words = tc_path_words,
              .help = "replaces the test's"},
    [WORKERS] = {.name = "workers",
                 .kind = TC_PARAM_INT,
                 .fallback = "1",
                 .min = 1,
                 .max = TC_WORKERS_MAX,
                 .words = tc_every_worker,
                 .help = "how many workers run it"},
    [TILE] = {.name = "tile",
              .kind = TC_PARAM_INT,
              .help = "where it runs; default: where its first region is"},
    [FOR] = TC_FOR_KEY,
    [FIELDS] = {.name = "fields",
                .kind = TC_PARAM_NODE,
                .flags = TC_PARAM_REQUIRED,
                .keys = tc_vertex_field_keys,
                .n_keys = TC_FIELD_KEY_COUNT,
                .help = "a list of regions and state, in the order of the kernel's struct"},
};

typedef struct {
    const tc_node *node;
    int64_t number;
    tc_step *step;
} vertex_item;

static const tc_value *own_or(const tc_value *own, const tc_value *of_test)
{
    return own->is_set ? own : of_test;
}

static bool make_request(const tc_walk *walk, const tc_value *keys, tc_loc at,
                         tc_kernel_request *request)
{
    *request = tc_case_kernel_request(walk->c);
    request->source = own_or(&keys[SOURCE], request->source);
    request->defines = own_or(&keys[DEFINES], request->defines);
    request->include = own_or(&keys[INCLUDE], request->include);
    request->name = own_or(&keys[ENTRY], own_or(&keys[CLASS], request->name));
    request->is_class = keys[CLASS].is_set || (request->is_class && !keys[ENTRY].is_set);
    if (keys[PATH].is_set)
        request->is_for_ipu = keys[PATH].number == TC_PATH_IPU;
    if (keys[ENTRY].is_set == keys[CLASS].is_set && (keys[ENTRY].is_set || !request->name->is_set))
        return tc_fail(walk->err, at,
                       "a vertex needs either 'entry' (a function in C or assembly) or 'class' (a "
                       "Poplar vertex)");
    if (!request->source->is_set)
        return tc_fail(walk->err, at, "give 'source', the kernel's file, here or in the test");
    return request->device->arch_version ||
           !(request->is_for_ipu || tc_paths_count_assembly(request->source)) ||
           tc_fail(walk->err, at,
                   "%s runs neither assembly nor the IPU path; use ipu1, ipu2 or ipu21",
                   request->device->name);
}

/* Thousands of vertices ask for one kernel. */
static const tc_kernel *find_kernel(tc_walk *walk, const tc_kernel_request *request)
{
    const uint64_t key =
        tc_request_hash(request, request->name->text, 2u * request->is_class + request->is_for_ipu);
    void **place =
        tc_map_place(&walk->kernels, (tc_map_key){NULL, &key, sizeof key}, &walk->outline);
    if (!place || (!*place && !(*place = TC_NEW(&walk->outline, const tc_kernel *, 1)))) {
        tc_fail_memory(walk->err);
        return NULL;
    }
    const tc_kernel **kept = *place;
    if (!*kept)
        *kept = tc_loader_kernel(walk->c->loader, request, walk->err);
    return *kept;
}

static const char *make_label(const tc_walk *walk, const tc_kernel *kernel, int64_t number)
{
    const tc_phrase turn = tc_walk_name_turn(walk, walk->n_axes);
    tc_phrase which = {""};
    if (number >= 0)
        tc_phrase_add(&which, "item %" PRId64 "%s", number, turn.text[0] ? ", " : "");
    tc_phrase_add(&which, "%s", turn.text);
    return which.text[0]
               ? tc_arena_printf(walk->program->arena, "%s (%s)", kernel->name, which.text)
               : kernel->name;
}

static bool choose_workers(const tc_walk *walk, const tc_value *workers, tc_vertex *vertex)
{
    const tc_device *device = walk->program->device;
    vertex->n_workers = workers->is_word ? device->n_workers : (uint32_t)workers->number;
    return vertex->n_workers <= device->n_workers ||
           tc_fail(walk->err, workers->at,
                   "%s has only %" PRIu32 " worker; `workers: all` fits every device", device->name,
                   device->n_workers);
}

static bool make_vertex(tc_walk *walk, const vertex_item *item, tc_vertex *vertex)
{
    tc_program *program = walk->program;
    tc_value keys[TC_VERTEX_KEY_COUNT];
    tc_kernel_request request;
    if (!tc_walk_parse(walk, item->node, tc_vertex_keys, TC_VERTEX_KEY_COUNT, "a vertex", keys) ||
        !make_request(walk, keys, item->node->at, &request) ||
        !(vertex->kernel = find_kernel(walk, &request)) ||
        !choose_workers(walk, &keys[WORKERS], vertex) ||
        !tc_fields_check_list(keys[FIELDS].node, walk->err) ||
        !tc_fields_read(walk->c,
                        &(tc_field_list){keys[FIELDS].node, &keys[WORKERS], NULL, &walk->scratch},
                        program, vertex, walk->err))
        return false;
    vertex->named_at = request.name->at;
    vertex->label = make_label(walk, vertex->kernel, item->number);
    vertex->tile =
        keys[TILE].is_set ? (uint32_t)keys[TILE].number : tc_region_fields_first_tile(vertex);
    return tc_case_check_tile(walk->c, vertex->tile, keys[TILE].at, walk->err) &&
           tc_region_fields_settle(vertex, program, walk->err);
}

static bool add_vertex(tc_walk *walk, void *context)
{
    const vertex_item *item = context;
    if (walk->is_counting)
        return tc_walk_count(walk, &walk->n_vertices, 1, item->node->at);
    tc_vertex vertex = {0};
    if (!make_vertex(walk, item, &vertex))
        return tc_walk_fail_in_turn(walk);
    tc_program_add_vertex(walk->program, item->step, &vertex);
    return !walk->program->arena->failed || tc_fail_memory(walk->err);
}

bool tc_program_vertices_add(tc_walk *walk, const tc_node *item, int64_t number, tc_step *step)
{
    return tc_params_check_keys(tc_vertex_keys, TC_VERTEX_KEY_COUNT, item, "a vertex", walk->err) &&
           tc_walk_each(walk, item, add_vertex, &(vertex_item){item, number, step});
}
