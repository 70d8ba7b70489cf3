/* Builds a case without running it, and checks what the spec says against the program. */
#include "engine/codelet/vet.h"

#include "engine/codelet/case.h"
#include "engine/codelet/spec_data.h"
#include "engine/ipu/tile_total.h"

/* What would give the case a total, if `vertex` is run by the host; it may be NULL. */
static const char *advise_on_total(const tc_case *c, const tc_vertex *vertex)
{
    if (vertex && vertex->kernel->is_users)
        return "write the kernel in assembly, or use";
    const bool could_choose = c->common[TC_COMMON_KERNEL].number != TC_KERNEL_ASM &&
                              c->codelet->has_assembly && c->codelet->has_assembly(c, NULL);
    return could_choose ? "add 'kernel: asm', or use" : "there is none in assembly, so use";
}

/* A vertex whose kernel is a user's C or C++, or NULL. */
static const tc_vertex *find_compiled(const tc_program *program)
{
    for (size_t i = 0; i < program->n_steps; i++) {
        const tc_step *step = program->steps[i];
        for (size_t j = 0; !step->is_repeat && j < step->n_vertices; j++) {
            const tc_vertex *vertex = &step->vertices[j];
            if (vertex->kernel->is_users && (!vertex->state || vertex->kernel->is_compiled_for_ipu))
                return vertex;
        }
    }
    return NULL;
}

static bool vet_total_bytes(const tc_case *c, const tc_program *program, tc_error *err)
{
    const tc_vertex *users = find_compiled(program);
    if (users && users->kernel->is_compiled_for_ipu)
        return tc_fail(
            err, c->expect->tile_total_bytes.at,
            "'max-tile-total-bytes' counts code, but the card's compiler would make other "
            "code of '%.60s' than tilecheck does; use 'max-tile-bytes' to limit the data "
            "alone",
            users->kernel->name);
    const tc_vertex *vertex = tc_tile_total_find_host_vertex(program);
    if (!vertex && tc_case_asks_for_assembly(c))
        return true;
    return tc_fail(
        err, c->expect->tile_total_bytes.at,
        "'max-tile-total-bytes' counts code and vertex state, which the kernel '%.60s' does not "
        "have, as the host runs it; %s 'max-tile-bytes' to limit the data alone",
        vertex ? vertex->kernel->name : c->codelet->name, advise_on_total(c, vertex));
}

static bool refuse_idle_source(const tc_case *c, const tc_program *program, tc_error *err)
{
    const char *why = program->why_source_is_idle;
    return tc_fail(err, c->common[TC_COMMON_SOURCE].at,
                   "the case %.300s runs no kernel that 'source' could replace%s%s; select other "
                   "cases with -k, or give this one no 'source'",
                   c->id, why ? ", as " : "", why ? why : "");
}

static bool vet_program(const tc_case *c, const tc_program *program, tc_error *err)
{
    if (c->expect->cycles.is_set && find_compiled(program))
        return tc_case_refuse_max_cycles(c, err);
    if (c->common[TC_COMMON_SOURCE].is_set && program->n_steps && !program->has_users_steps &&
        !tc_program_find_users_vertex(program))
        return refuse_idle_source(c, program, err);
    if (c->expect->regions.is_set && program->n_regions < 0)
        return tc_fail(err, c->expect->regions.at,
                       "'max-regions' limits a slice's var regions, and %s makes no slice",
                       c->codelet->name);
    if (c->expect->tile_total_bytes.is_set && !vet_total_bytes(c, program, err))
        return false;
    return tc_spec_data_check(c, program, err);
}

tc_case_state tc_case_vet(const tc_case *c, tc_arena *arena, tc_error *err)
{
    const bool is_plain = !c->codelet->always_vet && !c->common[TC_COMMON_SOURCE].is_set &&
                          !c->n_inputs && !c->expect->n_tensors && !c->expect->regions.is_set &&
                          !c->expect->tile_total_bytes.is_set;
    if (is_plain || c->skip)
        return TC_CASE_OK;
    tc_findings findings;
    tc_findings_start(&findings, arena);
    tc_program program;
    uint64_t first, end;
    tc_case_pieces(c, &first, &end);
    const tc_case_state state = tc_case_build(c, first, arena, &findings, &program, err);
    if (state != TC_CASE_OK)
        return state;
    return vet_program(c, &program, err) ? TC_CASE_OK : TC_CASE_ERROR;
}
