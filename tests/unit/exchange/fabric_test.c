/* The fabric moves runs of words. Here it is held to a model that steps through every cycle. */
#include "engine/exchange/fabric.h"
#include "engine/exchange/topology.h"
#include "engine/ipu/machine_state.h"
#include "engine/model/model.h"
#include "engine/support/random.h"
#include "tests/unit/test.h"

enum {
    TILES = 4,
    ROW_WORDS = 40,
    CYCLES = 1400,
    WORDS = 2048,
    BASE = 0x54000 - 4 * 256, /* the words lie in two memory elements */
};

typedef struct {
    uint32_t words[TILES][ROW_WORDS];
    tc_call calls[TILES];
    uint32_t memory[TILES][WORDS];
    size_t n_written; /* of each tile's words; the rest are zeros */
    bool has_conflict;
    size_t n_stored;
} scene;

static void write_row(scene *s, size_t tile, tc_random *random)
{
    static const tc_exchange_op ops[] = {TC_OP_DELAY,     TC_OP_DELAYPIC, TC_OP_DELAYXPIC,
                                         TC_OP_DELAYXPIC, TC_OP_SEND,     TC_OP_SENDOFF,
                                         TC_OP_SENDPIC,   TC_OP_SENDPICP};
    uint32_t *words = s->words[tile], n_words = 0;
    bool has_sent = false;
    words[n_words++] = 0x41800003;
    for (size_t i = 0; i < 16; i++) {
        const uint32_t source = tc_random_below(random, TILES + 1);
        tc_instruction it = {.op = ops[tc_random_below(random, TC_COUNT(ops))],
                             .n = tc_random_below(random, 40),
                             .directions = tc_random_below(random, 4),
                             .mux = source < TILES ? tc_topology_physical(s->calls[source].tile)
                                                   : TC_MUX_NEUTRAL,
                             .pointer = tc_random_below(random, 512),
                             .sets_pointer = tc_random_below(random, 2)};
        if ((it.op == TC_OP_SENDPICP && n_words % 2) || (tc_instruction_sends(&it) && !has_sent))
            it.op = TC_OP_SEND;
        it.address = it.op == TC_OP_SENDOFF ? 0 : 16 + tc_random_below(random, 496);
        it.delta = (int32_t)tc_random_below(random, 3) - 1;
        has_sent |= tc_instruction_sends(&it);
        tc_instruction_encode(&it, words + n_words);
        n_words += tc_instruction_words(&it);
    }
    words[n_words] = 0x43a00000;
}

/* What one tile's row does on one cycle. */
typedef struct {
    uint32_t mux, directions, cursor, value;
    int32_t pointer; /* -1: not set on this cycle */
} tick;

static void unroll(const uint32_t *words, tick *ticks)
{
    uint32_t mux = TC_MUX_NEUTRAL, cursor = 0, directions = 0;
    size_t now = 0;
    ticks[0] = (tick){.mux = mux, .pointer = -1};
    for (words++; *words != 0x43a00000;) {
        const tc_instruction it = tc_instruction_decode(words[0], words[1]);
        const bool sends = tc_instruction_sends(&it);
        words += tc_instruction_words(&it);
        cursor = it.op == TC_OP_SEND || it.op == TC_OP_SENDPICP ? it.address
                                                                : cursor + (uint32_t)it.delta;
        directions = sends && it.op != TC_OP_SENDPIC ? it.directions : directions;
        for (uint32_t i = 0; i <= it.n; i++) {
            const bool acts = i == (sends ? 0 : it.n);
            mux = acts && it.sets_mux ? it.mux : mux;
            ticks[++now] = (tick){.mux = mux,
                                  .directions = sends ? directions : 0,
                                  .cursor = sends ? cursor++ : 0,
                                  .pointer = acts && it.sets_pointer ? (int32_t)it.pointer : -1};
        }
    }
    while (++now < CYCLES)
        ticks[now] = (tick){.mux = mux, .pointer = -1};
}

static const tick *word_arriving(const scene *s, tick ticks[][CYCLES], size_t receiver, int32_t now)
{
    const int32_t at_mux = now - tc_topology_mux_to_memory(s->calls[receiver].tile);
    for (size_t sender = 0; at_mux > 0 && sender < TILES; sender++) {
        const tc_route route = tc_topology_route(s->calls[sender].tile, s->calls[receiver].tile);
        const int32_t left = at_mux - route.to_mux;
        if (ticks[receiver][at_mux].mux == tc_topology_physical(s->calls[sender].tile) &&
            left > 0 && ticks[sender][left].directions & route.direction)
            return &ticks[sender][left];
    }
    return NULL;
}

static void step_through(scene *s)
{
    static tick ticks[TILES][CYCLES];
    int32_t pointers[TILES];
    for (size_t i = 0; i < TILES; i++) {
        unroll(s->words[i], ticks[i]);
        pointers[i] = -1;
    }
    for (int32_t now = 1; now < CYCLES; now++) {
        for (size_t i = 0; i < TILES; i++) {
            tick *own = &ticks[i][now];
            own->value = s->memory[i][own->cursor];
            pointers[i] = own->pointer >= 0 ? own->pointer : pointers[i];
            const tick *word = word_arriving(s, ticks, i, now);
            if (!word || pointers[i] < 0)
                continue;
            s->has_conflict |= own->directions && (own->cursor < 256) == (pointers[i] < 256);
            s->memory[i][pointers[i]++] = word->value;
            s->n_stored++;
        }
    }
}

static uint64_t run_both(tc_machine *machine, void *context)
{
    scene *s = context;
    tc_traffic traffic;
    for (size_t i = 0; i < TILES; i++)
        tc_machine_store(machine, s->calls[i].tile, BASE, s->memory[i], 4 * s->n_written,
                         TC_BY_HOST);
    REQUIRE(tc_fabric_run(machine, s->calls, TILES, tc_machine_program(machine)->arena, &traffic));
    step_through(s);

    size_t n_stored = 0;
    for (size_t i = 0; i < traffic.n_deliveries; i++)
        n_stored += (size_t)traffic.deliveries[i].words.n_words;
    CHECK_EQUAL(n_stored, s->n_stored);
    bool saw_conflict = false;
    for (size_t i = 0; i < traffic.n_hazards[TC_HAZARD_FAULT]; i++)
        saw_conflict |= strstr(traffic.hazards[TC_HAZARD_FAULT][i].text, "SRAM conflict") != NULL;
    if (traffic.n_hazards[TC_HAZARD_FAULT] < TC_HAZARDS_KEPT)
        CHECK_EQUAL(saw_conflict, s->has_conflict);
    for (size_t i = 0; i < TILES && !s->has_conflict; i++)
        CHECK(!memcmp(tc_machine_bytes(machine, s->calls[i].tile, BASE, sizeof s->memory[i]),
                      s->memory[i], sizeof s->memory[i]));
    return traffic.cycles;
}

static void set_scene(scene *s, tc_random *random, size_t n_written)
{
    *s = (scene){.n_written = n_written};
    for (uint32_t i = 0; i < TILES; i++) {
        const uint32_t share = TC_TILES_MAX / TILES;
        s->calls[i] = (tc_call){.tile = i * share + tc_random_below(random, share),
                                .words = s->words[i],
                                .n_words = ROW_WORDS,
                                .address = 0x70000,
                                .incoming_base = BASE,
                                .outgoing_base = BASE};
        for (uint32_t j = 0; j < n_written; j++)
            s->memory[i][j] = i << 16 | j;
    }
    for (size_t i = 0; i < TILES; i++)
        write_row(s, i, random);
}

static void run_random_programs(uint32_t max_whole, size_t n_written)
{
    static scene s;
    static tc_findings findings;
    tc_model model;
    tc_arena arena = {0};
    tc_random random = {3};
    size_t n_compared = 0;
    REQUIRE(tc_model_open(&model));
    model.machine->memory.max_whole = max_whole;
    for (size_t i = 0; i < 1000; i++) {
        set_scene(&s, &random, n_written);
        tc_arena_reset(&arena);
        tc_findings_start(&findings, &arena);
        tc_program program = {
            .arena = &arena, .findings = &findings, .device = tc_device_find("ipu2")};
        tc_step *step = tc_program_add_step(&program, TC_STEP_EXCHANGE, "execute");
        REQUIRE(step);
        step->exchange = run_both;
        step->context = &s;
        tc_outcome outcome;
        REQUIRE(tc_machine_load(model.machine, &program));
        tc_model_run(&model, &outcome);
        n_compared += s.has_conflict ? 0 : s.n_stored;
    }
    CHECK_THAT(n_compared > 5000, "only %zu words were compared", n_compared);
    tc_arena_free(&arena);
    tc_model_close(&model);
}

TEST(random_programs_move_what_a_cycle_by_cycle_model_moves)
{
    run_random_programs(TC_TILES_MAX, WORDS);
}

TEST(so_they_do_while_compact_tiles_grow_under_them)
{
    run_random_programs(0, 256);
}
