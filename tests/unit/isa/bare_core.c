/* Calls a row's function with its source at $a0 and its result at $a4. */
#include "tests/unit/isa/bare_core.h"

#include "engine/isa/core/tile_run.h"
#include "engine/isa/instructions/table.h"
#include "tests/unit/test.h"

enum { SOURCE = TC_A0, RESULT = TC_A0 + 4 };

static tc_tile_run *tile_for_notes(void)
{
    static tc_arena arena;
    static tc_findings findings;
    static tc_program program = {.findings = &findings};
    static tc_turn turn = {.program = &program};
    static tc_tile_run tile = {.turn = &turn};
    tc_arena_reset(&arena);
    tc_findings_start(&findings, &arena);
    return &tile;
}

void bare_core_start(bare_core *bare, const char *name)
{
    *bare = (bare_core){.core = {.device = tc_device_find("ipu21"), .tile = tile_for_notes()},
                        .op = {.from = {RESULT, SOURCE}, .to = {RESULT}}};
    for (const tc_form_family *const *family = tc_form_families; *family; family++)
        for (size_t i = 0; i < (*family)->n_forms; i++)
            if (strcmp((*family)->forms[i].name, name) == 0)
                bare->op.form = &(*family)->forms[i];
    REQUIRE(bare->op.form);
}

bare_result bare_core_run(bare_core *bare, uint64_t lower, uint64_t upper)
{
    tc_word *registers = bare->core.registers, *status = &bare->core.csrs[TC_CSR_FP_STS];
    for (unsigned i = 0; i < 4; i++)
        registers[SOURCE + i].bits = (uint32_t)((i < 2 ? lower : upper) >> 32 * (i % 2));
    status->bits = 0;
    bare->op.form->execute(&bare->core, &bare->op);
    return (bare_result){(uint64_t)registers[RESULT + 1].bits << 32 | registers[RESULT].bits,
                         status->bits};
}
