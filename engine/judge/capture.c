/* Copies a case's parameters and tensors into its record, and cuts large tensors down to hashes. */
#include "engine/judge/capture.h"

#include "engine/trace/value_recipe.h"

enum { JOINED_ELEMS_MAX = 65536 };

/* Types are indexed, as summaries group a run's cases by them. */
static size_t add_params(const tc_param *params, const tc_value *values, size_t n_params,
                         tc_record_param *out)
{
    size_t n_added = 0;
    for (size_t i = 0; i < n_params; i++)
        if (values[i].is_set && !(values[i].is_default && params[i].flags & TC_PARAM_NEWER))
            out[n_added++] = (tc_record_param){
                .name = params[i].name,
                .value = values[i].text,
                .is_method = (params[i].flags & TC_PARAM_METHOD) != 0,
                .is_indexed = params[i].kind == TC_PARAM_TYPE,
            };
    return n_added;
}

void tc_capture_case(const tc_case *c, tc_arena *arena, tc_record *record)
{
    const tc_codelet *codelet = c->codelet;
    tc_record_param *params = TC_NEW(arena, tc_record_param, codelet->n_params + TC_COMMON_COUNT);
    *record = (tc_record){
        .id = c->id, .codelet = codelet->name, .wants_golden = c->wants_golden, .params = params};
    if (!params)
        return;
    record->n_params = add_params(codelet->params, c->values, codelet->n_params, params);
    record->n_params +=
        add_params(tc_common_params, c->common, TC_COMMON_COUNT, params + record->n_params);
}

void tc_capture_reference(const tc_program *program, tc_arena *arena, tc_record *record)
{
    if (!program->python)
        return;
    tc_record_param *params = TC_NEW(arena, tc_record_param, record->n_params + 1);
    char *digits = TC_NEW(arena, char, TC_HASH_DIGITS + 1);
    if (arena->failed)
        return;
    tc_hash_format(program->python->function->file->hash, digits);
    memcpy(params, record->params, record->n_params * sizeof *params);
    params[record->n_params++] = (tc_record_param){"reference-hash", digits, .is_method = true};
    record->params = params;
}

static bool is_joinable(const tc_tensor *tensor)
{
    return tensor->whole_elems && tensor->whole_elems <= JOINED_ELEMS_MAX;
}

static void join_part(const tc_tensor *tensor, const uint8_t *part, tc_arena *arena,
                      uint8_t **whole)
{
    const uint32_t size = tc_type_size(tensor->type);
    if (part && !*whole)
        *whole = tc_arena_array(arena, tensor->whole_elems, size);
    if (part && *whole)
        memcpy(*whole + tensor->piece_start * size, part, tc_tensor_bytes(tensor));
}

void tc_capture_join(const tc_piece *piece, tc_arena *arena, tc_joined **joined)
{
    for (size_t i = 0; piece->finals && i < piece->program.n_tensors; i++) {
        const tc_tensor *tensor = piece->program.tensors[i];
        if (!is_joinable(tensor))
            continue;
        if (!*joined && !(*joined = TC_NEW(arena, tc_joined, piece->program.n_tensors)))
            return;
        tc_joined *whole = &(*joined)[i];
        const tc_final *final = &piece->finals[i];
        join_part(tensor, tensor->initial, arena, &whole->initial);
        if (!tc_role_has_result(tensor->role))
            continue;
        join_part(tensor, final->values, arena, &whole->final);
        join_part(tensor, final->wanted ? final->wanted : final->values, arena, &whole->expected);
        whole->differs |= final->wanted != NULL;
    }
}

typedef struct {
    tc_arena *arena;
    size_t size_bytes;
    bool keeps_whole;
    const uint8_t *actual, *rival; /* chunks in which these two differ are the failing ones */
} keeper;

static tc_record_bytes keep(const keeper *k, const uint8_t *bytes)
{
    if (!bytes || k->keeps_whole || k->size_bytes <= TC_TENSOR_KEPT_BYTES)
        return (tc_record_bytes){.whole = bytes};
    const size_t n_chunks = tc_ceil_div(k->size_bytes, TC_CHUNK_BYTES);
    tc_chunk *chunks = TC_NEW(k->arena, tc_chunk, n_chunks);
    for (size_t i = 0, n_kept = 0; chunks && i < n_chunks; i++) {
        const size_t start = i * TC_CHUNK_BYTES,
                     n_bytes = TC_MIN(TC_CHUNK_BYTES, k->size_bytes - start);
        chunks[i].hash = tc_hash_short(bytes + start, n_bytes, 0);
        if (k->actual && k->rival && n_kept < TC_FAILING_CHUNKS_KEPT &&
            memcmp(k->actual + start, k->rival + start, n_bytes) != 0) {
            chunks[i].bytes = bytes + start;
            n_kept++;
        }
    }
    return (tc_record_bytes){.n_chunks = n_chunks, .chunks = chunks};
}

static void keep_values(tc_piece *piece, const tc_tensor *tensor, bool keeps_whole, bool has_failed,
                        tc_record_tensor *out)
{
    const tc_final *final = &piece->finals[tensor->number];
    const keeper k = {&piece->arena, tc_tensor_bytes(tensor), keeps_whole, final->values,
                      tensor->role == TC_ROLE_IN ? tensor->initial : final->wanted};
    out->initial = keep(&k, tensor->initial);
    out->final = keep(&k, final->values);
    out->expected = keep(&k, final->wanted);
    out->authors = has_failed && out->final.whole ? final->authors : NULL;
}

/* The piece's blocks and ranges then count from the start of the whole tensor. */
static void keep_joined(tc_piece *piece, const tc_tensor *tensor, const tc_joined *joined,
                        tc_record_tensor *out)
{
    out->n_elems = out->shape[0] = tensor->whole_elems;
    out->rank = 1;
    out->has_rows = false;
    out->piece_start = 0;
    out->initial.whole = joined->initial;
    out->final.whole = joined->final;
    out->expected.whole = joined->differs ? joined->expected : NULL;
    for (size_t i = 0; i < tensor->n_blocks; i++)
        tensor->blocks[i].first += tensor->piece_start;
    for (size_t i = 0; i < piece->outcome.n_steps; i++) {
        const tc_step_outcome *step = &piece->outcome.steps[i];
        for (size_t j = 0; j < step->n_ranges; j++)
            if (step->ranges[j].tensor == tensor->number)
                step->ranges[j].start +=
                    (int64_t)(tensor->piece_start * tc_type_size(tensor->type));
    }
}

static void find_recipes(const tc_case *c, tc_piece *piece, tc_record_tensor *tensors,
                         size_t number)
{
    const tc_tensor *tensor = piece->program.tensors[number];
    tc_record_tensor *out = &tensors[number];
    if (out->initial.whole && out->initial.whole == tensor->filled) {
        const tc_value_recipe recipe = {TC_RECIPE_FILL, tensor->fill,
                                        .seed = (uint64_t)c->common[TC_COMMON_SEED].number};
        out->initial.recipe = tc_arena_copy(&piece->arena, &recipe, sizeof recipe);
    }
    if (tensor->made_from)
        out->final.recipe = tc_value_recipe_of_conversion(
            tensors, number, tensor->made_from->number, piece->program.fp_mode, &piece->arena);
}

void tc_capture_tensors(const tc_case *c, tc_piece *piece, const tc_joined *joined,
                        bool keeps_whole, tc_record *record)
{
    tc_record_tensor *tensors = TC_NEW(&piece->arena, tc_record_tensor, piece->program.n_tensors);
    if (!piece->finals || !tensors)
        return;
    record->tensors = tensors;
    record->n_tensors = piece->program.n_tensors;
    /* A long case that no judge but the golden file faults has no piece worth keeping. */
    const bool keeps_values = record->n_pieces == 1 || keeps_whole ||
                              tc_findings_kinds(piece->findings.items, piece->findings.n_items);
    for (size_t i = 0; i < record->n_tensors; i++) {
        const tc_tensor *tensor = piece->program.tensors[i];
        tensors[i] = (tc_record_tensor){
            .name = tensor->name,
            .type = tensor->type,
            .metadata = tensor->metadata,
            .guard_word = tensor->guard_word,
            .role = tensor->role,
            .is_copied = tensor->is_copied,
            .n_elems = tensor->n_elems,
            .piece_start = tensor->piece_start,
            .rank = tensor->has_rows ? 0 : tensor->rank,
            .has_rows = tensor->has_rows,
            .is_in_order = !tensor->locate,
            .n_blocks = tensor->n_blocks,
            .blocks = tensor->blocks,
            .n_guards = piece->finals[i].n_damaged,
            .guards = piece->finals[i].damaged,
        };
        memcpy(tensors[i].shape, tensor->shape, sizeof tensor->shape);
        if (joined && record->n_pieces > 1 && is_joinable(tensor))
            keep_joined(piece, tensor, &joined[i], &tensors[i]);
        else if (keeps_values)
            keep_values(piece, tensor, keeps_whole, record->status == TC_FAIL, &tensors[i]);
        if (record->status == TC_PASS && !keeps_whole && record->n_pieces == 1)
            find_recipes(c, piece, tensors, i);
    }
}
