/* Adds tensors, steps, vertices and copies to a program. */
#include "engine/ipu/program.h"

#include "engine/support/suggest.h"

#include <assert.h>
#include <inttypes.h>

/* Far more than any device holds, and small enough that sizes in bytes cannot overflow. */
#define ELEMS_MAX (UINT64_C(1) << 48)

static uint64_t count_elements(const tc_tensor *tensor)
{
    uint64_t n_elems = tensor->has_rows ? 0 : 1;
    for (size_t row = 0; tensor->has_rows && row < tensor->n_rows; row++)
        n_elems = TC_MIN(ELEMS_MAX, n_elems + TC_MIN(ELEMS_MAX, tensor->row_lengths[row]));
    for (size_t dim = 0; !tensor->has_rows && dim < tensor->rank; dim++)
        if (__builtin_mul_overflow(n_elems, tensor->shape[dim], &n_elems) || n_elems > ELEMS_MAX)
            n_elems = ELEMS_MAX;
    return n_elems;
}

tc_tensor *tc_program_add_tensor(tc_program *program, const tc_tensor *tensor)
{
    tc_tensor **tensors =
        tc_arena_grow(program->arena, program->tensors, program->n_tensors, sizeof *tensors);
    tc_tensor *added = tc_arena_copy(program->arena, tensor, sizeof *tensor);
    if (program->arena->failed)
        return NULL;
    added->number = (uint32_t)program->n_tensors;
    added->n_elems = count_elements(added);
    added->n_blocks = 0;
    added->blocks = NULL;
    tensors[program->n_tensors++] = added;
    program->tensors = tensors;
    return added;
}

void tc_program_add_block(tc_program *program, tc_tensor *tensor, tc_block block)
{
    tc_block *blocks =
        tensor ? tc_arena_grow(program->arena, tensor->blocks, tensor->n_blocks, sizeof block)
               : NULL;
    if (!blocks)
        return;
    const tc_block *previous = tensor->n_blocks ? &blocks[tensor->n_blocks - 1] : NULL;
    tc_block *added = &blocks[tensor->n_blocks++];
    *added = block;
    added->first = previous ? previous->first + previous->n_elems : 0;
    added->n_elems = TC_MIN(block.n_elems, ELEMS_MAX);
    added->align = block.align ? block.align : tc_type_size(tensor->type);
    tensor->blocks = blocks;
}

tc_tensor *tc_program_add_local(tc_program *program, const tc_tensor *tensor, uint32_t tile,
                                uint32_t align)
{
    tc_tensor *added = tc_program_add_tensor(program, tensor);
    if (!added)
        return NULL;
    align = TC_MAX(align, tc_type_size(added->type));
    if (!added->has_rows)
        tc_program_add_block(program, added, tc_block_weakest(tile, added->n_elems, align));
    for (size_t row = 0; added->has_rows && row < added->n_rows; row++)
        tc_program_add_block(program, added,
                             tc_block_weakest(tile, added->row_lengths[row], align));
    return program->arena->failed ? NULL : added;
}

void tc_program_keep_apart(tc_program *program, const tc_tensor *a, const tc_tensor *b)
{
    tc_apart *apart =
        tc_arena_grow(program->arena, program->apart, program->n_apart, sizeof *apart);
    if (!apart || !a || !b)
        return;
    apart[program->n_apart++] = (tc_apart){a, b};
    program->apart = apart;
}

tc_tensor *tc_program_find_tensor(const tc_program *program, const char *name)
{
    for (size_t i = 0; i < program->n_tensors; i++)
        if (tc_tensor_is_named(program->tensors[i], name))
            return program->tensors[i];
    return NULL;
}

tc_tensor *tc_program_need_tensor(const tc_program *program, const char *name, tc_loc at,
                                  tc_error *err)
{
    for (size_t i = 0; i < program->n_tensors; i++)
        if (tc_tensor_is_named(program->tensors[i], name))
            return program->tensors[i];
    tc_suggest suggest;
    tc_suggest_start(&suggest, name);
    for (size_t i = 0; i < program->n_tensors; i++)
        tc_suggest_offer(&suggest, program->tensors[i]->name);
    tc_fail(err, at, "'%.80s' is not a tensor of this test; %s", name, tc_suggest_hint(&suggest));
    return NULL;
}

tc_step *tc_program_add_step(tc_program *program, tc_step_kind kind, const char *name)
{
    tc_step **steps =
        tc_arena_grow(program->arena, program->steps, program->n_steps, sizeof *steps);
    tc_step *step = TC_NEW(program->arena, tc_step, 1);
    if (program->arena->failed)
        return NULL;
    *step = (tc_step){.kind = kind, .name = name};
    steps[program->n_steps++] = step;
    program->steps = steps;
    return step;
}

void tc_program_add_vertex(tc_program *program, tc_step *step, const tc_vertex *vertex)
{
    if (!step)
        return;
    tc_vertex *vertices =
        tc_arena_grow(program->arena, step->vertices, step->n_vertices, sizeof *vertex);
    tc_field *fields =
        tc_arena_copy(program->arena, vertex->fields, vertex->n_fields * sizeof *fields);
    if (!vertices || !fields)
        return;
    vertices[step->n_vertices] = *vertex;
    vertices[step->n_vertices++].fields = fields;
    step->vertices = vertices;
}

void tc_program_add_copy(tc_program *program, tc_step *step, tc_span from, tc_span to)
{
    tc_copy *copies =
        step ? tc_arena_grow(program->arena, step->copies, step->n_copies, sizeof *copies) : NULL;
    if (!copies)
        return;
    copies[step->n_copies++] = (tc_copy){from, to};
    step->copies = copies;
}

void tc_program_remark(tc_program *program, tc_kind kind, const char *fmt, ...)
{
    va_list args;
    va_start(args, fmt);
    const char *message = tc_arena_vprintf(program->arena, fmt, args);
    va_end(args);
    if (!message)
        return;
    const tc_findings *findings = program->findings;
    for (size_t i = 0; i < findings->n_items; i++)
        if (strcmp(findings->items[i].message, message) == 0)
            return;
    tc_findings_add(program->findings, kind, "%s", message);
}

const tc_vertex *tc_program_find_users_vertex(const tc_program *program)
{
    for (size_t i = 0; i < program->n_steps; i++)
        for (size_t j = 0; j < program->steps[i]->n_vertices; j++)
            if (program->steps[i]->vertices[j].kernel->is_users)
                return &program->steps[i]->vertices[j];
    return NULL;
}

uint32_t tc_program_count_used_tiles(const tc_program *program)
{
    uint32_t n_tiles = 0;
    for (size_t i = 0; i < program->n_tensors; i++)
        for (size_t j = 0; j < program->tensors[i]->n_blocks; j++)
            n_tiles = TC_MAX(n_tiles, program->tensors[i]->blocks[j].tile + 1);
    for (size_t i = 0; i < program->n_steps; i++)
        for (size_t j = 0; j < program->steps[i]->n_vertices; j++)
            n_tiles = TC_MAX(n_tiles, program->steps[i]->vertices[j].tile + 1);
    assert(n_tiles <= program->device->n_tiles);
    return n_tiles;
}

tc_phrase tc_program_name_place(const tc_program *program, size_t step, const tc_vertex *vertex)
{
    tc_phrase place = {""};
    tc_phrase_add(&place, "step %zu (%.80s)", step, program->steps[step]->name);
    if (vertex)
        tc_phrase_add(&place, ", vertex %.120s, on tile %" PRIu32, vertex->label, vertex->tile);
    return place;
}

void tc_program_place_finding(const tc_program *program, size_t step, const tc_vertex *vertex,
                              const char *lead_in, tc_finding *finding)
{
    if (finding == &program->findings->overflow)
        return;
    const char *message = tc_arena_printf(program->arena, "%s; %s %s", finding->message, lead_in,
                                          tc_program_name_place(program, step, vertex).text);
    const tc_loc at = program->steps[step]->at;
    finding->message = message ? message : finding->message;
    finding->has_step = true;
    finding->step = (uint32_t)step;
    if (vertex) {
        finding->vertex = vertex->label;
        finding->tile = (int32_t)vertex->tile;
    } else {
        finding->source = (tc_source){at.file, at.line, false};
    }
}
