/* Keeps one origin for each register and each word of memory that has unknown bits, so that a
 * finding can say where they came from. */
#include "engine/isa/core/unknown.h"

#include "engine/check/fault.h"
#include "engine/isa/core/faults.h"

#include <inttypes.h>

typedef struct {
    tc_unknown_origin origin;
    bool was_stored; /* by the following; otherwise the word was never written */
    uint8_t context, number;
    uint8_t put_back; /* a bit for each byte that a merge left unwritten */
    uint32_t place;
    uint64_t cycle;
} unknown_word;

/* Only touched pages take host memory. An entry counts only while its word has unknown bits. */
uint8_t tc_unknown_memory[TC_ADDRESS_END + sizeof(uint64_t)];
static unknown_word words[TC_TILE_WORDS + 2];

void tc_unknown_start_memory(tc_interval range)
{
    for (uint32_t word = range.start / 4; word < (range.end + 3) / 4; word++) {
        words[word].was_stored = false;
        words[word].put_back = 0;
    }
}

void tc_unknown_note_load(tc_core *core, const tc_op *op, uint32_t address, bool was_stored)
{
    const unknown_word *word = &words[address / 4];
    core->loaded_cycle = core->context.cycle;
    core->loaded_origin = was_stored && word->was_stored
                              ? word->origin
                              : (tc_unknown_origin){TC_FROM_MEMORY, address, op->place};
}

void tc_unknown_note_store(tc_core *core, const tc_op *op, size_t operand, size_t part,
                           uint32_t address, uint8_t put_back)
{
    const uint8_t number = (uint8_t)(op->from[operand] + part);
    words[address / 4] = (unknown_word){
        core->origins[number], true, (uint8_t)core->context.number, number, put_back, op->place,
        core->context.cycle};
    tc_interval *stores = &core->tile->unknown_stores;
    stores->start = stores->end ? TC_MIN(stores->start, address) : address;
    stores->end = TC_MAX(stores->end, address + 4);
}

void tc_unknown_note_narrow_store(uint32_t address, size_t size)
{
    words[address / 4].put_back &= (uint8_t) ~(((1u << size) - 1) << address % 4);
}

uint8_t tc_unknown_put_back(uint32_t address, size_t size)
{
    uint32_t bytes = 0;
    for (uint32_t at = address & ~3u, shift = 0; at < address + size; at += 4, shift += 4)
        if (tc_quick_marks(tc_unknown_memory + at, 4))
            bytes |= (uint32_t)words[at / 4].put_back << shift;
    return (uint8_t)(bytes >> address % 4 & ((1u << size) - 1));
}

/* A register with unknown bits that the instruction reads, looking first at the same part of each
 * operand. TC_REGISTER_COUNT if there is none. */
static size_t find_source(const tc_core *core, const tc_op *op, size_t part)
{
    for (size_t turn = 0; turn < 4; turn++) {
        for (size_t i = TC_OPERANDS_MAX; i-- > 0;) {
            const tc_operand *operand = &op->form->operands[i];
            const size_t n_parts = op->broadcasts[i] == TC_WHOLE ? operand->size : 1;
            if (operand->use & TC_READS &&
                tc_get_part(core, op, i, (part + turn) % n_parts).unknown)
                return op->from[i] + (part + turn) % n_parts;
        }
    }
    return TC_REGISTER_COUNT;
}

static tc_unknown_origin origin_of(const tc_core *core, size_t number)
{
    return number < TC_REGISTER_COUNT ? core->origins[number] : core->implicit_origin;
}

void tc_core_trace_unknown(tc_core *core, const tc_op *op, size_t operand, size_t part)
{
    const tc_operand *written = &op->form->operands[operand];
    const bool is_pointer = written->use & TC_READS && tc_get_part(core, op, operand, part).unknown;
    const bool was_loaded =
        core->loaded_cycle == core->context.cycle && !(op->form->flags & TC_AUX) && !is_pointer;
    const size_t source = is_pointer ? op->from[operand] + part : find_source(core, op, part);
    core->origins[op->to[operand] + part] =
        was_loaded ? core->loaded_origin : origin_of(core, source);
}

static bool is_in_field(const tc_vertex *vertex, uint32_t address)
{
    for (size_t i = 0; i < vertex->n_fields; i++) {
        size_t n_spans;
        const tc_span *spans = tc_field_spans(&vertex->fields[i], &n_spans);
        for (size_t j = 0; j < n_spans; j++)
            if (address - tc_span_address(spans[j]) < tc_span_bytes(spans[j]))
                return true;
    }
    return false;
}

/* Bit-fields may share a byte. */
static tc_phrase name_gaps(const tc_vertex *vertex, uint32_t offset)
{
    tc_phrase names = {""};
    for (const tc_state_gap *gap = vertex->gaps; gap && gap < vertex->gaps + vertex->n_gaps; gap++)
        if (offset - gap->offset < gap->size_bytes)
            tc_phrase_add(&names, "%s'%s'", names.text[0] ? " and " : " (it holds ", gap->name);
    tc_phrase_add(&names, "%s", names.text[0] ? ")" : "");
    return names;
}

static tc_phrase name_memory(const tc_core *core, uint32_t address)
{
    const tc_tile_run *tile = core->tile;
    tc_phrase name = {""};
    if (address >= tile->stacks->whole.start && address < tile->stacks->whole.end)
        tc_phrase_add(&name, "%s at 0x%" PRIx32 " that nothing had written",
                      tile->linked->is_compiled ? "a local variable or other stack memory"
                                                : "stack or scratch memory",
                      address);
    else if (address >= tile->state.start && address < tile->state.end)
        tc_phrase_add(&name, "%s, which no field sets%s",
                      tc_fault_name_element(&core->context, address).text,
                      name_gaps(tile->turn->vertex, address - tile->state.start).text);
    else
        tc_phrase_add(&name, "%s, which %s", tc_fault_name_element(&core->context, address).text,
                      is_in_field(tile->turn->vertex, address) ? "nothing had written"
                                                               : "lies outside the tensor");
    return name;
}

/* "$m3, which nothing has written", or "$a0, which depends on ...". */
static void describe(const tc_core *core, uint32_t place, size_t number, tc_unknown_origin origin,
                     char *text, size_t size)
{
    const tc_linked_instruction *code = core->tile->linked->instructions;
    tc_phrase subject = {""};
    if (code[place].action)
        tc_phrase_add(&subject, "a value whose bits come from ");
    else if (number < TC_REGISTER_COUNT &&
             (origin.kind != TC_FROM_REGISTER || origin.where != number))
        tc_phrase_add(&subject, "%s, whose bits come from ", tc_register_names[number]);
    if (origin.kind == TC_FROM_VARIABLE) {
        snprintf(text, size, "%s%s, which was never set", subject.text,
                 code[origin.place].action->text);
    } else if (origin.kind == TC_FROM_MEMORY) {
        const tc_loc at = code[origin.place].place.at;
        snprintf(text, size, "%sa load at %s:%u of %s", subject.text, at.file, at.line,
                 name_memory(core, origin.where).text);
    } else if (origin.kind == TC_FROM_FP_FLAGS) {
        snprintf(text, size, "%s$FP_STS, after floating-point arithmetic on unwritten data",
                 subject.text);
    } else if (origin.kind == TC_FROM_WEIGHT) {
        snprintf(text, size, "%sthe weight %s, which the vertex's supervisor had not loaded",
                 subject.text, tc_weight_name(origin.where).text);
    } else if (origin.kind == TC_FROM_AUX_STATE) {
        snprintf(text, size,
                 "%san accumulator or $TAS that was never set, or was given unwritten data "
                 "or weights",
                 subject.text);
    } else {
        snprintf(text, size, "%s%s, which %s", subject.text, tc_register_names[origin.where],
                 tc_register_is_writable(origin.where) ? "nothing has written"
                                                       : "has no defined value");
    }
}

static void report(tc_core *core, const tc_op *op, const char *verb, size_t number)
{
    if (tc_core_repeats(core, op, TC_UNINITIALISED_READ, TC_NO_ADDRESS))
        return;
    char source[1000];
    describe(core, op->place, number, origin_of(core, number), source, sizeof source);
    tc_core_report(core, op, TC_UNINITIALISED_READ, TC_NO_ADDRESS, "%s %s", verb, source);
}

void tc_unknown_report(tc_core *core, const tc_op *op, const char *verb)
{
    report(core, op, verb, find_source(core, op, 0));
}

/* A store's first operand is its data, and a stride comes after the address that it moves. */
void tc_unknown_report_address(tc_core *core, const tc_op *op, const char *verb)
{
    for (size_t i = 1; i < TC_OPERANDS_MAX; i++) {
        const tc_operand *operand = &op->form->operands[i];
        for (size_t part = 0; operand->kind == TC_OPERAND_M && part < operand->size; part++) {
            if (tc_get_part(core, op, i, part).unknown) {
                report(core, op, verb, op->from[i] + part);
                return;
            }
        }
    }
    tc_unknown_report(core, op, verb);
}

void tc_unknown_compute(tc_core *core, const tc_op *op)
{
    core->unknown_fp_flags = TC_FP_TRAPS;
    if (core->csrs[TC_CSR_FP_CTL].bits & TC_FP_TRAPS)
        tc_unknown_report(core, op, "could trap, since it computes with");
}

void tc_unknown_settle(tc_core *core, const tc_op *op, size_t operand, const char *verb)
{
    tc_word *word = &core->registers[op->from[operand]];
    report(core, op, verb, op->from[operand]);
    *word = (tc_word){word->bits & ~word->unknown, 0};
}

static void report_output(const tc_tile_run *tile, uint32_t address)
{
    const unknown_word *word = &words[address / 4];
    const tc_core *core = &tile->cores[word->context];
    tc_context then = core->context;
    then.cycle = word->cycle;
    const tc_site site = tile->first_site + word->place;
    if (tc_fault_repeat(&then, TC_UNINITIALISED_READ, site, address))
        return;
    char source[1000], what[1400];
    describe(core, word->place, word->number, word->origin, source, sizeof source);
    snprintf(what, sizeof what, "stores to %s from %s", tc_fault_name_element(&then, address).text,
             source);
    tc_fault_report(&then, TC_UNINITIALISED_READ, site, address, what);
}

static void check_span(const tc_tile_run *tile, tc_span span)
{
    const uint32_t start = tc_span_address(span);
    const uint32_t end = TC_MIN(start + tc_span_bytes(span), tile->unknown_stores.end);
    for (uint32_t at = TC_MAX(start, tile->unknown_stores.start); at < end; at++) {
        if (tc_unknown_memory[at] && !tc_unknown_put_back(at, 1)) {
            report_output(tile, at);
            at |= 3;
        }
    }
}

void tc_unknown_finish(tc_tile_run *tile)
{
    const tc_vertex *vertex = tile->turn->vertex;
    const tc_interval stores = tile->unknown_stores;
    for (size_t i = 0; stores.end && !tile->was_stopped && i < vertex->n_fields; i++) {
        size_t n_spans;
        const tc_span *spans = tc_field_spans(&vertex->fields[i], &n_spans);
        const tc_role role = vertex->fields[i].role;
        /* A later step would take the unknown bits in a scratch tensor for data. */
        const bool matters = tc_role_has_result(role) ||
                             (role == TC_ROLE_SCRATCH && tile->turn->program->n_steps > 1);
        for (size_t j = 0; matters && j < n_spans; j++)
            check_span(tile, spans[j]);
    }
    memset(tc_unknown_memory + stores.start, 0, stores.end - stores.start);
    const uint32_t own_start = tile->stacks->whole.start;
    memset(tc_unknown_memory + own_start, 0, tile->state.end - own_start);
}
