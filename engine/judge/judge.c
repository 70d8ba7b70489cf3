/* Takes a case through its pieces: build, place, run, and then each judge in turn. */
#include "engine/judge/judge.h"

#include "engine/codelet/case.h"
#include "engine/codelet/spec_data.h"
#include "engine/host/launch.h"
#include "engine/host/padding.h"
#include "engine/ipu/placement.h"
#include "engine/judge/capture.h"
#include "engine/judge/capture_assembly.h"
#include "engine/judge/fingerprint.h"
#include "engine/judge/guards.h"
#include "engine/judge/python_reference.h"
#include "engine/judge/reference.h"
#include "engine/judge/results.h"
#include "engine/judge/second_look.h"

#include <stdlib.h>

struct tc_judge {
    tc_judge_options options;
    tc_model model;
    tc_python python;
    tc_hasher *inputs, *results, *guards;
    tc_arena arena; /* the case's */
    tc_findings findings;
    bool replays;       /* runs pieces by the rules of release 1.1, only for their hashes */
    tc_piece pieces[2]; /* the one that the trace will show, and the one that is running */
};

tc_judge *tc_judge_new(const tc_judge_options *options)
{
    tc_judge *judge = calloc(1, sizeof *judge);
    if (!judge)
        return NULL;
    judge->options = *options;
    tc_launch_prepare(); /* so that SIGALRM is ignored even in a case that runs no kernel */
    judge->inputs = tc_hasher_new();
    judge->results = tc_hasher_new();
    judge->guards = tc_hasher_new();
    if (tc_model_open(&judge->model) && judge->inputs && judge->results && judge->guards)
        return judge;
    tc_judge_free(judge);
    return NULL;
}

void tc_judge_free(tc_judge *judge)
{
    if (!judge)
        return;
    tc_model_close(&judge->model);
    tc_python_end(&judge->python);
    tc_hasher_free(judge->inputs);
    tc_hasher_free(judge->results);
    tc_hasher_free(judge->guards);
    tc_arena_free(&judge->arena);
    tc_arena_free(&judge->pieces[0].arena);
    tc_arena_free(&judge->pieces[1].arena);
    free(judge);
}

bool tc_judge_is_tainted(const tc_judge *judge)
{
    return judge->model.has_tainted_process;
}

bool tc_judge_prepare(tc_judge *judge, const tc_case *c, tc_error *err)
{
    size_t n_functions;
    tc_loader_python_functions(c->loader, &n_functions);
    return !n_functions || tc_python_start(&judge->python, err);
}

static bool compute_reference(tc_judge *judge, const tc_case *c, tc_piece *piece, tc_error *err)
{
    tc_program *program = &piece->program;
    if (judge->options.omits_users_reference) {
        program->reference = NULL;
        program->python = NULL;
    }
    if (judge->replays)
        return true;
    return program->python
               ? tc_python_reference_compute(&judge->python, program, &judge->model,
                                             &piece->reference_has_failed, err)
               : tc_reference_compute(c, program, &judge->model, &piece->reference_has_failed, err);
}

static bool execute(tc_judge *judge, const tc_case *c, uint64_t number, tc_piece *piece,
                    tc_error *err)
{
    if (!tc_spec_data_make_inputs(c, &piece->program, err))
        return false;
    tc_fingerprint_inputs(&piece->program, judge->inputs);
    /* First, as a user's reference runs on the same model. */
    if (!compute_reference(judge, c, piece, err))
        return false;
    piece->program.keeps_whole_history = judge->options.keeps_whole_tensors;
    if (!tc_machine_load(judge->model.machine, &piece->program))
        return tc_fail_memory(err);
    if (!judge->options.execute)
        return tc_second_look_run(&judge->model, &piece->program, &piece->outcome) ||
               tc_fail_memory(err);
    if (!judge->options.execute(c, number, judge->model.machine, judge->options.context, err))
        return false;
    piece->outcome = (tc_outcome){.was_stopped = tc_machine_was_stopped(judge->model.machine)};
    return true;
}

static bool gather_results(tc_piece *piece, tc_machine *machine)
{
    piece->finals = TC_NEW(&piece->arena, tc_final, piece->program.n_tensors);
    for (size_t i = 0; piece->finals && i < piece->program.n_tensors; i++) {
        const tc_tensor *tensor = piece->program.tensors[i];
        if (!tc_role_has_result(tensor->role))
            continue;
        uint8_t *values = tc_arena_bytes(&piece->arena, tc_tensor_bytes(tensor));
        uint8_t *authors = tc_arena_bytes(&piece->arena, tc_tensor_bytes(tensor));
        if (!values || !authors)
            return false;
        tc_machine_read_tensor(machine, tensor, values, authors);
        piece->finals[i] = (tc_final){.values = values, .authors = authors};
    }
    return !piece->arena.failed;
}

static tc_finding *find_first(tc_findings *findings, tc_kind kind, const char *message)
{
    for (tc_finding *it = findings->items; it < findings->items + findings->n_items; it++)
        if (it->kind == kind && (!message || strcmp(it->message, message) == 0))
            return it;
    return NULL;
}

static void add_kernels_notes(tc_piece *piece)
{
    for (size_t i = 0; i < piece->program.n_steps; i++) {
        const tc_step *step = piece->program.steps[i];
        for (size_t j = 0; j < step->n_vertices; j++) {
            const char *note = step->vertices[j].kernel->note;
            if (note && !find_first(&piece->findings, TC_NOTE, note))
                tc_findings_add(&piece->findings, TC_NOTE, "%s", note);
        }
    }
}

static bool run_piece(tc_judge *judge, const tc_case *c, uint64_t number, tc_piece *piece,
                      tc_error *err)
{
    tc_arena_reset(&piece->arena);
    tc_findings_start(&piece->findings, &piece->arena);
    piece->findings.is_strict = c->is_strict;
    piece->finals = NULL;
    piece->outcome = (tc_outcome){.was_stopped = true};
    piece->has_checked_values = piece->reference_has_failed = false;
    if (tc_case_build(c, number, &piece->arena, &piece->findings, &piece->program, err) !=
        TC_CASE_OK)
        return false;
    piece->program.fp_mode.is_of_release_1_1 = judge->replays;
    piece->tile_total = tc_case_asks_for_assembly(c) ? tc_tile_total_of_fullest(&piece->program)
                                                     : (tc_tile_total){0};
    if (!tc_placement_assign(&piece->program, &piece->max_tile_bytes))
        return !piece->arena.failed || tc_fail_memory(err);
    add_kernels_notes(piece);
    if (!execute(judge, c, number, piece, err))
        return false;
    tc_machine_flip_nonces(judge->model.machine);
    if (!gather_results(piece, judge->model.machine))
        return tc_fail_memory(err);
    if (!piece->outcome.was_stopped && !judge->replays &&
        !tc_results_judge(c, piece, &judge->model, err))
        return false;
    tc_guards_judge(piece, &judge->model, judge->guards);
    if (piece->program.reword_findings)
        piece->program.reword_findings(&piece->program);
    tc_fingerprint_results(piece, judge->results);
    return !(piece->arena.failed || tc_padding_ran_out_of_memory()) || tc_fail_memory(err);
}

static const char *keep_text(tc_arena *arena, const char *text)
{
    return text ? tc_arena_string(arena, text, strlen(text)) : NULL;
}

/* A kind is reported from the first piece that has it; later pieces add to its count. */
static void merge_findings(tc_findings *all, const tc_piece *piece)
{
    uint32_t earlier_kinds = 0;
    for (size_t i = 0; i < all->n_items; i++)
        earlier_kinds |= TC_KIND_BIT(all->items[i].kind);
    for (size_t i = 0; i < piece->findings.n_items; i++) {
        const tc_finding *found = &piece->findings.items[i];
        if (earlier_kinds & TC_KIND_BIT(found->kind)) {
            tc_finding *earlier =
                find_first(all, found->kind, found->kind == TC_NOTE ? found->message : NULL);
            if (earlier) {
                earlier->count += found->count;
                continue;
            }
        }
        const char *name = found->kind == TC_NOTE ? NULL : piece->program.piece_name;
        tc_finding *added = tc_findings_add(all, found->kind, "%s%s%s", name ? name : "",
                                            name ? ": " : "", found->message);
        const char *message = added->message;
        *added = *found;
        added->message = message;
        added->tensor = keep_text(all->arena, found->tensor);
        added->vertex = keep_text(all->arena, found->vertex);
        added->expected = keep_text(all->arena, found->expected);
        added->actual = keep_text(all->arena, found->actual);
    }
}

static void add_totals(const tc_piece *piece, tc_record *record, tc_case_totals *totals)
{
    const tc_cycles_origin origin = piece->outcome.cycles_origin;
    const bool is_alike = record->outcome.cycles == 0 || record->outcome.cycles_origin == origin;
    record->outcome.cycles_origin = is_alike ? origin : TC_CYCLES_MIXED;
    record->outcome.cycles += piece->outcome.cycles;
    record->outcome.has_cycles &= piece->outcome.has_cycles;
    record->outcome.fp_flags |= piece->outcome.fp_flags;
    record->outcome.chances |= piece->outcome.chances;
    record->outcome.was_stopped |= piece->outcome.was_stopped;
    if (piece->max_tile_bytes > record->max_tile_bytes)
        totals->fullest_tile = piece->program.fullest_tile;
    record->max_tile_bytes = TC_MAX(record->max_tile_bytes, piece->max_tile_bytes);
    if (!record->tile_total.is_known ||
        tc_tile_total_bytes(piece->tile_total) > tc_tile_total_bytes(record->tile_total))
        record->tile_total = piece->tile_total;
    totals->n_regions = TC_MAX(totals->n_regions, piece->program.n_regions);
    totals->has_checked_values |= piece->has_checked_values;
    totals->reference_has_failed |= piece->reference_has_failed;
}

static bool has_failed(const tc_piece *piece)
{
    return tc_findings_kinds(piece->findings.items, piece->findings.n_items) != 0;
}

static void start_case(tc_judge *judge, const tc_case *c, tc_record *record)
{
    tc_arena_reset(&judge->arena);
    tc_findings_start(&judge->findings, &judge->arena);
    tc_capture_case(c, &judge->arena, record);
}

/* Release 1.1 disagreed with the ISA manual on some floating-point results. That explains a moved
 * line only if the case, run again by that release's rules, gives exactly the line's hashes. */
static bool is_line_of_release_1_1(tc_judge *judge, const tc_case *c, const tc_case_hashes *line,
                                   tc_piece *spare)
{
    uint64_t number, end;
    tc_case_pieces(c, &number, &end);
    tc_hasher_reset(judge->results);
    tc_hasher_reset(judge->guards);
    tc_error ignored; /* the case has its verdict already */
    judge->replays = true;
    while (number < end && run_piece(judge, c, number, spare, &ignored) &&
           !spare->outcome.was_stopped)
        number++;
    judge->replays = false;
    return number == end && tc_hash_equal(line->results, tc_hasher_digest(judge->results)) &&
           tc_hash_equal(line->guards, tc_hasher_digest(judge->guards));
}

static bool run_case(tc_judge *judge, const tc_case *c, tc_golden_view golden, tc_record *record,
                     tc_error *err)
{
    uint64_t first, end;
    tc_case_pieces(c, &first, &end);
    record->n_pieces = end - first;
    record->outcome.has_cycles = true;
    tc_hasher_reset(judge->inputs);
    tc_hasher_reset(judge->results);
    tc_hasher_reset(judge->guards);
    tc_fingerprint_params(c, judge->inputs);

    tc_case_totals totals = {0};
    tc_joined *joined = NULL;
    tc_piece *shown = &judge->pieces[0], *running = shown;
    for (uint64_t number = first; number < end && !record->outcome.was_stopped; number++) {
        if (!run_piece(judge, c, number, running, err))
            return false;
        merge_findings(&judge->findings, running);
        add_totals(running, record, &totals);
        if (!running->outcome.was_stopped)
            tc_gaps_add_piece(&totals.gaps, c, running, &judge->arena);
        if (record->n_pieces > 1 && c->common[TC_COMMON_PARTS].number == 1)
            tc_capture_join(running, &judge->arena, &joined);
        if (has_failed(running) && !has_failed(shown))
            shown = running;
        running = &judge->pieces[shown == &judge->pieces[0]];
    }
    record->outcome.n_steps = shown->outcome.n_steps;
    record->outcome.steps = shown->outcome.steps;
    record->outcome.has_pages = shown->outcome.has_pages;
    record->has_hashes = !record->outcome.was_stopped;
    if (record->has_hashes)
        record->hashes =
            (tc_case_hashes){tc_hasher_digest(judge->inputs), tc_hasher_digest(judge->results),
                             tc_hasher_digest(judge->guards)};
    tc_case_hashes line = record->hashes;
    if (record->has_hashes && golden.find && c->wants_golden) {
        bool is_found;
        if (!golden.find(golden.context, c, &line, &is_found, err))
            return false;
        golden.line = is_found ? &line : NULL;
    }
    if (record->has_hashes && !judge->options.execute &&
        tc_golden_results_moved(golden, &record->hashes))
        golden.is_of_release_1_1 = is_line_of_release_1_1(judge, c, golden.line, running);
    tc_verdict_give(c, totals, golden, &judge->findings, record);
    tc_capture_reference(&shown->program, &judge->arena, record);
    tc_capture_tensors(c, shown, record->has_hashes ? joined : NULL,
                       judge->options.keeps_whole_tensors, record);
    tc_capture_assembly(record, judge->options.keeps_whole_tensors, &shown->arena);
    return !shown->arena.failed || tc_fail_memory(err);
}

/* Whether a negative test expects what buffers from elsewhere cannot show. */
static bool needs_the_model(const tc_expect *expect)
{
    const uint32_t shown = TC_KIND_BIT(TC_NOTE) | TC_KIND_BIT(TC_MISMATCH) |
                           TC_KIND_BIT(TC_GUARD_OVERWRITTEN) | TC_KIND_BIT(TC_INPUT_MODIFIED) |
                           TC_KIND_BIT(TC_OUTPUT_UNWRITTEN) | TC_KIND_BIT(TC_OUT_OF_MEMORY);
    if (expect->finding == TC_LIMIT_EXCEEDED)
        return expect->cycles.is_set;
    return !(TC_KIND_BIT(expect->finding) & shown);
}

bool tc_judge_case(tc_judge *judge, const tc_case *c, tc_golden_view golden, tc_record *record,
                   tc_error *err)
{
    start_case(judge, c, record);
    const char *skip = c->skip;
    if (!skip && judge->options.execute && needs_the_model(c->expect))
        skip = "only the model can make the finding that the test expects";
    if (skip) {
        record->status = TC_SKIP;
        record->findings = tc_findings_add(&judge->findings, TC_NOTE, "skipped: %s", skip);
        record->n_findings = 1;
    } else if (!run_case(judge, c, golden, record, err)) {
        return false;
    }
    return !judge->arena.failed || tc_fail_memory(err);
}

bool tc_judge_lost_case(tc_judge *judge, const tc_case *c, tc_kind kind, const char *message,
                        tc_record *record, tc_error *err)
{
    start_case(judge, c, record);
    record->outcome.was_stopped = true;
    tc_findings_add(&judge->findings, kind, "%s", message);
    tc_verdict_give(c, (tc_case_totals){0}, (tc_golden_view){0}, &judge->findings, record);
    return !judge->arena.failed || tc_fail_memory(err);
}
