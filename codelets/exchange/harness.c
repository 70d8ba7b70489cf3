/* exchange: rows of exchange instructions, executed on the modelled fabric. */
#include "codelets/exchange/lookup.h"
#include "engine/codelet/nonce.h"
#include "engine/exchange/assembler.h"

#include <inttypes.h>

static const char *const each[] = {"each", NULL};
static const char *const random_word[] = {TC_NONCE_RANDOM, NULL};

static const tc_param params[] = {
    [TC_EXCHANGE_SENDER] = {.name = "sender",
                            .kind = TC_PARAM_INT,
                            .fallback = "0",
                            .max = TC_TILES_MAX - 1,
                            .help = "the logical tile that holds `data`"},
    [TC_EXCHANGE_SENDERS] = {.name = "senders",
                             .kind = TC_PARAM_INTS,
                             .max = TC_TILES_MAX - 1,
                             .help =
                                 "several senders: all send, and each iteration picks the next"},
    [TC_EXCHANGE_RECEIVER] = {.name = "receiver",
                              .kind = TC_PARAM_INT,
                              .fallback = "1286",
                              .max = TC_TILES_MAX - 1,
                              .words = each,
                              .help = "the logical tile that holds `result`; each: every other "
                                      "tile in turn"},
    [TC_EXCHANGE_RECEIVERS] = {.name = "receivers",
                               .kind = TC_PARAM_INTS,
                               .max = TC_TILES_MAX - 1,
                               .help = "the receivers of a multicast"},
    [TC_EXCHANGE_COUNT] = {.name = "count",
                           .kind = TC_PARAM_INT,
                           .fallback = "3",
                           .min = 1,
                           .max = TC_COUNT_MAX,
                           .help = "32-bit words in one lookup"},
    [TC_EXCHANGE_ITERATIONS] = {.name = "iterations",
                                .kind = TC_PARAM_INT,
                                .fallback = "4",
                                .min = 1,
                                .max = TC_LOOKUP_ITERATIONS_MAX,
                                .help = "lookups; iteration k, from 0, selects element 16 + k. "
                                        "Unless given, there is also one for each sender"},
    [TC_EXCHANGE_NONCE] = {.name = TC_NONCE_KEY,
                           .kind = TC_PARAM_INT,
                           .words = random_word,
                           .help = "XORed into every word of `data`; random: a new one in each "
                                   "run; default: drawn from `seed`"},
    [TC_EXCHANGE_PLAN] = {.name = "plan",
                          .kind = TC_PARAM_NODE,
                          .flags = TC_PARAM_METHOD | TC_PARAM_FILES,
                          .keys = tc_plan_keys,
                          .n_keys = TC_PLAN_KEY_COUNT,
                          .help = "a plan file, or the rows themselves; default: assembled"},
    [TC_EXCHANGE_ROWS] = {.name = "rows",
                          .kind = TC_PARAM_NODE,
                          .keys = tc_row_keys,
                          .n_keys = TC_ROW_KEY_COUNT,
                          .help = "free-form, instead of a lookup: a list of rows, one a tile"},
    [TC_EXCHANGE_BUFFERS] = {.name = "buffers",
                             .kind = TC_PARAM_NODE,
                             .keys = tc_buffer_keys,
                             .n_keys = TC_BUFFER_KEY_COUNT,
                             .help = "free-form: the list of buffers that `rows` send and fill"},
    [TC_EXCHANGE_OPT_OUT] =
        {.name = "opt-out",
         .kind = TC_PARAM_NODE,
         .flags = TC_PARAM_UNHASHED | TC_PARAM_NEWER | TC_PARAM_AFTER_ASSEMBLY | TC_PARAM_RANGES,
         .fallback = "all",
         .help = "the tiles without a row that opt out of the barrier, as in [1, 4..9]"},
};

bool tc_exchange_check_tile(const tc_case *c, int64_t tile, tc_loc at, tc_error *err)
{
    return tile < tc_case_tiles(c) ||
           tc_fail(err, at,
                   "tile %" PRId64 " is out of range: 'tiles' is %" PRIu32
                   ", so give a tile from 0 to %" PRIu32,
                   tile, tc_case_tiles(c), tc_case_tiles(c) - 1);
}

static bool is_free_form(const tc_case *c)
{
    return c->values[TC_EXCHANGE_ROWS].is_set || c->values[TC_EXCHANGE_BUFFERS].is_set;
}

static bool check_free_form(const tc_case *c, tc_error *err)
{
    const tc_value *rows = &c->values[TC_EXCHANGE_ROWS], *buffers = &c->values[TC_EXCHANGE_BUFFERS];
    if (!rows->is_set)
        return tc_fail(err, buffers->at, "'buffers' needs 'rows', the program that uses them");
    for (size_t i = 0; i < TC_EXCHANGE_ROWS; i++)
        if (c->values[i].is_explicit)
            return tc_fail(err, c->values[i].at,
                           "'%s' belongs to the lookup test, which 'rows' replaces; remove one of "
                           "the two",
                           params[i].name);
    return true;
}

static tc_case_state check(const tc_case *c, tc_arena *arena, tc_error *err)
{
    (void)arena;
    if (!tc_case_device(c)->has_exchange_plans) {
        tc_fail(err, c->common[TC_COMMON_DEVICE].at,
                "exchange plans need the device ipu2 or ipu21, not %s", tc_case_device(c)->name);
        return TC_CASE_UNDEFINED;
    }
    if (!is_free_form(c))
        return tc_lookup_check(c, err);
    return check_free_form(c, err) ? TC_CASE_OK : TC_CASE_ERROR;
}

static bool has_assembly(const tc_case *c, tc_error *err)
{
    return is_free_form(c) ? tc_fail(err, c->common[TC_COMMON_KERNEL].at,
                                     "free-form rows run without a vertex; use 'kernel: c'")
                           : tc_lookup_can_simulate(c, err);
}

static bool build(const tc_case *c, uint64_t piece, tc_program *program, tc_error *err)
{
    if (!is_free_form(c))
        return tc_lookup_build(c, piece, program, err);
    program->why_source_is_idle = "free-form rows run without a vertex";
    return tc_free_form_build(c, program, err);
}

static bool reference(const tc_case *c, tc_program *program, tc_error *why)
{
    if (!is_free_form(c)) {
        tc_lookup_reference(program);
        tc_lookup_note_uniform_data(program->context, program);
    }
    return !program->arena->failed || tc_fail_memory(why);
}

static const tc_tensor_help tensors[] = {
    {"data", "input, [count + 48 + iterations] on the sender; with `senders`, a row for each"},
    {"result", "output, [count] on the receiver; with `receivers`, a row for each"},
};

static const tc_codelet exchange = {
    .name = "exchange",
    .help = "a dynamic lookup between tiles, or any rows of exchange instructions",
    .params = params,
    .n_params = TC_COUNT(params),
    .tensors = tensors,
    .n_tensors = TC_COUNT(tensors),
    .always_vet = true,
    .check = check,
    .has_assembly = has_assembly,
    .count_pieces = tc_lookup_count_pieces,
    .build = build,
    .reference = reference,
};

const tc_codelet *const tc_family_exchange[] = {&exchange, NULL};
