/* Steps through a row's instructions to build its timeline, or to say why the row cannot run. */
#include "engine/exchange/timeline.h"

#include "engine/exchange/topology.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    tc_timeline *timeline;
    bool has_cursor;
    int64_t cursor;
    uint32_t directions;
} reader;

static tc_instruction instruction_at(const tc_call *call, uint32_t word)
{
    return tc_instruction_decode(word < call->n_words ? call->words[word] : 0,
                                 word + 1 < call->n_words ? call->words[word + 1] : 0);
}

static bool is_at(const tc_call *call, uint32_t word, tc_exchange_op op, uint32_t n)
{
    const tc_instruction found = instruction_at(call, word);
    return found.op == op && found.n == n;
}

bool tc_call_opts_out(const tc_call *call)
{
    return is_at(call, 0, TC_OP_SANS, 0) && is_at(call, 1, TC_OP_SYNC, 1) &&
           (call->n_words == 2 || is_at(call, 2, TC_OP_RETURN, 0));
}

static const char *find_obstacle(const reader *r, const tc_call *call, uint32_t word,
                                 const tc_instruction *it)
{
    if (it->op == TC_OP_NONE)
        return call->words[word] ? "is not an exchange instruction"
                                 : "is not an exchange instruction; the row has no return "
                                   "(0x43a00000) before it";
    if (it->op == TC_OP_SYNC && it->n == TC_SYNC_ALL_TILES)
        return "is a second barrier, which the tiles that opted out of one never reach: deadlock";
    if (it->op == TC_OP_SYNC || it->op == TC_OP_SANS)
        return "does not belong inside a row";
    if (it->op == TC_OP_SENDPICP && word + 1 == call->n_words)
        return "lacks its second word";
    if (it->is_paired)
        return "asks for 64-bit paired mode, which the model does not run";
    if (it->op == TC_OP_SENDPICP && (call->address + 4 * word) % 8)
        return "is not 8-byte aligned; move it, or the row, by one word";
    if (it->op == TC_OP_SENDOFF && it->address)
        return "has an offset other than 0, whose meaning is not known";
    if ((it->op == TC_OP_SENDOFF || it->op == TC_OP_SENDPIC) && !r->has_cursor)
        return "continues a send, but no send comes before it";
    return NULL;
}

static void add_send(reader *r, uint32_t word, const tc_instruction *it)
{
    tc_timeline *t = r->timeline;
    const bool starts = it->op == TC_OP_SEND || it->op == TC_OP_SENDPICP;
    r->has_cursor = true;
    r->cursor = starts ? it->address : r->cursor;
    r->directions = it->op == TC_OP_SENDPIC ? r->directions : it->directions;
    const tc_message sent = {t->end_cycle + 1, it->n + 1, r->cursor, r->directions, word, word};
    r->cursor += sent.n_words;
    tc_message *last = t->n_messages ? &t->messages[t->n_messages - 1] : NULL;
    if (!starts && last && last->cycle + last->n_words == sent.cycle &&
        last->directions == sent.directions) {
        last->n_words += sent.n_words;
        last->last_word = word;
    } else if (sent.directions) {
        t->messages[t->n_messages++] = sent;
    }
}

static void execute(reader *r, uint32_t word, const tc_instruction *it)
{
    tc_timeline *t = r->timeline;
    const int64_t cycle = tc_instruction_change_cycle(it, t->end_cycle);
    if (it->sets_mux)
        t->muxes[t->n_muxes++] = (tc_timed_write){cycle, it->mux, word};
    if (it->sets_pointer)
        t->pointers[t->n_pointers++] = (tc_timed_write){cycle, it->pointer, word};
    if (tc_instruction_sends(it))
        add_send(r, word, it);
    t->end_cycle += tc_instruction_cycles(it);
}

static const char *blame_word(const tc_call *call, uint32_t word, const char *why, tc_arena *arena)
{
    const tc_instruction it = instruction_at(call, word);
    const bool is_known = it.op != TC_OP_NONE;
    return tc_arena_printf(arena, "word %" PRIu32 " (0x%08" PRIx32 "%s%s) %s", word,
                           call->words[word], is_known ? ": " : "",
                           is_known ? tc_instruction_format(&it).text : "", why);
}

static const char *check_address(const tc_call *call, const tc_device *device, uint32_t n_words,
                                 tc_arena *arena)
{
    if (call->address % 4 == 0 && call->address >= device->first_address &&
        call->address + UINT64_C(4) * n_words <= device->interleaved_address)
        return NULL;
    return tc_arena_printf(arena,
                           "its %" PRIu32 " words lie at 0x%" PRIx32
                           ", and code runs only from whole words in 0x%" PRIx32 "..0x%" PRIx32,
                           n_words, call->address, device->first_address,
                           device->interleaved_address - 1);
}

const char *tc_timeline_read(const tc_call *call, const tc_device *device, tc_arena *arena,
                             tc_timeline *timeline)
{
    *timeline = (tc_timeline){
        .messages = tc_arena_bytes(arena, call->n_words * sizeof(tc_message)),
        .muxes = tc_arena_bytes(arena, call->n_words * sizeof(tc_timed_write)),
        .pointers = tc_arena_bytes(arena, call->n_words * sizeof(tc_timed_write)),
    };
    if (arena->failed)
        return NULL;
    if (call->n_words <= call->entry)
        return "it has no words";
    if (!is_at(call, call->entry, TC_OP_SYNC, TC_SYNC_ALL_TILES)) {
        if (tc_call_opts_out(call))
            return check_address(call, device, 2, arena);
        const bool is_index = !call->entry && call->words[0] <= TC_PATCH_INDEX_MAX &&
                              is_at(call, 1, TC_OP_SYNC, TC_SYNC_ALL_TILES);
        return blame_word(call, call->entry,
                          is_index ? "must be sync 3 (0x41800003); only the receiver's row of a "
                                     "lookup starts with a patch index"
                                   : "must be sync 3 (0x41800003), the barrier that opens a row",
                          arena);
    }
    reader r = {.timeline = timeline};
    for (uint32_t word = call->entry + 1; word < call->n_words;) {
        const tc_instruction it = instruction_at(call, word);
        const char *obstacle = find_obstacle(&r, call, word, &it);
        if (obstacle)
            return blame_word(call, word, obstacle, arena);
        execute(&r, word, &it);
        word += tc_instruction_words(&it);
        if (it.op == TC_OP_RETURN) {
            timeline->n_words = word;
            return check_address(call, device, word, arena);
        }
    }
    return "it has no return (0x43a00000)";
}

tc_phrase tc_phrase_span(const char *noun, int64_t first, int64_t count)
{
    tc_phrase phrase;
    if (count == 1)
        snprintf(phrase.text, sizeof phrase.text, "%s %" PRId64, noun, first);
    else
        snprintf(phrase.text, sizeof phrase.text, "%ss %" PRId64 "..%" PRId64, noun, first,
                 first + count - 1);
    return phrase;
}

tc_phrase tc_phrase_mux(uint32_t mux)
{
    tc_phrase phrase = {"neutral"};
    if (mux < TC_TILES_MAX)
        snprintf(phrase.text, sizeof phrase.text, "tile %" PRIu32 " (physical %" PRIu32 ")",
                 tc_topology_logical(mux), mux);
    else if (mux != TC_MUX_NEUTRAL)
        snprintf(phrase.text, sizeof phrase.text, "0x%" PRIx32 ", which is no tile", mux);
    return phrase;
}

const char *tc_phrase_directions(uint32_t directions)
{
    static const char *const names[] = {"no direction", "direction 1", "direction 2",
                                        "both directions"};
    return names[directions & TC_BOTH_DIRECTIONS];
}
