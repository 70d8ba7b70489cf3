#include "engine/ipu/machine.h"
#include "tests/unit/test.h"

enum { ADDRESS = 0x60000, NONCE = 0x0f1e2d3c, GUARD = 0x6badf00d };

static uint32_t word_at(tc_machine *machine, uint32_t address)
{
    uint32_t word;
    memcpy(&word, tc_machine_bytes(machine, 0, address, sizeof word), sizeof word);
    return word;
}

static void add_words(tc_program *program, tc_role role, const uint32_t *initial, uint32_t address)
{
    const tc_tensor tensor = {.name = "t",
                              .type = TC_UINT,
                              .role = role,
                              .rank = 1,
                              .shape = {2},
                              .guard_word = GUARD,
                              .nonce = NONCE,
                              .initial = (const uint8_t *)initial};
    tc_block block = tc_block_weakest(0, 2, 4);
    block.address = address;
    tc_program_add_block(program, tc_program_add_tensor(program, &tensor), block);
}

TEST(a_nonce_is_in_the_written_words_of_tile_memory_alone)
{
    enum { OUT = ADDRESS + 0x1000 };
    const uint32_t initial[] = {1, 2}, sent = 0x0f1e2d3d;
    tc_arena arena = {0};
    tc_program program = {.arena = &arena, .device = tc_device_find("ipu2"), .n_tiles = 1};
    add_words(&program, TC_ROLE_IN, initial, ADDRESS);
    add_words(&program, TC_ROLE_OUT, NULL, OUT);
    tc_machine *machine = tc_machine_new();
    REQUIRE(machine && !arena.failed && tc_machine_load(machine, &program));
    CHECK_EQUAL(word_at(machine, ADDRESS), sent);
    CHECK_EQUAL(word_at(machine, ADDRESS + 8), GUARD);

    const uint32_t poison = word_at(machine, OUT);
    tc_machine_store(machine, 0, OUT + 4, &sent, sizeof sent, TC_BY_EXCHANGE);
    tc_machine_store(machine, 0, OUT + 8, &sent, sizeof sent, TC_BY_EXCHANGE);
    tc_machine_flip_nonces(machine);
    CHECK_EQUAL(word_at(machine, ADDRESS + 4), 2);
    CHECK_EQUAL(word_at(machine, OUT), poison);
    CHECK_EQUAL(word_at(machine, OUT + 4), 1);
    CHECK_EQUAL(word_at(machine, OUT + 8), 1);
    CHECK_EQUAL(word_at(machine, OUT + 12), GUARD);
    tc_machine_free(machine);
    tc_arena_free(&arena);
}
