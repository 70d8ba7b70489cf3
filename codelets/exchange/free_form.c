/* Hand-written rows of any length, over buffers at fixed addresses. */
#include "codelets/exchange/opt_out.h"
#include "engine/exchange/fabric.h"
#include "engine/exchange/unheard.h"
#include "engine/judge/checkpoint.h"

#include <inttypes.h>
#include <stdlib.h>

enum { ROW_TILE, ROW_WORDS, ROW_ADDRESS, ROW_INCOMING_BASE, ROW_OUTGOING_BASE };
enum { BUFFER_NAME, BUFFER_TILE, BUFFER_ADDRESS, BUFFER_WORDS };
enum { ROW_CLEARANCE_BYTES = 128 }; /* for the fetch ahead, and for aligning the row */

#define TILE_KEY                                                                                   \
    {                                                                                              \
        .name = "tile", .kind = TC_PARAM_INT, .flags = TC_PARAM_REQUIRED, .max = TC_TILES_MAX - 1, \
        .help = "the logical tile"                                                                 \
    }

const tc_param tc_row_keys[TC_ROW_KEY_COUNT] = {
    [ROW_TILE] = TILE_KEY,
    [ROW_WORDS] = {.name = "words",
                   .kind = TC_PARAM_INTS,
                   .flags = TC_PARAM_REQUIRED | TC_PARAM_ROW,
                   .help = "the instructions up to the return, as text or as numbers"},
    [ROW_ADDRESS] = {.name = "address",
                     .kind = TC_PARAM_INT,
                     .help = "of the first word; default: a memory element without buffers"},
    [ROW_INCOMING_BASE] = {.name = "incoming-base",
                           .kind = TC_PARAM_INT,
                           .fallback = "0",
                           .help = "the byte address that pointers count from"},
    [ROW_OUTGOING_BASE] = {.name = "outgoing-base",
                           .kind = TC_PARAM_INT,
                           .fallback = "0",
                           .help = "the byte address that send addresses count from"},
};

const tc_param tc_buffer_keys[TC_BUFFER_KEY_COUNT] = {
    [BUFFER_NAME] = {.name = "name",
                     .kind = TC_PARAM_TEXT,
                     .flags = TC_PARAM_REQUIRED,
                     .help = "its name under `inputs` and `expect`"},
    [BUFFER_TILE] = TILE_KEY,
    [BUFFER_ADDRESS] = {.name = "address",
                        .kind = TC_PARAM_INT,
                        .flags = TC_PARAM_REQUIRED,
                        .help = "the byte address of its first word"},
    [BUFFER_WORDS] = {.name = "words",
                      .kind = TC_PARAM_INTS,
                      .help = "how many words, or a list of the words; default: as its data"},
};

typedef struct {
    tc_tensor *tensor;
    tc_loc at;
    uint32_t tile;
    int64_t start, end;
} buffer;

typedef struct {
    const tc_case *c;
    size_t n_calls, n_buffers;
    tc_call *calls;
    buffer *buffers; /* by tile, then by address */
    tc_absentees absentees;
} free_form;

static const uint32_t *as_words(const tc_value *list, tc_arena *arena)
{
    uint32_t *words = TC_NEW(arena, uint32_t, list->n_list);
    for (size_t i = 0; words && i < list->n_list; i++)
        words[i] = (uint32_t)list->list[i];
    return words;
}

static bool check_list(const tc_value *value, const char *key, const char *example, tc_error *err)
{
    return !value->is_set || (value->node->kind == TC_NODE_LIST && value->node->n_items) ||
           tc_fail(err, value->at, "'%s' must be a list of one or more, such as [%s]", key,
                   example);
}

static bool size_buffer(const tc_case *c, const tc_value *words, tc_tensor *tensor, tc_arena *arena,
                        tc_error *err)
{
    const tc_data *input = tc_case_input(c, tensor->name);
    const tc_data *data = input ? input : tc_case_expected(c, tensor->name);
    const bool lists_words = words->is_set && words->node->kind == TC_NODE_LIST;
    if (lists_words && input)
        return tc_fail(err, input->at,
                       "'%s' has values under 'inputs' and under 'words'; give them once",
                       tensor->name);
    if (!words->is_set && !data)
        return tc_fail(err, words->at, "the buffer '%s' needs 'words', its length", tensor->name);
    tensor->shape[0] = lists_words     ? words->n_list
                       : words->is_set ? (uint64_t)words->number
                                       : data->n_elems;
    tensor->initial = lists_words ? (const uint8_t *)as_words(words, arena) : NULL;
    return true;
}

static bool read_buffer(const tc_case *c, const tc_node *node, tc_program *program, buffer *b,
                        tc_error *err)
{
    tc_value v[TC_BUFFER_KEY_COUNT];
    if (!tc_params_parse_map(tc_buffer_keys, TC_COUNT(v), node, "a buffer", program->arena, v,
                             err) ||
        !tc_exchange_check_tile(c, v[BUFFER_TILE].number, v[BUFFER_TILE].at, err))
        return false;
    tc_tensor tensor = {.name = v[BUFFER_NAME].text,
                        .type = TC_UINT,
                        .role = TC_ROLE_INOUT,
                        .rank = 1,
                        .fill = tc_case_fill(c)};
    if (tc_program_find_tensor(program, tensor.name))
        return tc_fail(err, v[BUFFER_NAME].at, "two buffers are named '%s'; rename one",
                       tensor.name);
    if (!size_buffer(c, &v[BUFFER_WORDS], &tensor, program->arena, err))
        return false;
    const tc_device *device = program->device;
    const int64_t start = v[BUFFER_ADDRESS].number;
    *b = (buffer){tc_program_add_tensor(program, &tensor), v[BUFFER_ADDRESS].at,
                  (uint32_t)v[BUFFER_TILE].number, start, start + 4 * (int64_t)tensor.shape[0]};
    if (start % 4 || start < device->first_address || b->end > device->end_address)
        return tc_fail(err, b->at,
                       "the buffer '%s' has %" PRIu64 " word%s at 0x%" PRIx64
                       "; it must start at a multiple of 4 and lie within 0x%" PRIx32
                       "..0x%" PRIx32,
                       tensor.name, tensor.shape[0], tc_plural(tensor.shape[0]), (uint64_t)start,
                       device->first_address, device->end_address - 1);
    return b->tensor || tc_fail_memory(err);
}

static int by_place(const void *left, const void *right)
{
    const buffer *a = left, *b = right;
    if (a->tile != b->tile)
        return a->tile < b->tile ? -1 : 1;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return (a->end > b->end) - (a->end < b->end);
}

/* Guards shrink to fit between neighbours, and the one after a buffer goes first. */
static bool place_buffers(const free_form *f, tc_program *program, tc_error *err)
{
    qsort(f->buffers, f->n_buffers, sizeof *f->buffers, by_place);
    int64_t free_from = 0;
    for (size_t i = 0; i < f->n_buffers; i++) {
        const buffer *b = &f->buffers[i];
        const buffer *next = i + 1 < f->n_buffers && b[1].tile == b->tile ? b + 1 : NULL;
        if (next && next->start < b->end)
            return tc_fail(err, next->at,
                           "the buffer '%s' overlaps '%s', which ends at 0x%" PRIx64 "; move one",
                           next->tensor->name, b->tensor->name, (uint64_t)b->end);
        tc_block block = tc_block_weakest(b->tile, b->tensor->n_elems, sizeof(uint32_t));
        block.address = (uint32_t)b->start;
        block.guard_before = (uint32_t)TC_MIN(block.guard_before, b->start - free_from);
        if (next)
            block.guard_after = (uint32_t)TC_MIN(block.guard_after, next->start - b->end);
        free_from = next ? b->end + block.guard_after : 0;
        tc_program_add_block(program, b->tensor, block);
    }
    return true;
}

/* The first buffer of the tile that ends after `address`; NULL if there is none. */
static const buffer *buffer_from(const free_form *f, uint32_t tile, int64_t address)
{
    size_t low = 0;
    for (size_t high = f->n_buffers; low < high;) {
        const size_t middle = (low + high) / 2;
        const buffer *b = &f->buffers[middle];
        if (b->tile < tile || (b->tile == tile && b->end <= address))
            low = middle + 1;
        else
            high = middle;
    }
    return low < f->n_buffers && f->buffers[low].tile == tile ? &f->buffers[low] : NULL;
}

/* Away from the buffers if that is possible, and so that the first sendpicp is aligned. */
static uint32_t choose_address(const free_form *f, const tc_call *call, const tc_device *device)
{
    const uint32_t skew = tc_row_skew_bytes(call->words, call->n_words);
    const uint64_t size_bytes = UINT64_C(4) * call->n_words + ROW_CLEARANCE_BYTES;
    for (uint32_t start = device->first_address; start + size_bytes <= device->interleaved_address;
         start = tc_device_span_end(device, start)) {
        const buffer *b = buffer_from(f, call->tile, start);
        if (!b || b->start >= tc_device_span_end(device, start + (uint32_t)size_bytes - 1))
            return start + skew;
    }
    return device->first_address + skew;
}

static bool read_row(const free_form *f, const tc_node *node, tc_program *program, bool *has_row,
                     tc_call *call, tc_error *err)
{
    tc_value v[TC_ROW_KEY_COUNT];
    if (!tc_params_parse_map(tc_row_keys, TC_COUNT(v), node, "a row", program->arena, v, err) ||
        !tc_exchange_check_tile(f->c, v[ROW_TILE].number, v[ROW_TILE].at, err))
        return false;
    *call = (tc_call){.tile = (uint32_t)v[ROW_TILE].number,
                      .words = as_words(&v[ROW_WORDS], program->arena),
                      .n_words = (uint32_t)v[ROW_WORDS].n_list,
                      .incoming_base = (uint32_t)v[ROW_INCOMING_BASE].number,
                      .outgoing_base = (uint32_t)v[ROW_OUTGOING_BASE].number,
                      .may_lack_sync = true};
    if (has_row[call->tile])
        return tc_fail(err, v[ROW_TILE].at,
                       "tile %" PRIu32 " has two rows; a tile runs one, and sends one word a "
                       "cycle, so write both transfers into one row",
                       call->tile);
    if (!call->words)
        return tc_fail_memory(err);
    has_row[call->tile] = true;
    call->address = v[ROW_ADDRESS].is_set ? (uint32_t)v[ROW_ADDRESS].number
                                          : choose_address(f, call, program->device);
    return true;
}

/* A buffer of which `expect` says nothing must have received nothing. */
static bool meets_expectation(tc_traffic *traffic, const buffer *b, const tc_data *expected)
{
    if (expected)
        return tc_checkpoint_meets(traffic->machine, b->tensor, expected, traffic->arena);
    const size_t size_bytes = (size_t)(b->end - b->start);
    return !memchr(tc_machine_authors(traffic->machine, b->tile, (uint32_t)b->start, size_bytes),
                   TC_BY_EXCHANGE, size_bytes);
}

/* Only `expect` can say that odd rows do what their author meant. */
static bool is_known_right(const free_form *f, tc_traffic *traffic)
{
    for (const buffer *b = f->buffers; b < f->buffers + f->n_buffers; b++)
        if (!meets_expectation(traffic, b, tc_case_expected(f->c, b->tensor->name)))
            return false;
    return f->c->expect->n_tensors > 0 && !traffic->n_hazards[TC_HAZARD_FAULT];
}

/* Why a delivery strays at `address`, as far as the rows show. */
static tc_phrase explain_stray(const tc_traffic *traffic, const tc_delivery *d, int64_t address)
{
    const bool follows_another =
        address == d->to && d > traffic->deliveries && d[-1].words.message != d->words.message;
    tc_phrase why = {""};
    if (follows_another && d[-1].words.mux == d->words.mux)
        tc_phrase_add(&why, ": the mux was still open, and captured the source's next message");
    const tc_phrase late = tc_delivery_late_pointer(traffic, d);
    if (follows_another && d[-1].pointer == d->pointer && late.text[0])
        tc_phrase_add(&why, "%s", late.text);
    else
        tc_phrase_add(&why, "; the pointer was set on cycle %" PRId64 " (word %" PRIu32 ")",
                      d->pointer->cycle, d->pointer->word);
    return why;
}

static void check_inside_buffers(const free_form *f, tc_traffic *traffic, const tc_delivery *d)
{
    const uint32_t tile = f->calls[d->words.receiver].tile;
    for (int64_t address = d->to; address < d->to + tc_delivery_bytes(d);) {
        const buffer *b = buffer_from(f, tile, address);
        if (!b || b->start > address) {
            const int64_t index = (address - d->to) / d->words.message->word_bytes;
            tc_hazard_add(traffic, TC_HAZARD_FAULT, d->words.receiver, d->store_cycle + index,
                          "tile %" PRIu32 " stores word %" PRId64 " from tile %" PRIu32
                          " at 0x%" PRIx64 " on cycle %" PRId64 ", outside every buffer%s",
                          tile, d->words.first + index, f->calls[d->words.sender].tile,
                          (uint64_t)address, d->store_cycle + index,
                          explain_stray(traffic, d, address).text);
            return;
        }
        address = b->end;
    }
}

static uint64_t execute(tc_machine *machine, void *context)
{
    const free_form *f = context;
    const tc_program *program = tc_machine_program(machine);
    tc_absentees_report(&f->absentees, program->findings);
    tc_traffic traffic;
    if (!tc_fabric_run(machine, f->calls, f->n_calls, program->arena, &traffic))
        return 0;
    for (size_t i = 0; i < traffic.n_deliveries; i++)
        check_inside_buffers(f, &traffic, &traffic.deliveries[i]);
    tc_unheard_find(&traffic, 0, 0);
    const bool doubts_are_faults =
        traffic.n_hazards[TC_HAZARD_DOUBT] && !is_known_right(f, &traffic);
    if (doubts_are_faults)
        tc_hazards_report(&traffic, TC_HAZARD_DOUBT, TC_EXCHANGE_FAULT, "");
    tc_hazards_report(&traffic, TC_HAZARD_FAULT, TC_EXCHANGE_FAULT, "");
    tc_hazards_note(&traffic, doubts_are_faults ? TC_HAZARD_NOTE : TC_HAZARD_DOUBT);
    if (!traffic.n_arrivals)
        tc_findings_add(program->findings, TC_NOTE,
                        "no transfer is verified, as no word passes any tile's mux");
    return traffic.cycles;
}

bool tc_free_form_build(const tc_case *c, tc_program *program, tc_error *err)
{
    const tc_value *rows = &c->values[TC_EXCHANGE_ROWS], *buffers = &c->values[TC_EXCHANGE_BUFFERS];
    if (!check_list(rows, "rows", "{tile: 0, words: [sync 3, br $m10]}", err) ||
        !check_list(buffers, "buffers", "{name: a, tile: 0, address: 0x50000, words: 4}", err))
        return false;
    const size_t n_calls = rows->node->n_items;
    const size_t n_buffers = buffers->is_set ? buffers->node->n_items : 0;
    const free_form read = {.c = c,
                            .n_calls = n_calls,
                            .n_buffers = n_buffers,
                            .calls = TC_NEW(program->arena, tc_call, n_calls),
                            .buffers = TC_NEW(program->arena, buffer, n_buffers)};
    free_form *f = tc_arena_copy(program->arena, &read, sizeof read);
    tc_program_add_step(program, TC_STEP_SYNC, "sync");
    tc_step *step = tc_program_add_step(program, TC_STEP_EXCHANGE, "execute");
    tc_program_add_step(program, TC_STEP_SYNC, "sync");
    if (program->arena->failed)
        return tc_fail_memory(err);
    step->exchange = execute;
    step->context = f;

    for (size_t i = 0; i < n_buffers; i++)
        if (!read_buffer(c, buffers->node->items[i], program, &f->buffers[i], err))
            return false;
    if (!place_buffers(f, program, err))
        return false;
    bool has_row[TC_TILES_MAX] = {false};
    for (size_t i = 0; i < n_calls; i++)
        if (!read_row(f, rows->node->items[i], program, has_row, &f->calls[i], err))
            return false;
    return tc_absentees_find(c, f->calls, n_calls, &f->absentees, err);
}
