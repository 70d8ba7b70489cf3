/* One lookup: what the tiles do around their rows at run time, and the three verdicts. */
#include "codelets/exchange/lookup.h"
#include "engine/exchange/assembler.h"
#include "engine/exchange/diagnosis.h"
#include "engine/exchange/hazards.h"
#include "engine/exchange/topology.h"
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
    if (!target.sets_mux || target.op == TC_OP_SENDPICP)
        tc_findings_add(it->program->findings, TC_NOTE,
                        "the patch index of tile %" PRIu32 " points at word %" PRIu32
                        " (%s), which has no source field",
                        call->tile, word, tc_instruction_format(&target).text);
    else if (target.mux)
        tc_findings_add(it->program->findings, TC_NOTE,
                        "the source field of tile %" PRIu32 " (word %" PRIu32 ") is 0x%" PRIx32
                        ", not 0: the first lookup XORs the sender's physical id into that",
                        call->tile, word, target.mux);
}

static bool prepare_rows(const iteration *it)
{
    tc_lookup *lookup = it->lookup;
    for (size_t i = 0; i < lookup->n_senders; i++)
        lookup->calls[i].outgoing_base =
            lookup->data->blocks[i].address + 4 * (TC_LOOKUP_FIRST_ELEMENT + it->number);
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

typedef struct {
    int64_t index; /* of the first word that differs, from the block's start */
    uint32_t expected, actual;
    uint64_t count;
    bool is_unwritten;
} difference;

/* Compares `n_words` of a block from `first` on with `wanted`, which advances by `stride` bytes. */
static void compare(const iteration *it, const tc_block *block, int64_t first, size_t n_words,
                    const void *wanted, size_t stride, difference *found)
{
    const uint32_t address = (uint32_t)(block->address + 4 * first);
    const uint8_t *bytes = tc_machine_bytes(it->machine, block->tile, address, 4 * n_words);
    const uint8_t *authors = tc_machine_authors(it->machine, block->tile, address, 4 * n_words);
    if (stride ? !memcmp(bytes, wanted, 4 * n_words) && !memchr(authors, TC_BY_NOBODY, 4 * n_words)
               : !memcmp(bytes, wanted, 4) && !memcmp(bytes, bytes + 4, 4 * n_words - 4))
        return;
    for (size_t i = 0; i < n_words; i++) {
        difference here = {first + (int64_t)i, .is_unwritten = stride && !authors[4 * i]};
        memcpy(&here.expected, (const uint8_t *)wanted + i * stride, 4);
        memcpy(&here.actual, bytes + 4 * i, 4);
        if (here.expected == here.actual && !here.is_unwritten)
            continue;
        if (!found->count)
            *found = here;
        found->count++;
    }
}

/* Returns whether there was no difference. */
static bool report(const iteration *it, tc_kind kind, const char *verdict, const tc_tensor *tensor,
                   const tc_block *block, difference found)
{
    tc_finding **first = &it->lookup->first_of[kind];
    if (!found.count)
        return true;
    if (*first) {
        (*first)->count++;
        return false;
    }
    tc_arena *arena = it->program->arena;
    const char *expected = tc_arena_printf(arena, "0x%08" PRIx32, found.expected);
    const char *actual =
        found.is_unwritten ? "not written" : tc_arena_printf(arena, "0x%08" PRIx32, found.actual);
    if (arena->failed)
        return false;
    tc_finding *finding = *first =
        tc_findings_add(it->program->findings, kind,
                        "iteration %" PRIu32 ": %s: word %" PRId64 " of %s on tile %" PRIu32
                        " should be %s, and is %s; %" PRIu64 " word%s wrong",
                        it->number, verdict, found.index, tensor->name, block->tile, expected,
                        actual, found.count, found.count == 1 ? " is" : "s are");
    finding->tile = (int32_t)block->tile;
    finding->tensor = tensor->name;
    finding->has_index = true;
    finding->index = (int64_t)block->first + found.index;
    finding->expected = expected;
    finding->actual = actual;
    return false;
}

static bool receiver_is_right(const iteration *it, size_t receiver)
{
    const tc_tensor *result = it->lookup->result;
    const tc_block *block = &result->blocks[receiver];
    const size_t n_guard_words = TC_GUARD_BYTES / 4;
    difference values = {0}, guards = {0};
    compare(it, block, 0, block->n_elems, tc_lookup_wanted(it->lookup, it->number), 4, &values);
    compare(it, block, -(int64_t)n_guard_words, n_guard_words, &result->guard_word, 0, &guards);
    compare(it, block, (int64_t)block->n_elems, n_guard_words, &result->guard_word, 0, &guards);
    const bool values_are_right =
        report(it, TC_MISMATCH, "the values are not correct", result, block, values);
    return report(it, TC_GUARD_OVERWRITTEN, "the guards are not preserved", result, block,
                  guards) &&
           values_are_right;
}

static bool source_is_preserved(const iteration *it, size_t sender)
{
    const tc_tensor *data = it->lookup->data;
    const tc_block *block = &data->blocks[sender];
    difference found = {0};
    if (it->traffic->timelines[sender].n_pointers) /* nothing else can store on its tile */
        compare(it, block, 0, block->n_elems, data->initial + 4 * block->first, 4, &found);
    return report(it, TC_INPUT_MODIFIED, "the source is not preserved", data, block, found);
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
    tc_finding **first = &it->lookup->first_of[TC_EXCHANGE_FAULT];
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
    *first = &findings->items[n_before];
}

static void judge(const iteration *it)
{
    bool is_right = true, has_cause = false;
    for (size_t i = 0; i < it->lookup->n_receivers; i++) {
        if (receiver_is_right(it, i))
            continue;
        is_right = false;
        has_cause |= diagnose(it, i);
    }
    for (size_t i = 0; i < it->lookup->n_senders; i++)
        is_right &= source_is_preserved(it, i);
    report_faults(it, !is_right && !has_cause);
    if (!is_right)
        return;
    tc_hazards_report(it->traffic, TC_HAZARD_DOUBT, TC_NOTE, "");
    tc_hazards_report(it->traffic, TC_HAZARD_NOTE, TC_NOTE, "");
}

static void summarise(const tc_lookup *lookup, tc_arena *arena)
{
    const char *summary =
        tc_arena_printf(arena, "%s: values %scorrect, source %spreserved, guards %spreserved",
                        lookup->summary->message, lookup->first_of[TC_MISMATCH] ? "not " : "",
                        lookup->first_of[TC_INPUT_MODIFIED] ? "not " : "",
                        lookup->first_of[TC_GUARD_OVERWRITTEN] ? "not " : "");
    if (summary)
        lookup->summary->message = summary;
}

uint64_t tc_lookup_iterate(tc_machine *machine, void *context)
{
    tc_lookup *lookup = context;
    tc_traffic traffic;
    const iteration it = {.machine = machine,
                          .program = tc_machine_program(machine),
                          .lookup = lookup,
                          .number = lookup->iteration,
                          .sender = lookup->iteration % lookup->n_senders,
                          .traffic = &traffic};
    if (!prepare_rows(&it))
        return 0;
    poison_results(&it);
    tc_arena scratch = {0};
    if (tc_fabric_run(machine, lookup->calls, lookup->n_senders + lookup->n_receivers, &scratch,
                      &traffic))
        judge(&it);
    it.program->arena->failed |= scratch.failed;
    tc_arena_free(&scratch);
    if (++lookup->iteration == lookup->n_iterations && !tc_machine_was_stopped(machine))
        summarise(lookup, it.program->arena);
    return traffic.cycles;
}
