/* Checks a lookup's parameters, and declares its tensors, rows and steps. */
#include "codelets/exchange/lookup.h"

#include "engine/exchange/assembler.h"

#include <inttypes.h>

/* The result, the rows and the data each have memory elements of their own. */
enum { RESULT_ADDRESS = TC_MULTICAST_ADDRESS, ROW_ADDRESS = 0x5c000, DATA_ADDRESS = 0x60000 };
enum { SPARE_WORDS = 48, GUARD_WORD = 0x6badf00d, ROW_RUNS_MAX = 1 << 22 };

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

tc_case_state tc_lookup_check(const tc_case *c, tc_error *err)
{
    const side senders = senders_of(c), receivers = receivers_of(c);
    bool sends[TC_TILES_MAX] = {false}, receives[TC_TILES_MAX] = {false};
    if (!check_side(c, senders, &c->values[TC_EXCHANGE_SENDER], "sender", sends, err) ||
        !check_side(c, receivers, &c->values[TC_EXCHANGE_RECEIVER], "receiver", receives, err) ||
        !check_shape(c, senders, receivers, err))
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
    return nonce->is_set ? (uint32_t)nonce->number : (uint32_t)tc_random_next(&random);
}

/* The index runs on through the senders, so that no two hold the same words. */
static void generate_data(const tc_tensor *tensor, void *values, tc_random *random)
{
    (void)random;
    const uint32_t nonce = ((const tc_lookup *)tensor->context)->nonce;
    uint32_t *words = values;
    for (uint32_t i = 0; i < tensor->n_elems; i++)
        words[i] = 0x13579bdfU ^ (i * 0x9e3779b9U) ^ nonce;
}

static tc_tensor *add_on_tiles(tc_program *program, tc_tensor tensor, const uint32_t *tiles,
                               size_t n_tiles, uint32_t address, uint64_t n_words)
{
    tensor.type = TC_UINT;
    tensor.rank = n_tiles > 1 ? 2 : 1;
    tensor.shape[0] = n_tiles;
    tensor.shape[tensor.rank - 1] = n_words;
    tc_tensor *added = tc_program_add_tensor(program, &tensor);
    for (size_t i = 0; i < n_tiles; i++) {
        tc_block block = tc_block_weakest(tiles[i], n_words, sizeof(uint32_t));
        block.address = address;
        tc_program_add_block(program, added, block);
    }
    return added;
}

/* A row with a patch index stores from a base. A multicast's rows hold absolute addresses. */
static tc_call call_of(const tc_lookup *lookup, size_t i)
{
    const uint32_t *words = lookup->rows[i].words;
    const bool is_patched =
        i >= lookup->n_senders && (!lookup->is_multicast || words[0] <= TC_PATCH_INDEX_MAX);
    return (tc_call){.tile = lookup->tiles[i],
                     .words = words,
                     .n_words = TC_ROW_WORDS,
                     .entry = is_patched,
                     .address = ROW_ADDRESS,
                     .incoming_base = is_patched ? RESULT_ADDRESS : 0};
}

static void add_steps(tc_program *program, tc_lookup *lookup)
{
    for (uint32_t i = 0; i < lookup->n_iterations; i++) {
        tc_program_add_step(program, TC_STEP_SYNC, "sync");
        tc_step *step = tc_program_add_step(program, TC_STEP_EXCHANGE, "execute");
        if (step) {
            step->exchange = tc_lookup_iterate;
            step->context = lookup;
        }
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
    if (!tc_lookup_get_rows(c, lookup, is_each && piece == first_piece, program->arena, err))
        return false;
    for (size_t i = 0; i < lookup->n_senders + lookup->n_receivers; i++)
        lookup->calls[i] = call_of(lookup, i);

    const uint32_t *receivers = lookup->tiles + lookup->n_senders;
    const tc_tensor data = {
        .name = "data", .role = TC_ROLE_IN, .generate = generate_data, .context = lookup};
    const tc_tensor result = {.name = "result",
                              .role = TC_ROLE_OUT,
                              .guard_word = GUARD_WORD,
                              .reference_name = "the slice of the last iteration"};
    lookup->data = add_on_tiles(program, data, lookup->tiles, lookup->n_senders, DATA_ADDRESS,
                                lookup->count + SPARE_WORDS + lookup->n_iterations);
    lookup->result = add_on_tiles(program, result, receivers, lookup->n_receivers, RESULT_ADDRESS,
                                  lookup->count);
    add_steps(program, lookup);
    lookup->summary =
        tc_findings_add(program->findings, TC_NOTE, "nonce 0x%08" PRIx32, lookup->nonce);
    if (lookup->n_iterations < lookup->n_senders)
        tc_findings_add(program->findings, TC_NOTE,
                        "only the first %" PRIu32 " of the %zu senders are ever selected, so the "
                        "others' rows are not verified; raise 'iterations'",
                        lookup->n_iterations, lookup->n_senders);
    if (is_each)
        program->piece_name = tc_arena_printf(program->arena, "receiver %" PRIu32, receivers[0]);
    program->context = lookup;
    return true;
}
