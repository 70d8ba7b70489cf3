/* Declares the vertices that make a lookup's calls, and what they need in tile memory. */
#include "codelets/exchange/lookup.h"
#include "engine/compile/simulated_kernel.h"
#include "engine/exchange/plan_file.h"
#include "engine/exchange/topology.h"

#include <inttypes.h>

extern const tc_built_in_assembly tc_assembly_exchange_vertices;

#define BUILT_IN_ENTRY "lookup"

enum { PHYSICAL_IDS_ADDRESS = TC_LOOKUP_ROW_ADDRESS + 0x100 };

bool tc_lookup_has_vertices(const tc_case *c)
{
    return c->common[TC_COMMON_SOURCE].is_set || tc_case_uses_built_in_assembly(c);
}

bool tc_lookup_check_source(const tc_case *c, tc_error *err)
{
    const tc_value *source = &c->common[TC_COMMON_SOURCE];
    const tc_value *class_name = &c->common[TC_COMMON_CLASS];
    if (class_name->is_set)
        return tc_fail(err, class_name->at,
                       "a lookup has two vertices, so it takes no 'class'; give 'entry: NAME' for "
                       "the symbols NAME_sender and NAME_receiver");
    return tc_paths_count_assembly(source) == tc_paths_count(source) ||
           tc_fail(err, source->at,
                   "only assembly can call an exchange row; name .S or .s files alone in 'source'");
}

static const tc_kernel *find_kernel(const tc_case *c, tc_party party, tc_arena *arena,
                                    tc_error *err)
{
    tc_kernel_request request = tc_case_kernel_request(c);
    const bool is_built_in = tc_case_uses_built_in_assembly(c);
    tc_value symbol = *request.name;
    symbol.text = tc_arena_printf(arena, "%s_%s", is_built_in ? BUILT_IN_ENTRY : symbol.text,
                                  tc_party_names[party]);
    if (!symbol.text) {
        tc_fail_memory(err);
        return NULL;
    }
    if (is_built_in)
        return tc_case_assembly_kernel(c, &tc_assembly_exchange_vertices, symbol.text, err);
    request.name = &symbol;
    const tc_kernel *kernel = tc_loader_kernel(c->loader, &request, err);
    if (!kernel || tc_simulated_is_supervisor(kernel))
        return kernel;
    tc_fail(err, symbol.at,
            "'%.80s' is worker code, but only the supervisor can call an exchange row; put "
            "'.supervisor' before it",
            symbol.text);
    return NULL;
}

static tc_tensor *add_plans(tc_program *program, const tc_lookup *lookup)
{
    const size_t n_tiles = lookup->n_senders + lookup->n_receivers;
    const tc_tensor plan = {
        .name = "plan",
        .type = TC_UINT,
        .role = TC_ROLE_SCRATCH,
        .initial = tc_arena_copy(program->arena, lookup->rows, n_tiles * sizeof *lookup->rows)};
    return tc_lookup_add_tensor(program, plan, lookup->tiles, n_tiles, TC_LOOKUP_ROW_ADDRESS,
                                TC_ROW_WORDS);
}

static tc_tensor *add_physical_ids(tc_program *program, const tc_lookup *lookup)
{
    const size_t n_ids = program->n_tiles;
    uint16_t *ids = TC_NEW(program->arena, uint16_t, lookup->n_receivers * n_ids);
    for (size_t i = 0; ids && i < lookup->n_receivers * n_ids; i++)
        ids[i] = i < n_ids ? (uint16_t)tc_topology_physical((uint32_t)i) : ids[i - n_ids];
    const tc_tensor table = {.name = "physicalIds",
                             .type = TC_USHORT,
                             .role = TC_ROLE_SCRATCH,
                             .initial = (const uint8_t *)ids};
    return tc_lookup_add_tensor(program, table, lookup->tiles + lookup->n_senders,
                                lookup->n_receivers, PHYSICAL_IDS_ADDRESS, n_ids);
}

static tc_field selector_field(const char *name, uint32_t value, tc_arena *arena)
{
    return (tc_field){.name = name,
                      .kind = TC_FIELD_VALUES,
                      .type = TC_UINT,
                      .values = tc_arena_copy(arena, &value, sizeof value),
                      .n_values = 1};
}

typedef struct {
    tc_program *program;
    const tc_lookup *lookup;
    const tc_kernel *kernels[2]; /* by tc_party */
    tc_tensor *physical_ids;
} builder;

static void add_vertex(const builder *b, tc_step *step, tc_party party, size_t call,
                       tc_field *fields, size_t n_fields)
{
    tc_program_add_vertex(b->program, step,
                          &(tc_vertex){.kernel = b->kernels[party],
                                       .tile = b->lookup->tiles[call],
                                       .n_fields = n_fields,
                                       .fields = fields,
                                       .row_call = &b->lookup->row_calls[call]});
}

static tc_step *add_compute_set(const builder *b, const char *name, uint32_t iteration)
{
    const tc_lookup *lookup = b->lookup;
    tc_arena *arena = b->program->arena;
    tc_step *step = tc_program_add_step(b->program, TC_STEP_COMPUTE, name);
    for (size_t i = 0; i < lookup->n_senders; i++) {
        tc_field fields[] = {
            TC_POINTER_FIELD("plan", TC_ROLE_INOUT, tc_span_block(lookup->plan, i)),
            selector_field("elementSelector", tc_lookup_element(iteration), arena),
            TC_POINTER_FIELD("data", TC_ROLE_IN, tc_span_block(lookup->data, i)),
        };
        add_vertex(b, step, TC_SENDER, i, fields, TC_COUNT(fields));
    }
    for (size_t i = 0; i < lookup->n_receivers; i++) {
        const size_t call = lookup->n_senders + i;
        tc_field fields[] = {
            TC_POINTER_FIELD("plan", TC_ROLE_INOUT, tc_span_block(lookup->plan, call)),
            selector_field("tileSelector", lookup->tiles[tc_lookup_sender(lookup, iteration)],
                           arena),
            TC_POINTER_FIELD("physicalIds", TC_ROLE_IN, tc_span_block(b->physical_ids, i)),
            TC_POINTER_FIELD("result", TC_ROLE_OUT, tc_span_block(lookup->result, i)),
        };
        add_vertex(b, step, TC_RECEIVER, call, fields, TC_COUNT(fields));
    }
    return step;
}

bool tc_lookup_add_vertices(const tc_case *c, tc_lookup *lookup, tc_program *program, tc_error *err)
{
    builder b = {.program = program, .lookup = lookup};
    if (!(b.kernels[TC_SENDER] = find_kernel(c, TC_SENDER, program->arena, err)) ||
        !(b.kernels[TC_RECEIVER] = find_kernel(c, TC_RECEIVER, program->arena, err)))
        return false;
    lookup->row_calls =
        TC_NEW(program->arena, tc_row_call, lookup->n_senders + lookup->n_receivers);
    lookup->plan = add_plans(program, lookup);
    b.physical_ids = add_physical_ids(program, lookup);
    for (uint32_t i = 0; i < lookup->n_iterations && !program->arena->failed; i++) {
        tc_lookup_attach(tc_program_add_step(program, TC_STEP_SYNC, "sync"), tc_lookup_start,
                         lookup);
        add_compute_set(&b, "call", i);
        tc_lookup_attach(tc_program_add_step(program, TC_STEP_EXCHANGE, "execute"),
                         tc_lookup_execute, lookup);
        tc_lookup_attach(add_compute_set(&b, "return", i), tc_lookup_finish, lookup);
        tc_program_add_step(program, TC_STEP_SYNC, "sync");
    }
    return true;
}
