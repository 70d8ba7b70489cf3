/* Builds a case without running it, and checks what the spec says against the program. */
#include "engine/codelet/vet.h"

#include "engine/codelet/case.h"
#include "engine/codelet/spec_data.h"

static bool vet_program(const tc_case *c, const tc_program *program, tc_error *err)
{
    const tc_value *source = &c->common[TC_COMMON_SOURCE];
    const tc_vertex *users = tc_program_find_users_vertex(program);
    if (users && !users->state && c->expect->cycles.is_set)
        return tc_case_refuse_max_cycles(c, err);
    if (source->is_set && program->n_steps && !users)
        return tc_fail(err, source->at, "this %s case runs no kernel that 'source' could replace",
                       c->codelet->name);
    if (c->expect->regions.is_set && program->n_regions < 0)
        return tc_fail(err, c->expect->regions.at,
                       "'max-regions' limits a slice's var regions, and %s makes no slice",
                       c->codelet->name);
    return tc_spec_data_check(c, program, err);
}

tc_case_state tc_case_vet(const tc_case *c, tc_arena *arena, tc_error *err)
{
    const bool is_plain = !c->codelet->always_vet && !c->common[TC_COMMON_SOURCE].is_set &&
                          !c->n_inputs && !c->expect->n_tensors && !c->expect->regions.is_set;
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
