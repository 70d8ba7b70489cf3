/* Follows a byte back through the copies that moved it. The checker knows only the last store to
 * each word, so the trail ends where a later step has overwritten the source. */
#include "engine/judge/step_blame.h"

#include <inttypes.h>

typedef struct {
    uint32_t tile, address;
    size_t before_step;
} trail;

/* The last copy to the byte, in the steps from `first_step` on. The trail moves to its source. */
static const tc_copy *follow_copy(const tc_program *program, trail *t, size_t first_step)
{
    for (size_t number = t->before_step; number-- > first_step;) {
        const tc_step *step = program->steps[number];
        for (size_t i = 0; i < step->n_copies; i++) {
            const tc_copy *copy = &step->copies[i];
            const uint32_t offset = t->address - tc_span_address(copy->to);
            if (tc_span_tile(copy->to) != t->tile || offset >= tc_span_bytes(copy->to))
                continue;
            *t = (trail){tc_span_tile(copy->from), tc_span_address(copy->from) + offset, number};
            return copy;
        }
    }
    return NULL;
}

static void blame_store(const tc_model *model, trail t, tc_store store, tc_blame *blame)
{
    tc_phrase more = {""};
    blame->source = tc_checker_last_store(model->checker, t.tile, t.address, &more);
    blame->moment = tc_checker_last_store_moment(model->checker, t.tile, t.address);
    blame->tile = (int32_t)t.tile;
    blame->step = store.step;
    blame->vertex = store.vertex->label;
    if (blame->source.file)
        tc_phrase_add(&blame->clause, " at %s:%" PRIu32 "%s", blame->source.file,
                      blame->source.line, more.text);
    tc_phrase_add(
        &blame->clause, " in %s",
        tc_program_name_place(tc_machine_program(model->machine), store.step, store.vertex).text);
}

static void blame_copy(const tc_model *model, trail t, tc_blame *blame)
{
    const tc_program *program = tc_machine_program(model->machine);
    const tc_copy *copy = follow_copy(program, &t, 0);
    if (!copy)
        return;
    const tc_span from = copy->from;
    const uint64_t index =
        tc_span_first(from) + (t.address - tc_span_address(from)) / tc_type_size(from.tensor->type);
    blame->step = t.before_step;
    tc_phrase_add(&blame->clause, "; copied from %s on tile %" PRIu32 " in %s",
                  tc_tensor_name_element(from.tensor, index).text, t.tile,
                  tc_program_name_place(program, t.before_step, NULL).text);
    for (;;) {
        const tc_store store = tc_checker_find_store(model->checker, t.tile, t.address);
        if (store.vertex && store.step > t.before_step)
            return;
        if (follow_copy(program, &t, store.vertex ? store.step : 0))
            continue;
        if (store.vertex) {
            tc_phrase_add(&blame->clause, ", and before that stored");
            blame_store(model, t, store, blame);
        }
        return;
    }
}

tc_blame tc_step_blame_byte(const tc_model *model, uint32_t tile, uint32_t address, uint8_t author)
{
    const trail t = {tile, address, model->n_steps_run};
    const tc_store store = tc_checker_find_store(model->checker, tile, address);
    tc_blame blame = {.tile = (int32_t)tile, .worker = -1, .step = TC_NO_STEP};
    if (author == TC_BY_EXCHANGE) {
        blame_copy(model, t, &blame);
    } else if (store.vertex) {
        blame.worker = author % TC_BY_WORKER;
        tc_phrase_add(&blame.clause, "; stored by %s", tc_context_names[blame.worker]);
        blame_store(model, t, store, &blame);
    }
    return blame;
}
