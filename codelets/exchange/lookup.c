/* Checks a lookup's parameters, and declares its tensors, rows and steps. */
#include "codelets/exchange/lookup.h"

#include "engine/exchange/assembler.h"

#include <inttypes.h>

/* The result, the rows and the data each have memory elements of their own. A vertex's code and
 * stacks fill the tile from its start, so its result lies behind the rows. */
enum { RESULT_ADDRESS = TC_MULTICAST_ADDRESS, VERTEX_RESULT_ADDRESS = 0x64000 };
enum { DATA_ADDRESS = 0x60000, SPARE_WORDS = 48, GUARD_WORD = 0x6badf00d };
enum { ROW_RUNS_MAX = 1 << 22, VERTICES_MAX = 1 << 14 };

/* The tiles on one side: those of the plural key if it is set, else the one of the singular. */
typedef struct {
    const tc_value *value;
    size_t n_tiles;
    const int64_t *tiles;
} side;

static side side_of(const tc_case *c, size_t one, size_t several)
{
    const tc_value *list = &c->values[several], *lone = &c->values[one];
    return list->is_set ? (side){list, list->n_list, list->list} : (side){lone, 1, &lone->number};
}

static side senders_of(const tc_case *c)
{
    return side_of(c, TC_EXCHANGE_SENDER, TC_EXCHANGE_SENDERS);
}

static side receivers_of(const tc_case *c)
{
    return side_of(c, TC_EXCHANGE_RECEIVER, TC_EXCHANGE_RECEIVERS);
}

/* By default every sender has a turn, as a row that is never selected is not verified. */
static uint32_t iterations_of(const tc_case *c)
{
    const tc_value *iterations = &c->values[TC_EXCHANGE_ITERATIONS];
    const uint32_t number = (uint32_t)iterations->number;
    return iterations->is_explicit ? number : TC_MAX(number, (uint32_t)senders_of(c).n_tiles);
}

static bool check_side(const tc_case *c, side s, const tc_value *lone, const char *name,
                       bool *is_taken, tc_error *err)
{
    if (s.value != lone && lone->is_explicit)
        return tc_fail(err, s.value->at, "give '%s' or '%ss', not both", name, name);
    if (!s.n_tiles)
        return tc_fail(err, s.value->at, "'%ss' is empty; list at least one tile", name);
    for (size_t i = 0; i < s.n_tiles && !s.value->is_word; i++) {
        if (!tc_exchange_check_tile(c, s.tiles[i], s.value->at, err))
            return false;
        if (is_taken[s.tiles[i]])
            return tc_fail(err, s.value->at, "'%ss' names tile %" PRId64 " twice; name it once",
                           name, s.tiles[i]);
        is_taken[s.tiles[i]] = true;
    }
    return true;
}

static bool check_shape(const tc_case *c, side senders, side receivers, tc_error *err)
{
    const tc_value *iterations = &c->values[TC_EXCHANGE_ITERATIONS];
    if (senders.n_tiles > 1 && c->values[TC_EXCHANGE_RECEIVERS].is_set)
        return tc_fail(err, senders.value->at,
                       "a multicast has one sender; give 'senders' or 'receivers', not both");
    if (!tc_lookup_count_pieces(c))
        return tc_fail(err, receivers.value->at,
                       "'receiver: each' finds no tile that is not a sender");
    if ((uint64_t)iterations->number * (senders.n_tiles + receivers.n_tiles) > ROW_RUNS_MAX)
        return tc_fail(err, iterations->at,
                       "%s iterations on %zu tiles are more than the limit of %d rows in a case; "
                       "lower 'iterations'",
                       iterations->text, senders.n_tiles + receivers.n_tiles, ROW_RUNS_MAX);
    return true;
}

bool tc_lookup_can_simulate(const tc_case *c, tc_error *err)
{
    const size_t n_tiles = senders_of(c).n_tiles + receivers_of(c).n_tiles;
    return (uint64_t)iterations_of(c) * n_tiles <= VERTICES_MAX ||
           tc_fail(err, c->values[TC_EXCHANGE_ITERATIONS].at,
                   "%" PRIu32 " iterations on %zu tiles are more than the limit of %d simulated "
                   "vertices in a lookup; lower 'iterations'",
                   iterations_of(c), n_tiles, VERTICES_MAX);
}

tc_case_state tc_lookup_check(const tc_case *c, tc_error *err)
{
    const side senders = senders_of(c), receivers = receivers_of(c);
    bool sends[TC_TILES_MAX] = {false}, receives[TC_TILES_MAX] = {false};
    if (!check_side(c, senders, &c->values[TC_EXCHANGE_SENDER], "sender", sends, err) ||
        !check_side(c, receivers, &c->values[TC_EXCHANGE_RECEIVER], "receiver", receives, err) ||
        !check_shape(c, senders, receivers, err))
        return TC_CASE_ERROR;
    if (c->common[TC_COMMON_SOURCE].is_set &&
        !(tc_lookup_check_source(c, err) && tc_lookup_can_simulate(c, err)))
        return TC_CASE_ERROR;
    for (size_t i = 0; i < senders.n_tiles; i++) {
        if (!receives[senders.tiles[i]])
            continue;
        tc_fail(err, (receivers.value->is_explicit ? receivers : senders).value->at,
                "tile %" PRId64 " is both sender and receiver; they must differ", senders.tiles[i]);
        return TC_CASE_UNDEFINED;
    }
    return TC_CASE_OK;
}

uint64_t tc_lookup_count_pieces(const tc_case *c)
{
    return c->values[TC_EXCHANGE_RECEIVER].is_word ? tc_case_tiles(c) - senders_of(c).n_tiles : 1;
}

/* Tile number `piece` among those that do not send. */
static uint32_t receiver_of_piece(side senders, uint64_t piece)
{
    for (int64_t tile = (int64_t)piece;;) {
        int64_t next = (int64_t)piece;
        for (size_t i = 0; i < senders.n_tiles; i++)
            next += senders.tiles[i] <= tile;
        if (next == tile)
            return (uint32_t)tile;
        tile = next;
    }
}

static uint32_t nonce_of(const tc_case *c)
{
    const tc_value *nonce = &c->values[TC_EXCHANGE_NONCE];
    tc_random random = {(uint64_t)c->common[TC_COMMON_SEED].number};
    if (nonce->is_word)
        return c->run_nonce;
    return nonce->is_set ? (uint32_t)nonce->number : (uint32_t)tc_random_next(&random);
}

/* The index runs on through the senders, so that no two hold the same words. */
static void generate_data(const tc_tensor *tensor, void *values, tc_random *random)
{
    (void)random;
    /* A run's nonce is the tensor's own, which only tile memory holds. */
    const uint32_t nonce = ((const tc_lookup *)tensor->context)->nonce ^ tensor->nonce;
    uint32_t *words = values;
    for (uint32_t i = 0; i < tensor->n_elems; i++)
        words[i] = 0x13579bdfU ^ (i * 0x9e3779b9U) ^ nonce;
}

tc_tensor *tc_lookup_add_tensor(tc_program *program, tc_tensor tensor, const uint32_t *tiles,
                                size_t n_tiles, uint32_t address, uint64_t n_elems)
{
    tensor.rank = n_tiles > 1 ? 2 : 1;
    tensor.shape[0] = n_tiles;
    tensor.shape[tensor.rank - 1] = n_elems;
    tc_tensor *added = tc_program_add_tensor(program, &tensor);
    for (size_t i = 0; i < n_tiles; i++) {
        tc_block block = tc_block_weakest(tiles[i], n_elems, tc_type_size(tensor.type));
        block.address = address;
        tc_program_add_block(program, added, block);
    }
    return added;
}

/* A row with a patch index stores from a base. A multicast's rows hold absolute addresses. */
static tc_call call_of(const tc_lookup *lookup, size_t i, uint32_t result_address)
{
    const uint32_t *words = lookup->rows[i].words;
    const bool receives = i >= lookup->n_senders;
    const bool is_patched = receives && (!lookup->is_multicast || words[0] <= TC_PATCH_INDEX_MAX);
    const uint32_t base = result_address - (is_patched ? 0 : TC_MULTICAST_ADDRESS);
    return (tc_call){.tile = lookup->tiles[i],
                     .words = words,
                     .n_words = TC_ROW_WORDS,
                     .entry = is_patched,
                     .address = TC_LOOKUP_ROW_ADDRESS,
                     .incoming_base = receives ? base : 0};
}

void tc_lookup_attach(tc_step *step, tc_exchange work, tc_lookup *lookup)
{
    if (step) {
        step->exchange = work;
        step->context = lookup;
    }
}

static void add_steps(tc_program *program, tc_lookup *lookup)
{
    for (uint32_t i = 0; i < lookup->n_iterations; i++) {
        tc_program_add_step(program, TC_STEP_SYNC, "sync");
        tc_lookup_attach(tc_program_add_step(program, TC_STEP_EXCHANGE, "execute"),
                         tc_lookup_iterate, lookup);
        tc_program_add_step(program, TC_STEP_SYNC, "sync");
    }
}

static tc_lookup *start_lookup(const tc_case *c, uint64_t piece, tc_arena *arena)
{
    const side senders = senders_of(c), receivers = receivers_of(c);
    const size_t n_tiles = senders.n_tiles + receivers.n_tiles;
    const tc_lookup lookup = {
        .count = (uint32_t)c->values[TC_EXCHANGE_COUNT].number,
        .n_iterations = iterations_of(c),
        .nonce = nonce_of(c),
        .n_senders = senders.n_tiles,
        .n_receivers = receivers.n_tiles,
        .is_multicast = c->values[TC_EXCHANGE_RECEIVERS].is_set,
        .tiles = TC_NEW(arena, uint32_t, n_tiles),
        .rows = TC_NEW(arena, tc_plan_row, n_tiles),
        .calls = TC_NEW(arena, tc_call, n_tiles),
        .labels.latest = iterations_of(c) - 1, /* for results from a card, when none starts here */
    };
    if (arena->failed)
        return NULL;
    for (size_t i = 0; i < senders.n_tiles; i++)
        lookup.tiles[i] = (uint32_t)senders.tiles[i];
    for (size_t i = 0; i < receivers.n_tiles; i++)
        lookup.tiles[senders.n_tiles + i] = receivers.value->is_word
                                                ? receiver_of_piece(senders, piece)
                                                : (uint32_t)receivers.tiles[i];
    return tc_arena_copy(arena, &lookup, sizeof lookup);
}

bool tc_lookup_build(const tc_case *c, uint64_t piece, tc_program *program, tc_error *err)
{
    tc_lookup *lookup = start_lookup(c, piece, program->arena);
    if (!lookup)
        return tc_fail_memory(err);
    const bool is_each = c->values[TC_EXCHANGE_RECEIVER].is_word;
    uint64_t first_piece, end_piece;
    tc_case_pieces(c, &first_piece, &end_piece);
    /* The first piece is built before the run, so a missing row is a spec error. */
    if (!tc_lookup_get_rows(c, lookup, is_each && piece == first_piece, program, err))
        return false;
    const bool has_vertices = tc_lookup_has_vertices(c);
    const uint32_t result_address = has_vertices ? VERTEX_RESULT_ADDRESS : RESULT_ADDRESS;
    for (size_t i = 0; i < lookup->n_senders + lookup->n_receivers; i++)
        lookup->calls[i] = call_of(lookup, i, result_address);
    if (!tc_absentees_find(c, lookup->calls, lookup->n_senders + lookup->n_receivers,
                           &lookup->absentees, err))
        return false;

    const uint32_t *receivers = lookup->tiles + lookup->n_senders;
    const uint32_t run_nonce = c->values[TC_EXCHANGE_NONCE].is_word ? lookup->nonce : 0;
    const tc_tensor data = {.name = "data",
                            .type = TC_UINT,
                            .role = TC_ROLE_IN,
                            .nonce = run_nonce,
                            .generate = generate_data,
                            .context = lookup};
    const tc_tensor result = {.name = "result",
                              .type = TC_UINT,
                              .role = TC_ROLE_OUT,
                              .guard_word = GUARD_WORD,
                              .nonce = run_nonce,
                              .reference_name = "the slice of the last iteration"};
    lookup->data =
        tc_lookup_add_tensor(program, data, lookup->tiles, lookup->n_senders, DATA_ADDRESS,
                             lookup->count + SPARE_WORDS + lookup->n_iterations);
    lookup->result = tc_lookup_add_tensor(program, result, receivers, lookup->n_receivers,
                                          result_address, lookup->count);
    if (!has_vertices)
        add_steps(program, lookup);
    else if (!tc_lookup_add_vertices(c, lookup, program, err))
        return false;
    lookup->summary =
        tc_findings_add(program->findings, TC_NOTE, "nonce 0x%08" PRIx32, lookup->nonce);
    if (lookup->n_iterations < lookup->n_senders)
        tc_findings_add(program->findings, TC_NOTE,
                        "only the first %" PRIu32 " of the %zu senders are ever selected, so the "
                        "others' rows are not verified; raise 'iterations'",
                        lookup->n_iterations, lookup->n_senders);
    if (c->common[TC_COMMON_SOURCE].is_set)
        tc_lookup_note_blind_spots(lookup, program);
    if (is_each)
        program->piece_name = tc_arena_printf(program->arena, "receiver %" PRIu32, receivers[0]);
    program->context = lookup;
    program->reword_findings = tc_lookup_apply_labels;
    return true;
}
