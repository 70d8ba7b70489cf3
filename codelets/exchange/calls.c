/* Takes the rows that the vertices jumped to out of tile memory, and says what is wrong with a
 * call. The harness's own calls serve only to word that: the fabric never sees them. */
#include "codelets/exchange/lookup.h"
#include "engine/exchange/plan_file.h"
#include "engine/exchange/topology.h"

#include <inttypes.h>

/* For a row that a vertex has made elsewhere than in its plan. */
enum { OWN_ROW_WORDS_MAX = 256 };

void tc_lookup_report_call(tc_lookup *lookup, const tc_program *program, size_t call,
                           const char *cause)
{
    tc_finding **first = &lookup->checkpoints.first_of[TC_EXCHANGE_FAULT];
    const tc_source at = lookup->row_calls[call].source;
    tc_phrase where = {""};
    if (at.file)
        tc_phrase_add(&where, " at %s:%" PRIu32, at.file, at.line);
    tc_finding *finding = tc_findings_add(
        program->findings, TC_EXCHANGE_FAULT,
        "iteration %" PRIu32 ": the %s's vertex on tile %" PRIu32 "%s %s", lookup->iteration,
        tc_party_names[call < lookup->n_senders ? TC_SENDER : TC_RECEIVER], lookup->tiles[call],
        where.text, cause);
    finding->tile = (int32_t)lookup->tiles[call];
    finding->worker = TC_SUPERVISOR;
    finding->source = at;
    *first = *first ? *first : finding;
}

static bool is_in_plan(uint32_t address)
{
    return address % 4 == 0 && address - TC_LOOKUP_ROW_ADDRESS < sizeof(tc_plan_row);
}

/* It has no words if the vertex jumped to where none can be fetched. */
static tc_call read_call(tc_machine *machine, uint32_t tile, const tc_row_call *jump,
                         tc_arena *arena)
{
    const tc_device *device = tc_machine_program(machine)->device;
    tc_call call = {.tile = tile,
                    .address = jump->address,
                    .incoming_base = jump->incoming_base,
                    .outgoing_base = jump->outgoing_base};
    if (is_in_plan(jump->address)) {
        call.address = TC_LOOKUP_ROW_ADDRESS;
        call.entry = (jump->address - call.address) / 4;
        call.n_words = TC_ROW_WORDS;
    } else if (call.address % 4 == 0 && call.address >= device->first_address &&
               call.address < device->end_address) {
        call.n_words = TC_MIN(OWN_ROW_WORDS_MAX, (device->end_address - call.address) / 4);
    }
    const size_t size_bytes = sizeof(uint32_t) * call.n_words;
    const uint8_t *bytes = tc_machine_bytes(machine, tile, call.address, size_bytes);
    call.words = bytes && size_bytes ? tc_arena_copy(arena, bytes, size_bytes) : NULL;
    return call;
}

static bool opens_row(const tc_call *call)
{
    const tc_exchange_op op = tc_instruction_decode(call->words[call->entry], 0).op;
    return op == TC_OP_SYNC || op == TC_OP_SANS;
}

/* A row that is entered at the right word and still cannot run is for the fabric to report. */
static tc_phrase blame_target(const tc_call *made, const tc_call *wanted)
{
    const uint32_t target = made->address + 4 * made->entry;
    const uint32_t start = wanted->address + 4 * wanted->entry;
    tc_phrase cause = {""};
    if (target == start || (made->words && opens_row(made)))
        return cause;
    if (!made->words)
        tc_phrase_add(&cause, "jumps to 0x%" PRIx32 ", which is no word of the tile's memory",
                      target);
    else if (!is_in_plan(target))
        tc_phrase_add(&cause,
                      "jumps to 0x%" PRIx32 ", which holds 0x%08" PRIx32
                      " and not the `sync 3` that opens a row",
                      target, made->words[0]);
    else if (target < start)
        tc_phrase_add(&cause, "jumps to word 0 of its plan, which is the patch index and not an "
                              "instruction");
    else
        tc_phrase_add(&cause,
                      "jumps to word %" PRIu32
                      " of its plan, and so misses the `sync 3` at which the other tiles wait",
                      made->entry);
    tc_phrase_add(&cause, "; its row starts at word %" PRIu32 " of the plan, at 0x%" PRIx32,
                  wanted->entry, start);
    return cause;
}

const tc_call *tc_lookup_take_calls(tc_lookup *lookup, tc_machine *machine)
{
    const tc_program *program = tc_machine_program(machine);
    const size_t n_calls = lookup->n_senders + lookup->n_receivers;
    tc_call *calls = TC_NEW(&lookup->scratch, tc_call, n_calls);
    for (size_t i = 0; calls && i < n_calls; i++) {
        if (!lookup->row_calls[i].is_waiting) {
            lookup->row_calls[i].source = (tc_source){0};
            tc_lookup_report_call(lookup, program, i,
                                  "ends without jumping to a row, so it never reaches the `sync 3` "
                                  "at which the other tiles wait: deadlock");
            return NULL;
        }
        calls[i] = read_call(machine, lookup->tiles[i], &lookup->row_calls[i], &lookup->scratch);
        if (lookup->scratch.failed)
            return NULL;
        const tc_phrase cause = blame_target(&calls[i], &lookup->calls[i]);
        if (cause.text[0]) {
            tc_lookup_report_call(lookup, program, i, cause.text);
            return NULL;
        }
    }
    return calls;
}

bool tc_lookup_check_returns(tc_lookup *lookup, const tc_program *program)
{
    for (size_t i = 0; i < lookup->n_senders + lookup->n_receivers; i++) {
        const tc_row_call *jump = &lookup->row_calls[i];
        if (!jump->is_waiting)
            continue;
        tc_phrase cause = {""};
        tc_phrase_add(&cause, "jumps to 0x%" PRIx32 " after its row has returned; %s",
                      jump->address,
                      is_in_plan(jump->address)
                          ? "a lookup has one barrier, so a second call of a row would deadlock"
                          : "that is neither in its code nor the address that it was to return to");
        tc_lookup_report_call(lookup, program, i, cause.text);
        return false;
    }
    return true;
}

static tc_phrase blame_mux(const tc_lookup *lookup, uint32_t word, uint32_t mux)
{
    const uint32_t selected = lookup->tiles[tc_lookup_sender(lookup, lookup->iteration)];
    const uint32_t physical = tc_topology_physical(selected);
    const uint32_t earlier =
        lookup->iteration
            ? tc_topology_physical(lookup->tiles[tc_lookup_sender(lookup, lookup->iteration - 1)])
            : 0;
    tc_phrase cause = {""};
    tc_phrase_add(&cause,
                  "calls its row with the mux field of word %" PRIu32
                  " set to %s, but the tile selector names %s",
                  word, tc_phrase_mux(mux).text, tc_phrase_mux(physical).text);
    if (mux == selected)
        tc_phrase_add(&cause, "; the field takes a physical id, not a logical one");
    else if (earlier && mux == (earlier ^ physical))
        tc_phrase_add(&cause, "; the field still held the id of the lookup before, so clear it "
                              "after the call");
    else
        tc_phrase_add(&cause, "; the field must be physicalIds[%" PRIu32 "]", selected);
    return cause;
}

static tc_phrase blame_words(const tc_lookup *lookup, const tc_call *made, const tc_call *wanted)
{
    const uint32_t patched = wanted->entry ? 1 + wanted->words[0] : TC_ROW_WORDS;
    tc_phrase cause = {""};
    for (uint32_t i = 0; i < TC_ROW_WORDS && !cause.text[0]; i++) {
        const uint32_t ignored = i == patched ? TC_MUX_MASK : 0;
        if ((made->words[i] ^ wanted->words[i]) & ~ignored)
            tc_phrase_add(&cause,
                          "calls its row with word %" PRIu32 " changed from 0x%08" PRIx32
                          " to 0x%08" PRIx32,
                          i, wanted->words[i] & ~ignored, made->words[i]);
    }
    if (patched == TC_ROW_WORDS)
        return cause;
    if (cause.text[0])
        tc_phrase_add(&cause, "; only the mux field of word %" PRIu32 " is to be patched", patched);
    else if (made->words[patched] != wanted->words[patched])
        return blame_mux(lookup, patched, made->words[patched] & TC_MUX_MASK);
    return cause;
}

static tc_phrase blame_base(const tc_lookup *lookup, size_t call, const tc_call *made)
{
    const tc_call *wanted = &lookup->calls[call];
    const bool sends = call < lookup->n_senders;
    const uint32_t base = sends ? made->outgoing_base : made->incoming_base;
    const uint32_t other = sends ? made->incoming_base : made->outgoing_base;
    const uint32_t right = sends ? wanted->outgoing_base : wanted->incoming_base;
    tc_phrase cause = {""};
    if (base == right)
        return cause;
    tc_phrase_add(&cause, "calls its row with $%s at 0x%" PRIx32 ", but it must be 0x%" PRIx32,
                  sends ? "OUTGOING_BASE" : "INCOMING_BASE", base, right);
    if (sends)
        tc_phrase_add(&cause, ", the address of the selected element, data[%" PRIu32 "]",
                      tc_lookup_element(lookup->iteration));
    else
        tc_phrase_add(&cause, ", %s",
                      wanted->entry ? "the address of result"
                                    : "which moves the row's fixed address to result");
    if (other == right)
        tc_phrase_add(&cause, "; it has put that address into $%s instead",
                      sends ? "INCOMING_BASE" : "OUTGOING_BASE");
    return cause;
}

tc_phrase tc_lookup_blame_call(const tc_lookup *lookup, size_t call)
{
    const tc_call *made = &lookup->traffic.calls[call], *wanted = &lookup->calls[call];
    if (!lookup->row_calls || made->address != wanted->address)
        return (tc_phrase){""};
    const tc_phrase cause = blame_words(lookup, made, wanted);
    return cause.text[0] ? cause : blame_base(lookup, call, made);
}
