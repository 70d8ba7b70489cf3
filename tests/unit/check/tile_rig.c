#include "tests/unit/check/tile_rig.h"

#include "engine/check/access.h"
#include "engine/check/quick.h"
#include "engine/ipu/placement.h"
#include "tests/unit/test.h"

static tc_source find_line(const void *file, uint32_t place, bool may_guess)
{
    (void)may_guess;
    return (tc_source){file, place, false};
}

static tc_tensor *add_tensor(tc_tile_rig *rig, const char *name, tc_role role, tc_type type)
{
    const tc_tensor tensor = {.name = name,
                              .type = type,
                              .role = role,
                              .rank = 1,
                              .shape = {RIG_BYTES / tc_type_size(type)}};
    tc_tensor *added = tc_program_add_local(&rig->program, &tensor, RIG_TILE, 8);
    REQUIRE(added);
    rig->fields[added->number] = tc_field_of_tensor(added, &rig->arena);
    return added;
}

static void mark_written(tc_tile_rig *rig, const tc_tensor *tensor)
{
    const uint32_t start = tensor->blocks->address;
    memset(rig->memory->tiles[RIG_TILE].storage.authors + start, TC_BY_HOST, RIG_BYTES);
    tc_memory_soil(rig->memory, RIG_TILE, start, start + RIG_BYTES);
}

static void start_vertex(tc_tile_rig *rig)
{
    static tc_vertex vertex; /* the checker keeps its address */
    vertex = (tc_vertex){.tile = RIG_TILE, .n_fields = 3, .fields = rig->fields};
    tc_checker_start_vertex(rig->checker, &vertex);
    for (uint32_t i = 0; i < TC_CONTEXTS_MAX; i++)
        rig->contexts[i] = tc_checker_start_context(rig->checker, i);
}

static void end_contexts(const tc_tile_rig *rig)
{
    for (uint32_t i = TC_CONTEXTS_MAX; i-- > 0;)
        tc_checker_end_context(&rig->contexts[i]);
}

tc_tile_rig *tc_tile_rig_start(tc_type type)
{
    static tc_memory memory = {.max_whole = 1};
    static tc_tile_rig rig = {.memory = &memory};
    if (!rig.checker)
        rig.checker = tc_checker_new();
    tc_memory_reset(&memory);
    REQUIRE(rig.checker && tc_memory_open(&memory, RIG_TILE));
    tc_arena_reset(&rig.arena);
    tc_findings_start(&rig.findings, &rig.arena);
    rig.avoids_fast_path = false;
    rig.step = (tc_step_outcome){0};
    rig.program = (tc_program){.arena = &rig.arena,
                               .findings = &rig.findings,
                               .device = tc_device_find("ipu2"),
                               .n_tiles = RIG_TILE + 1};
    rig.x = add_tensor(&rig, "x", TC_ROLE_IN, type);
    rig.y = add_tensor(&rig, "y", TC_ROLE_OUT, type);
    rig.z = add_tensor(&rig, "z", TC_ROLE_INOUT, type);
    uint64_t tile_bytes;
    REQUIRE(tc_placement_assign(&rig.program, &tile_bytes));
    mark_written(&rig, rig.x);
    mark_written(&rig, rig.z);

    tc_checker_start_program(rig.checker, &rig.program);
    rig.first_site =
        tc_checker_add_code(rig.checker, (tc_line_map){"tile.S", 1000, find_line, NULL});
    tc_checker_open_tile(rig.checker, &memory, RIG_TILE);
    start_vertex(&rig);
    return &rig;
}

void tc_tile_rig_next_vertex(tc_tile_rig *rig)
{
    end_contexts(rig);
    start_vertex(rig);
}

uint32_t tc_tile_rig_end(tc_tile_rig *rig)
{
    end_contexts(rig);
    tc_checker_close_tile(rig->checker, &rig->step);
    return tc_findings_kinds(rig->findings.items, rig->findings.n_items);
}

static void make_access(tc_tile_rig *rig, tc_context *context, tc_access access)
{
    const size_t address = (size_t)access.address, size = access.size_bytes;
    const bool is_sized = size <= 8 && (size & (size - 1)) == 0;
    access.align = is_sized ? (uint32_t)size : 1;
    if (is_sized && !rig->avoids_fast_path &&
        (access.is_store ? tc_quick_store(context, address, size, context->stamp + access.site)
                         : tc_quick_load(context, address, size, context->stamp + access.site)))
        return;
    CHECK(tc_access_check(context, &access));
}

void tc_tile_rig_load(tc_tile_rig *rig, uint32_t context, const tc_tensor *tensor, int32_t offset,
                      uint32_t size_bytes, uint32_t line)
{
    make_access(rig, &rig->contexts[context],
                (tc_access){(int64_t)tensor->blocks->address + offset, size_bytes,
                            .site = rig->first_site + line});
}

void tc_tile_rig_store(tc_tile_rig *rig, uint32_t context, const tc_tensor *tensor, int32_t offset,
                       uint32_t size_bytes, uint32_t line)
{
    make_access(rig, &rig->contexts[context],
                (tc_access){(int64_t)tensor->blocks->address + offset, size_bytes, .is_store = true,
                            .site = rig->first_site + line});
}

uint8_t tc_tile_rig_author(const tc_tile_rig *rig, const tc_tensor *tensor, int32_t offset)
{
    return rig->memory->tiles[RIG_TILE].storage.authors[(int64_t)tensor->blocks->address + offset];
}
