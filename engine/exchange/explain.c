/* Prints what `plan --explain` shows: a listing of each row, and then the route of each
 * transfer. */
#include "engine/exchange/explain.h"

#include "engine/exchange/plan_row.h"
#include "engine/exchange/timeline.h"
#include "engine/exchange/topology.h"

#include <inttypes.h>

enum { TEXT_COLUMNS = 34, MESSAGES_LISTED = 16 };

typedef struct {
    tc_call call;
    uint32_t n_listed; /* words, without a lookup's padding */
    bool is_lookup;
    tc_timeline timeline;
    const char *problem;
} listing;

/* Zeros after the return fill up a lookup's row. One zero stays if there is no return. */
static uint32_t count_unpadded(const uint32_t *words)
{
    uint32_t n_words = TC_ROW_WORDS;
    while (n_words > 1 && !words[n_words - 1])
        n_words--;
    const bool has_return = tc_instruction_decode(words[n_words - 1], 0).op == TC_OP_RETURN;
    return has_return ? n_words : TC_MIN(n_words + 1, TC_ROW_WORDS);
}

/* `line` is NULL for a file that is one row without a label. */
static bool read_listing(const tc_plan_file *plan, const tc_plan_line *line, tc_arena *arena,
                         listing *l, tc_error *err)
{
    const tc_device *device = tc_device_find("ipu2");
    tc_row_reader reader = {.arena = arena};
    tc_plan_row *row = TC_NEW(arena, tc_plan_row, 1);
    if (!row)
        return tc_fail_memory(err);
    if (!(line ? tc_plan_row_read(plan, line, &reader, err)
               : tc_plan_row_read_bare(plan, &reader, err)))
        return false;
    l->is_lookup = line && tc_row_to_plan(&reader, row);
    l->call = (tc_call){.tile = line ? line->tile : TC_ANY_TILE, .address = device->first_address};
    if (l->is_lookup) {
        l->call.words = row->words;
        l->call.n_words = TC_ROW_WORDS;
        l->call.entry = line->party == TC_RECEIVER && row->words[0] <= TC_PATCH_INDEX_MAX;
        l->n_listed = count_unpadded(row->words);
    } else {
        l->call.words = reader.words;
        l->call.n_words = l->n_listed = reader.n_words;
        l->call.entry = tc_row_has_patch_index(reader.words, reader.n_words);
        l->call.address += tc_row_skew_bytes(reader.words, reader.n_words);
        l->call.may_lack_sync = true;
    }
    l->problem = tc_timeline_read(&l->call, device, arena, &l->timeline);
    return !arena->failed || tc_fail_memory(err);
}

/* What the instructions so far have left behind. */
typedef struct {
    int64_t now;
    uint32_t directions;
    bool is_wide, has_returned;
} progress;

static void print_mux(const tc_call *call, const tc_instruction *it, int64_t cycle, bool is_patched,
                      FILE *out)
{
    const char *mux = it->is_muxpair ? "the pair's 64-bit mux" : "the mux";
    if (it->mux == TC_MUX_NEUTRAL && !is_patched) {
        fprintf(out, "; %s closes on %" PRId64, mux, cycle);
        return;
    }
    const bool knows_tile = it->is_muxpair && call->tile < TC_TILES_MAX;
    const uint32_t source = knows_tile ? tc_topology_muxpair(call->tile, it->mux) : it->mux;
    fprintf(out, "; %s opens on %" PRId64 " for %s%s", mux, cycle,
            is_patched ? "the selected sender" : tc_phrase_mux(source).text,
            it->is_muxpair && !knows_tile ? " or its partner" : "");
}

static void print_events(const tc_call *call, uint32_t word, const tc_instruction *it,
                         const progress *p, FILE *out)
{
    const int64_t cycle = tc_instruction_change_cycle(it, p->now);
    const tc_phrase cycles = tc_phrase_span("cycle", p->now + 1, it->n + 1);
    if (it->op == TC_OP_NONE)
        fputs(tc_instruction_format(it).text, out);
    else if (it->op == TC_OP_SYNC && it->n == TC_SYNC_ALL_TILES)
        fputs("the barrier releases on cycle 0", out);
    else if (it->op == TC_OP_RETURN)
        fprintf(out, "the row ends on cycle %" PRId64, p->now);
    else if (tc_instruction_sends(it) && p->directions)
        fprintf(out, "%s: %" PRIu32 " %s%s in %s", cycles.text, it->n + 1,
                it->is_wide ? "64-bit " : "", it->n ? "words leave" : "word leaves",
                tc_phrase_directions(p->directions));
    else if (tc_instruction_cycles(it))
        fprintf(out, "%s: waits", cycles.text);
    if (it->delta)
        fprintf(out, "; the source first moves by %" PRId32, it->delta);
    if (it->sets_mux)
        print_mux(call, it, cycle, call->entry && word == call->words[0] + 1, out);
    if (it->sets_pointer)
        fprintf(out, "; the pointer is set on %" PRId64 " to base + 0x%" PRIx32, cycle,
                4 * it->pointer);
    if (it->sets_format)
        fprintf(out, "; the format is set on %" PRId64 " for %s%s", cycle,
                it->format ? "64-bit words from " : "32-bit words",
                it->format ? tc_phrase_directions(it->format) : "");
}

static void print_word(const listing *l, uint32_t word, const char *text, bool has_remark,
                       FILE *out)
{
    const int index_columns = snprintf(NULL, 0, "%" PRIu32, l->n_listed - 1);
    fprintf(out, "  %*" PRIu32 "  0x%08" PRIx32 "  %-*s%s", index_columns, word,
            l->call.words[word], has_remark ? TEXT_COLUMNS : 0, text, has_remark ? " " : "");
}

/* Returns how many words it has listed. */
static uint32_t print_instruction(const listing *l, uint32_t word, progress *p, FILE *out)
{
    tc_instruction it = tc_instruction_at(l->call.words, l->n_listed, word);
    tc_instruction_text text;
    const uint32_t n_words = tc_instruction_spell(l->call.words + word, l->n_listed - word, &text);
    const bool has_events = !p->has_returned && it.op != TC_OP_SANS &&
                            (it.op != TC_OP_SYNC || it.n == TC_SYNC_ALL_TILES);
    if (it.op == TC_OP_SENDPIC) {
        it.is_wide = p->is_wide;
    } else if (tc_instruction_sends(&it)) {
        p->directions = it.directions;
        p->is_wide = it.is_wide;
    }
    print_word(l, word, text.text, has_events || p->has_returned, out);
    if (has_events)
        print_events(&l->call, word, &it, p, out);
    fputs(p->has_returned ? "the row has ended\n" : "\n", out);
    if (n_words == 2) {
        print_word(l, word + 1, TC_LISTING_SECOND_WORD, false, out);
        fputc('\n', out);
    }
    p->now += tc_instruction_cycles(&it);
    p->has_returned |= it.op == TC_OP_RETURN;
    return n_words;
}

static void print_row(const listing *l, FILE *out)
{
    if (l->call.entry) {
        print_word(l, 0, TC_LISTING_PATCH_INDEX, true, out);
        fprintf(out, "the sender's physical id is XORed into word %" PRIu32 "\n",
                l->call.words[0] + 1);
    }
    progress p = {0};
    for (uint32_t word = l->call.entry; word < l->n_listed;)
        word += print_instruction(l, word, &p, out);
    if (l->problem)
        fprintf(out, "  " TC_LISTING_PROBLEM " %s\n", l->problem);
    else if (!l->timeline.has_sync && l->timeline.end_cycle)
        fputs("  # the row has no sync 3, so its cycles count from the one that its caller runs\n",
              out);
}

static void print_route(const listing *sender, uint32_t receiver, FILE *out)
{
    const tc_route route = tc_topology_route(sender->call.tile, receiver);
    const int32_t latency = tc_topology_mux_to_memory(receiver);
    fprintf(out,
            "\ntile %" PRIu32 " to tile %" PRIu32 ": direction %" PRIu32 ", %" PRId32
            " cycles to the mux, %" PRId32 " more to memory\n",
            sender->call.tile, receiver, route.direction, route.to_mux, latency);
    const size_t n_messages = sender->timeline.n_messages;
    for (size_t i = 0; i < TC_MIN(n_messages, MESSAGES_LISTED); i++) {
        const tc_message *m = &sender->timeline.messages[i];
        const int64_t stored =
            m->cycle + route.to_mux +
            tc_topology_store_delay(sender->call.tile, receiver, tc_message_is_wide(m));
        if (m->directions & route.direction)
            fprintf(out, "  sent on %s, at the mux on %s and, if let through, stored on %s\n",
                    tc_phrase_span("cycle", m->cycle, m->n_words).text,
                    tc_phrase_span("cycle", m->cycle + route.to_mux, m->n_words).text,
                    tc_phrase_span("cycle", stored, m->n_words).text);
        else
            fprintf(out, "  what word %" PRIu32 " sends goes the other way\n", m->word);
    }
    if (n_messages > MESSAGES_LISTED)
        fprintf(out, "  and likewise for %zu more\n", n_messages - MESSAGES_LISTED);
}

static bool is_in_force(const tc_plan_file *plan, const tc_plan_line *line)
{
    return line->tile < TC_TILES_MAX && tc_plan_file_find(plan, line->party, line->tile) == line;
}

/* A file of many senders and many receivers does not say which belong together. */
static bool print_routes(const tc_plan_file *plan, tc_arena *arena, FILE *out, tc_error *err)
{
    size_t n_rows[2] = {0};
    const tc_plan_line *latest[2] = {NULL};
    for (const tc_plan_line *line = plan->first; line; line = line->next) {
        if (is_in_force(plan, line)) {
            n_rows[line->party]++;
            latest[line->party] = line;
        }
    }
    const tc_party lone = n_rows[TC_SENDER] == 1 ? TC_SENDER : TC_RECEIVER;
    const tc_plan_line *listed = NULL;
    listing sender;
    for (const tc_plan_line *line = plan->first; line && n_rows[lone] == 1; line = line->next) {
        if (line->party == lone || !is_in_force(plan, line))
            continue;
        latest[line->party] = line;
        if (!listed || listed != latest[TC_SENDER]) {
            listed = latest[TC_SENDER];
            tc_arena_reset(arena);
            if (!read_listing(plan, listed, arena, &sender, err))
                return false;
        }
        if (!sender.problem)
            print_route(&sender, latest[TC_RECEIVER]->tile, out);
    }
    return true;
}

static void print_title(const tc_plan_file *plan, const tc_plan_line *line, FILE *out)
{
    fprintf(out, "%s%s", line == plan->first ? "" : "\n", tc_party_names[line->party]);
    if (line->tile < TC_TILES_MAX)
        fprintf(out, " %" PRIu32 " (physical %" PRIu32 ")", line->tile,
                tc_topology_physical(line->tile));
    else
        fputs(line->tile == TC_ANY_TILE ? " on any tile" : " on a tile that does not exist", out);
    const tc_plan_line *winner = tc_plan_file_find(plan, line->party, line->tile);
    fprintf(out, ", line %u", line->number);
    if (winner != line && line->tile != TC_NO_SUCH_TILE)
        fprintf(out, ", replaced by line %u", winner->number);
    fputc('\n', out);
}

/* With `out` NULL, it only reads the rows. */
static bool list_rows(const tc_plan_file *plan, tc_arena *arena, FILE *out, tc_error *err)
{
    for (const tc_plan_line *line = plan->first; line; line = line->next) {
        listing l;
        tc_arena_reset(arena);
        if (!read_listing(plan, line, arena, &l, err))
            return false;
        if (!out)
            continue;
        print_title(plan, line, out);
        print_row(&l, out);
        if (!l.is_lookup)
            fprintf(out, "  # a lookup's row has 9 words, and this one has %" PRIu32 "\n",
                    l.n_listed);
    }
    return true;
}

bool tc_explain_plan(const tc_plan_file *plan, FILE *out, tc_error *err)
{
    tc_arena arena = {0};
    listing bare = {0};
    const bool ok = plan->first
                        ? list_rows(plan, &arena, NULL, err) && list_rows(plan, &arena, out, err) &&
                              print_routes(plan, &arena, out, err)
                        : read_listing(plan, NULL, &arena, &bare, err);
    if (ok && !plan->first)
        print_row(&bare, out);
    tc_arena_free(&arena);
    return ok;
}
