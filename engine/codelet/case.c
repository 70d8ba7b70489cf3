/* Reads a case's common parameters, checks them, and has its harness build the program. */
#include "engine/codelet/case.h"

#include <inttypes.h>

const tc_device *tc_case_device(const tc_case *c)
{
    return &tc_devices[c->common[TC_COMMON_DEVICE].number];
}

uint32_t tc_case_tiles(const tc_case *c)
{
    const tc_value *tiles = &c->common[TC_COMMON_TILES];
    const uint32_t all = tc_case_device(c)->n_tiles;
    return tiles->is_set ? TC_MIN((uint32_t)tiles->number, all) : all;
}

bool tc_case_check_tile(const tc_case *c, int64_t tile, tc_loc at, tc_error *err)
{
    return (tile >= 0 && tile < tc_case_tiles(c)) ||
           tc_fail(err, at,
                   "there is no tile %" PRId64 "; this test's %s has the tiles 0 to %" PRIu32, tile,
                   tc_case_device(c)->name, tc_case_tiles(c) - 1);
}

tc_fill tc_case_fill(const tc_case *c)
{
    return (tc_fill){.kind = (tc_fill_kind)c->common[TC_COMMON_FILL].number};
}

static const tc_data *find_data(const tc_data *list, size_t n_data, const char *tensor)
{
    for (size_t i = 0; i < n_data; i++)
        if (strcmp(list[i].tensor, tensor) == 0)
            return &list[i];
    return NULL;
}

const tc_data *tc_case_input(const tc_case *c, const char *tensor)
{
    return find_data(c->inputs, c->n_inputs, tensor);
}

const tc_data *tc_case_expected(const tc_case *c, const char *tensor)
{
    return find_data(c->expect->tensors, c->expect->n_tensors, tensor);
}

const char *tc_case_path(const tc_case *c, const char *path, tc_arena *arena)
{
    return tc_files_path(c->dir, path, arena);
}

bool tc_case_takes_ipu_path(const tc_case *c)
{
    return c->common[TC_COMMON_PATH].number == TC_PATH_IPU;
}

tc_kernel_request tc_case_kernel_request(const tc_case *c)
{
    const bool is_class = c->common[TC_COMMON_CLASS].is_set;
    return (tc_kernel_request){.dir = c->dir,
                               .source = &c->common[TC_COMMON_SOURCE],
                               .name = &c->common[is_class ? TC_COMMON_CLASS : TC_COMMON_ENTRY],
                               .is_class = is_class,
                               .is_for_ipu = tc_case_takes_ipu_path(c),
                               .defines = &c->common[TC_COMMON_DEFINES],
                               .include = &c->common[TC_COMMON_INCLUDE],
                               .device = tc_case_device(c)};
}

const tc_kernel *tc_case_kernel(const tc_case *c, const tc_kernel *built_in, tc_error *err)
{
    if (!c->common[TC_COMMON_SOURCE].is_set)
        return built_in;
    const tc_kernel_request request = tc_case_kernel_request(c);
    return tc_loader_kernel(c->loader, &request, err);
}

bool tc_case_uses_built_in_assembly(const tc_case *c)
{
    return c->common[TC_COMMON_KERNEL].number == TC_KERNEL_ASM &&
           !c->common[TC_COMMON_SOURCE].is_set;
}

const tc_kernel *tc_case_assembly_kernel(const tc_case *c, const tc_built_in_assembly *file,
                                         const char *symbol, tc_error *err)
{
    return tc_loader_built_in(c->loader, file, symbol, tc_case_device(c), err);
}

bool tc_case_apply_kernel_key(const tc_case *c, const tc_kernel **kernel,
                              const tc_built_in_assembly *file, const char *symbol, tc_error *err)
{
    if (c->common[TC_COMMON_KERNEL].number == TC_KERNEL_ASM && !(*kernel)->is_users)
        *kernel = tc_case_assembly_kernel(c, file, symbol, err);
    return *kernel != NULL;
}

bool tc_case_always_has_assembly(const tc_case *c, tc_error *err)
{
    (void)c;
    (void)err;
    return true;
}

static bool has_users_assembly(const tc_case *c)
{
    return tc_paths_count_assembly(&c->common[TC_COMMON_SOURCE]) ||
           (c->codelet->names_assembly && c->codelet->names_assembly(c));
}

static bool has_users_source(const tc_case *c)
{
    return c->common[TC_COMMON_SOURCE].is_set || c->codelet->names_assembly;
}

bool tc_case_asks_for_assembly(const tc_case *c)
{
    return c->common[TC_COMMON_KERNEL].number == TC_KERNEL_ASM || has_users_assembly(c);
}

static uint64_t count_pieces(const tc_case *c)
{
    return c->codelet->count_pieces ? c->codelet->count_pieces(c) : 1;
}

void tc_case_pieces(const tc_case *c, uint64_t *first, uint64_t *end)
{
    const uint64_t n_pieces = count_pieces(c);
    const uint64_t part = (uint64_t)c->common[TC_COMMON_PART].number;
    const uint64_t parts = (uint64_t)c->common[TC_COMMON_PARTS].number;
    *first = n_pieces * (part - 1) / parts;
    *end = n_pieces * part / parts;
}

bool tc_case_refuse_max_cycles(const tc_case *c, tc_error *err)
{
    return tc_fail(
        err, c->expect->cycles.at,
        "'max-cycles' cannot be checked, as your own kernel has no cycle estimate unless "
        "it is assembly; remove it (the trace counts the kernel's loads and stores)");
}

static bool check_source_keys(const tc_case *c, tc_error *err)
{
    const tc_value *common = c->common;
    const tc_value *entry = &common[TC_COMMON_ENTRY], *class_name = &common[TC_COMMON_CLASS];
    if (!has_users_source(c)) {
        for (size_t i = TC_COMMON_ENTRY; i <= TC_COMMON_INCLUDE; i++)
            if (common[i].is_set)
                return tc_fail(err, common[i].at, "'%s' needs 'source', the kernel's file",
                               tc_common_params[i].name);
        return true;
    }
    if (entry->is_set && class_name->is_set)
        return tc_fail(err, class_name->at,
                       "give 'entry' for a function or 'class' for a Poplar vertex, not both");
    if (c->codelet->names_assembly)
        return true;
    if (!entry->is_set && !class_name->is_set)
        return tc_fail(
            err, common[TC_COMMON_SOURCE].at,
            "'source' needs 'entry' (a function in C or assembly) or 'class' (a Poplar vertex)");
    return !c->expect->cycles.is_set || tc_paths_count_assembly(&common[TC_COMMON_SOURCE]) ||
           tc_case_refuse_max_cycles(c, err);
}

static bool has_assembly(const tc_case *c, tc_error *err)
{
    const tc_loc at = c->common[TC_COMMON_KERNEL].at;
    if (has_users_source(c))
        return has_users_assembly(c) ||
               tc_fail(err, at,
                       "a kernel in assembly was asked for, but 'source' names no assembly file");
    return c->codelet->has_assembly
               ? c->codelet->has_assembly(c, err)
               : tc_fail(err, at, "%s has no kernel in assembly; use 'kernel: c'",
                         c->codelet->name);
}

static bool check_device_runs_assembly(const tc_case *c, tc_loc at, tc_error *err)
{
    const tc_device *device = tc_case_device(c);
    return device->arch_version ||
           tc_fail(err, at, "%s cannot run assembly; use the device ipu1, ipu2 or ipu21",
                   device->name);
}

static bool has_ipu_path(const tc_case *c, tc_error *err)
{
    const tc_loc at = c->common[TC_COMMON_PATH].at;
    const tc_device *device = tc_case_device(c);
    if (!has_users_source(c))
        return tc_fail(err, at,
                       "'path: ipu' needs 'source', the file to compile; a built-in kernel runs in "
                       "the simulator with 'kernel: asm'");
    return device->arch_version ||
           tc_fail(err, at, "%s has no IPU path; use the device ipu1, ipu2 or ipu21", device->name);
}

bool tc_case_has_kernel(const tc_case *c, tc_error *err)
{
    if (tc_case_takes_ipu_path(c) && !has_ipu_path(c, err))
        return false;
    const tc_value *kernel = &c->common[TC_COMMON_KERNEL];
    const tc_value *stochastic = &c->common[TC_COMMON_STOCHASTIC];
    if (kernel->number == TC_KERNEL_ASM)
        return check_device_runs_assembly(c, kernel->at, err) && has_assembly(c, err);
    return !stochastic->number || tc_case_takes_ipu_path(c) || has_users_assembly(c) ||
           tc_fail(err, stochastic->at,
                   "only assembly and the IPU path can round stochastically; add 'kernel: asm' or "
                   "'path: ipu', or name assembly in 'source'");
}

static bool check_common(const tc_case *c, tc_error *err)
{
    const tc_value *tiles = &c->common[TC_COMMON_TILES];
    const tc_value *part = &c->common[TC_COMMON_PART], *parts = &c->common[TC_COMMON_PARTS];
    const tc_device *device = tc_case_device(c);
    /* As upstream, a device of one tile ignores the count. */
    if (tiles->is_set && tiles->number > device->n_tiles && device->n_tiles > 1)
        return tc_fail(err, tiles->at, "'tiles' is %s, but %s has %" PRIu32, tiles->text,
                       device->name, device->n_tiles);
    if (tc_case_fill(c).kind == TC_FILL_EXHAUSTIVE && !c->codelet->has_exhaustive_fill)
        return tc_fail(err, c->common[TC_COMMON_FILL].at,
                       "%s has no exhaustive fill; use random, iota or edges", c->codelet->name);
    if (part->number > parts->number)
        return tc_fail(err, part->at, "'part' is %s, but 'parts' is %s; parts count from 1",
                       part->text, parts->text);
    return check_source_keys(c, err);
}

tc_case_state tc_case_check(const tc_case *c, tc_arena *arena, tc_error *err)
{
    if (!check_common(c, err))
        return TC_CASE_ERROR;
    tc_case_state state = c->codelet->check ? c->codelet->check(c, arena, err) : TC_CASE_OK;
    const tc_value *source = &c->common[TC_COMMON_SOURCE];
    if (state == TC_CASE_OK && !tc_case_device(c)->arch_version && has_users_assembly(c) &&
        !check_device_runs_assembly(c, source->at, err))
        state = TC_CASE_UNDEFINED;
    const tc_value *parts = &c->common[TC_COMMON_PARTS];
    if (state != TC_CASE_OK || parts->number == 1 || (uint64_t)parts->number <= count_pieces(c))
        return state;
    tc_fail(err, parts->at,
            "'parts' is %s, but this case has only %" PRIu64 " piece%s to share; lower 'parts'",
            parts->text, count_pieces(c), tc_plural(count_pieces(c)));
    return TC_CASE_ERROR;
}

static tc_case_state adapt_vertex(const tc_case *c, tc_vertex *vertex, tc_program *program,
                                  tc_error *err)
{
    const tc_case_state state =
        vertex->kernel->adapt ? vertex->kernel->adapt(vertex, program, err) : TC_CASE_OK;
    /* A kernel serves many tests, so it cannot know where the spec named it. */
    if (state != TC_CASE_OK && !err->file[0] && !err->is_system)
        tc_fail(err, vertex->named_at.line ? vertex->named_at : tc_case_kernel_request(c).name->at,
                "%s", err->msg);
    if (state == TC_CASE_OK || !vertex->label || err->is_system)
        return state;
    /* The user has chosen every region, so one that does not suit its kernel is a mistake. */
    tc_fail(err, ((tc_loc){err->file, err->line, err->col}), "in the vertex %s, %s", vertex->label,
            err->msg);
    return TC_CASE_ERROR;
}

static tc_case_state adapt_vertices(const tc_case *c, tc_program *program, tc_error *err)
{
    for (size_t i = 0; i < program->n_steps; i++) {
        const tc_step *step = program->steps[i];
        for (tc_vertex *v = step->is_repeat ? NULL : step->vertices;
             v && v < step->vertices + step->n_vertices; v++) {
            const tc_case_state state = adapt_vertex(c, v, program, err);
            if (state != TC_CASE_OK)
                return state;
        }
    }
    return program->reference ? adapt_vertex(c, program->reference, program, err) : TC_CASE_OK;
}

/* `entry` may turn out to name a C function, though `source` has assembly too. */
static bool check_assembly_is_used(const tc_case *c, const tc_program *program, tc_error *err)
{
    const tc_value *entry = &c->common[TC_COMMON_ENTRY];
    const tc_vertex *users = tc_program_find_users_vertex(program);
    if (!users || users->state || !entry->is_set || program->has_users_steps ||
        !tc_paths_count_assembly(&c->common[TC_COMMON_SOURCE]))
        return true;
    if (program->rounds_stochastically)
        return tc_fail(err, c->common[TC_COMMON_STOCHASTIC].at,
                       "only assembly can round stochastically, and '%.80s' is a C function; give "
                       "'entry' a global symbol of the assembly",
                       entry->text);
    if (!(program->reference && program->reference->state))
        tc_findings_add(program->findings, TC_NOTE,
                        "the assembly in 'source' was not run: it has no symbol '%.80s', so the "
                        "kernel is the C function of that name",
                        entry->text);
    return true;
}

tc_case_state tc_case_build(const tc_case *c, uint64_t piece, tc_arena *arena,
                            tc_findings *findings, tc_program *program, tc_error *err)
{
    const tc_device *device = tc_case_device(c);
    *program = (tc_program){
        .arena = arena,
        .findings = findings,
        .device = device,
        .n_tiles = tc_case_tiles(c),
        .fp_mode = {.nanoo = c->common[TC_COMMON_NANOO].number != 0,
                    .quarter_via_half = device->has_fp8_instructions},
        .traps = c->common[TC_COMMON_TRAPS].number != 0,
        .rounds_stochastically = c->common[TC_COMMON_STOCHASTIC].number != 0,
        .prng_seed = (uint32_t)c->common[TC_COMMON_PRNG_SEED].number,
        .piece = piece,
        .n_regions = -1,
    };
    tc_case_state state = c->codelet->build(c, piece, program, err) ? TC_CASE_OK : TC_CASE_ERROR;
    if (state == TC_CASE_OK && !arena->failed)
        state = adapt_vertices(c, program, err);
    if (arena->failed) {
        tc_fail_memory(err);
        return TC_CASE_ERROR;
    }
    if (state == TC_CASE_OK && !check_assembly_is_used(c, program, err))
        return TC_CASE_ERROR;
    return state;
}
