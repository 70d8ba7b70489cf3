/* Steps through a row's instructions to build its timeline, or to say why the row cannot run. */
#include "engine/exchange/timeline.h"

#include "engine/exchange/topology.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    tc_timeline *timeline;
    bool has_cursor, is_wide;
    int64_t cursor;
    uint32_t directions;
} reader;

static tc_instruction instruction_at(const tc_call *call, uint32_t word)
{
    return tc_instruction_at(call->words, call->n_words, word);
}

static bool is_barrier(const tc_instruction *it)
{
    return it->op == TC_OP_SYNC && it->n == TC_SYNC_ALL_TILES;
}

bool tc_call_opts_out(const tc_call *call)
{
    return tc_row_opts_out(call->words, call->n_words);
}

static const char *find_obstacle(const reader *r, const tc_call *call, uint32_t word,
                                 const tc_instruction *it)
{
    if (it->op == TC_OP_NONE)
        return call->words[word] ? "is not an exchange instruction"
                                 : "is not an exchange instruction; the row has no return "
                                   "(0x43a00000) before it";
    if (is_barrier(it) && !r->timeline->has_sync)
        return "is a barrier, which only a row's first instruction may be";
    if (is_barrier(it))
        return "is a second barrier, which the tiles that opted out of one never reach: deadlock";
    if (it->op == TC_OP_SYNC || it->op == TC_OP_SANS)
        return "does not belong inside a row";
    if (it->op == TC_OP_SENDPICP && word + 1 == call->n_words)
        return "lacks its second word";
    if (it->sets_format && it->format >= TC_BOTH_DIRECTIONS)
        return "sets a format whose meaning is not known; 0 is for 32-bit words, and 1 and 2 are "
               "for 64-bit words from that direction";
    if (it->op == TC_OP_SENDPICP && (call->address + 4 * word) % 8)
        return "is not 8-byte aligned; move it, or the row, by one word";
    if ((it->op == TC_OP_SENDOFF || it->op == TC_OP_SENDPIC) && !r->has_cursor)
        return "continues a send, but no send comes before it";
    if (it->op == TC_OP_SENDOFF && it->is_wide != r->is_wide)
        return "changes between 32-bit and 64-bit words within a send, whose effect is not known; "
               "start a new send";
    return NULL;
}

static void add_send(reader *r, uint32_t word, const tc_instruction *it)
{
    tc_timeline *t = r->timeline;
    const bool starts = it->op == TC_OP_SEND || it->op == TC_OP_SENDPICP;
    r->has_cursor = true;
    r->cursor = starts ? it->address : r->cursor + it->delta;
    r->is_wide = starts ? it->is_wide : r->is_wide;
    r->directions = it->op == TC_OP_SENDPIC ? r->directions : it->directions;
    t->has_delta |= it->delta != 0;
    const tc_message sent = {.cycle = t->end_cycle + 1,
                             .n_words = it->n + 1,
                             .offset = r->cursor,
                             .directions = r->directions,
                             .word = word,
                             .last_word = word,
                             .word_bytes = r->is_wide ? 8 : 4};
    r->cursor += sent.n_words;
    tc_message *last = t->n_messages ? &t->messages[t->n_messages - 1] : NULL;
    if (!starts && !it->delta && last && last->cycle + last->n_words == sent.cycle &&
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
        t->muxes[t->n_muxes++] = (tc_timed_write){cycle, it->mux, word, it->is_muxpair, false};
    if (it->sets_pointer)
        t->pointers[t->n_pointers++] = (tc_timed_write){cycle, it->pointer, word, false, false};
    if (it->sets_format)
        t->formats[t->n_formats++] = (tc_timed_write){cycle, it->format, word, false, false};
    if (it->op == TC_OP_SENDPICP && (it->is_muxpair || it->sets_format))
        t->merged_pair_word = word;
    t->has_muxpair |= it->is_muxpair;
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
        .formats = tc_arena_bytes(arena, call->n_words * sizeof(tc_timed_write)),
        .merged_pair_word = -1,
    };
    if (arena->failed)
        return NULL;
    if (call->n_words <= call->entry)
        return "it has no words";
    const tc_instruction first = instruction_at(call, call->entry);
    timeline->has_sync = is_barrier(&first);
    if (!timeline->has_sync) {
        if (tc_call_opts_out(call))
            return check_address(call, device, 2, arena);
        if (!call->entry && tc_row_has_patch_index(call->words, call->n_words))
            return blame_word(call, 0,
                              "must be sync 3 (0x41800003); only the receiver's row of a lookup "
                              "starts with a patch index",
                              arena);
        if (!call->may_lack_sync)
            return blame_word(call, call->entry,
                              "must be sync 3 (0x41800003), the barrier that opens a row; only "
                              "free-form rows may leave it to their caller",
                              arena);
    }
    reader r = {.timeline = timeline};
    for (uint32_t word = call->entry + timeline->has_sync; word < call->n_words;) {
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
