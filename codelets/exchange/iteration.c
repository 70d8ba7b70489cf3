/* One lookup: what the tiles do around their rows at run time, and why a wrong one went wrong. */
#include "codelets/exchange/lookup.h"
#include "engine/exchange/assembler.h"
#include "engine/exchange/diagnosis.h"
#include "engine/exchange/fabric.h"
#include "engine/exchange/topology.h"
#include "engine/exchange/unheard.h"
#include "engine/ipu/guard.h"

#include <inttypes.h>

typedef struct {
    tc_machine *machine;
    const tc_program *program;
    tc_lookup *lookup;
    uint32_t number;
    size_t sender; /* the one that the selector picks */
    tc_traffic *traffic;
} iteration;

/* So that no iteration passes on what an earlier one stored. */
static void poison_results(const iteration *it)
{
    const tc_tensor *result = it->lookup->result;
    uint8_t poison[sizeof(uint32_t) * TC_COUNT_MAX];
    const size_t size_bytes = sizeof(uint32_t) * it->lookup->count;
    tc_poison_fill(poison, size_bytes);
    for (size_t i = 0; i < result->n_blocks; i++)
        tc_machine_store(it->machine, result->blocks[i].tile, result->blocks[i].address, poison,
                         size_bytes, TC_BY_NOBODY);
}

static bool check_patch_index(const iteration *it, const tc_call *call)
{
    const uint32_t index = call->words[0];
    if (index <= TC_PATCH_INDEX_MAX)
        return true;
    tc_findings_add(it->program->findings, TC_BAD_PLAN,
                    "the row of tile %" PRIu32 " cannot run: word 0 (0x%08" PRIx32
                    ") must be the patch index, 0 to %d%s",
                    call->tile, index, TC_PATCH_INDEX_MAX,
                    tc_instruction_decode(index, 0).op == TC_OP_SYNC
                        ? "; a multicast's rows have none, and run under 'receivers'"
                        : "")
        ->tile = (int32_t)call->tile;
    tc_machine_stop(it->machine);
    return false;
}

static void note_odd_patch(const iteration *it, const tc_call *call)
{
    const uint32_t word = 1 + call->words[0];
    const tc_instruction target = tc_instruction_decode(call->words[word], 0);
    const tc_kind kind = tc_findings_hazard(it->program->findings, TC_EXCHANGE_FAULT);
    if (!target.sets_mux || target.op == TC_OP_SENDPICP)
        tc_findings_add(it->program->findings, kind,
                        "the patch index of tile %" PRIu32 " points at word %" PRIu32
                        " (%s), which has no source field",
                        call->tile, word, tc_instruction_format(&target).text);
    else if (target.mux)
        tc_findings_add(it->program->findings, kind,
                        "the source field of tile %" PRIu32 " (word %" PRIu32 ") is 0x%" PRIx32
                        ", not 0: the first lookup XORs the sender's physical id into that",
                        call->tile, word, target.mux);
}

static bool prepare_rows(const iteration *it)
{
    tc_lookup *lookup = it->lookup;
    for (size_t i = 0; i < lookup->n_senders; i++)
        lookup->calls[i].outgoing_base =
            lookup->data->blocks[i].address + 4 * tc_lookup_element(it->number);
    for (size_t i = lookup->n_senders; i < lookup->n_senders + lookup->n_receivers; i++) {
        uint32_t *words = lookup->rows[i].words;
        if (!lookup->calls[i].entry)
            continue;
        if (!check_patch_index(it, &lookup->calls[i]))
            return false;
        if (it->number == 0)
            note_odd_patch(it, &lookup->calls[i]);
        else
            words[1 + words[0]] &= ~(uint32_t)TC_MUX_MASK; /* as the last lookup left it */
        words[1 + words[0]] ^= tc_topology_physical(lookup->tiles[it->sender]);
    }
    return true;
}

static tc_checkpoint checkpoint_of(const iteration *it)
{
    return (tc_checkpoint){&it->lookup->checkpoints, it->machine, it->number};
}

static bool receiver_is_right(const iteration *it, size_t receiver)
{
    const tc_checkpoint at = checkpoint_of(it);
    const tc_tensor *result = it->lookup->result;
    const bool values_are_right =
        tc_checkpoint_result(&at, result, receiver, tc_lookup_wanted(it->lookup, it->number));
    return tc_checkpoint_guards(&at, result, receiver) && values_are_right;
}

static bool source_is_preserved(const iteration *it, size_t sender)
{
    const tc_checkpoint at = checkpoint_of(it);
    /* Without an incoming pointer, nothing can store on its tile. */
    return !it->traffic->timelines[sender].n_pointers ||
           tc_checkpoint_source(&at, it->lookup->data, sender);
}

static bool diagnose(const iteration *it, size_t receiver)
{
    const tc_lookup *lookup = it->lookup;
    const size_t call = lookup->n_senders + receiver;
    const tc_intent intent = {.sender = it->sender,
                              .receiver = call,
                              .from = lookup->calls[it->sender].outgoing_base,
                              .to = lookup->result->blocks[receiver].address,
                              .count = lookup->count,
                              .mux_cycle = lookup->calls[call].entry ? TC_LOOKUP_MUX_CYCLE : 0};
    return tc_diagnose(it->traffic, &intent);
}

static void report_faults(const iteration *it, bool includes_doubts)
{
    tc_findings *findings = it->program->findings;
    tc_finding **first = &it->lookup->checkpoints.first_of[TC_EXCHANGE_FAULT];
    const size_t *n_hazards = it->traffic->n_hazards, n_before = findings->n_items;
    if (!n_hazards[TC_HAZARD_FAULT] && !(includes_doubts && n_hazards[TC_HAZARD_DOUBT]))
        return;
    if (*first) {
        (*first)->count++;
        return;
    }
    char prefix[32];
    snprintf(prefix, sizeof prefix, "iteration %" PRIu32 ": ", it->number);
    tc_hazards_report(it->traffic, TC_HAZARD_FAULT, TC_EXCHANGE_FAULT, prefix);
    if (includes_doubts)
        tc_hazards_report(it->traffic, TC_HAZARD_DOUBT, TC_EXCHANGE_FAULT, prefix);
    if (findings->n_items > n_before) /* the kind may have been full */
        *first = &findings->items[n_before];
}

/* A plan is not to blame for what a vertex has done to it, or to its base. */
static bool blame_vertex(const iteration *it, size_t call)
{
    const tc_phrase cause = tc_lookup_blame_call(it->lookup, call);
    tc_finding *first = it->lookup->checkpoints.first_of[TC_EXCHANGE_FAULT];
    if (!cause.text[0])
        return false;
    if (first)
        first->count++;
    else
        tc_lookup_report_call(it->lookup, it->program, call, cause.text);
    return true;
}

static void explain(const iteration *it)
{
    bool is_right = true, has_cause = false, is_vertex_wrong = false;
    for (size_t i = 0; i < it->lookup->n_receivers; i++) {
        if (receiver_is_right(it, i))
            continue;
        is_right = false;
        is_vertex_wrong = is_vertex_wrong || blame_vertex(it, it->sender) ||
                          blame_vertex(it, it->lookup->n_senders + i);
        has_cause |= diagnose(it, i);
    }
    for (size_t i = 0; i < it->lookup->n_senders; i++)
        is_right &= source_is_preserved(it, i);
    if (!is_vertex_wrong)
        report_faults(it, !is_right && !has_cause);
    if (!is_right)
        return;
    tc_unheard_find(it->traffic, it->lookup->n_senders, it->sender);
    tc_hazards_note(it->traffic, TC_HAZARD_DOUBT);
}

static void summarise(const tc_lookup *lookup, tc_arena *arena)
{
    const char *summary = tc_arena_printf(
        arena, "nonce 0x%08" PRIx32 ": values %scorrect, source %spreserved, guards %spreserved",
        lookup->nonce, lookup->checkpoints.first_of[TC_MISMATCH] ? "not " : "",
        lookup->checkpoints.first_of[TC_INPUT_MODIFIED] ? "not " : "",
        lookup->checkpoints.first_of[TC_GUARD_OVERWRITTEN] ? "not " : "");
    if (summary)
        lookup->summary->message = summary;
}

static iteration iteration_of(tc_machine *machine, tc_lookup *lookup)
{
    return (iteration){.machine = machine,
                       .program = tc_machine_program(machine),
                       .lookup = lookup,
                       .number = lookup->iteration,
                       .sender = tc_lookup_sender(lookup, lookup->iteration),
                       .traffic = &lookup->traffic};
}

/* The judge runs a program again if its vertices raced. */
static void rewind_lookup(tc_lookup *lookup)
{
    lookup->iteration = 0;
    lookup->checkpoints = (tc_checkpoints){0};
    memcpy(lookup->rows, lookup->plan->initial, tc_tensor_bytes(lookup->plan));
}

static void free_traffic(const iteration *it)
{
    it->program->arena->failed |= it->lookup->scratch.failed;
    tc_arena_free(&it->lookup->scratch);
}

uint64_t tc_lookup_start(tc_machine *machine, void *context)
{
    tc_lookup *lookup = context;
    if (lookup->iteration == lookup->n_iterations)
        rewind_lookup(lookup);
    const iteration it = iteration_of(machine, lookup);
    tc_lookup_label_from_here(lookup, it.program->findings);
    if (it.number == 0)
        tc_absentees_report(&lookup->absentees, it.program->findings);
    if (prepare_rows(&it))
        poison_results(&it);
    return 0;
}

uint64_t tc_lookup_execute(tc_machine *machine, void *context)
{
    tc_lookup *lookup = context;
    const iteration it = iteration_of(machine, lookup);
    const size_t n_calls = lookup->n_senders + lookup->n_receivers;
    const tc_call *calls =
        lookup->row_calls ? tc_lookup_take_calls(lookup, machine) : lookup->calls;
    if (calls && tc_fabric_run(machine, calls, n_calls, &lookup->scratch, it.traffic) &&
        !it.program->arena->failed)
        return it.traffic->cycles;
    for (size_t i = 0; calls && i < n_calls; i++)
        if (blame_vertex(&it, i))
            break;
    tc_machine_stop(machine);
    free_traffic(&it);
    return calls ? it.traffic->cycles : 0;
}

uint64_t tc_lookup_finish(tc_machine *machine, void *context)
{
    tc_lookup *lookup = context;
    const iteration it = iteration_of(machine, lookup);
    /* This comes first, as words that landed on a stack may be why a return went wrong. */
    explain(&it);
    if (lookup->row_calls && !tc_machine_was_stopped(machine) &&
        !tc_lookup_check_returns(lookup, it.program))
        tc_machine_stop(machine);
    free_traffic(&it);
    if (++lookup->iteration == lookup->n_iterations && !tc_machine_was_stopped(machine))
        summarise(lookup, it.program->arena);
    return 0;
}

uint64_t tc_lookup_iterate(tc_machine *machine, void *context)
{
    tc_lookup_start(machine, context);
    if (tc_machine_was_stopped(machine))
        return 0;
    const uint64_t cycles = tc_lookup_execute(machine, context);
    if (!tc_machine_was_stopped(machine))
        tc_lookup_finish(machine, context);
    return cycles;
}
