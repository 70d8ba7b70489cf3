/* Prints what `plan --explain` shows: a listing of each row, and then the route of each
 * transfer. */
#include "engine/exchange/explain.h"

#include "engine/exchange/timeline.h"
#include "engine/exchange/topology.h"

#include <inttypes.h>

typedef struct {
    tc_plan_row row;
    tc_call call;
    tc_timeline timeline;
    const char *problem;
} listing;

static bool read_listing(const tc_plan_file *plan, const tc_plan_line *line, tc_arena *arena,
                         listing *l, tc_error *err)
{
    const tc_device *device = tc_device_find("ipu2");
    if (!tc_plan_file_words(plan, line, &l->row, err))
        return false;
    l->call =
        (tc_call){.tile = line->tile,
                  .words = l->row.words,
                  .n_words = TC_ROW_WORDS,
                  .entry = line->party == TC_RECEIVER && l->row.words[0] <= TC_PATCH_INDEX_MAX,
                  .address = device->first_address};
    l->problem = tc_timeline_read(&l->call, device, arena, &l->timeline);
    return !arena->failed || tc_fail_memory(err);
}

static void print_events(const tc_instruction *it, int64_t now, uint32_t directions,
                         bool is_patched, FILE *out)
{
    const int64_t cycle = tc_instruction_change_cycle(it, now);
    const tc_phrase cycles = tc_phrase_span("cycle", now + 1, it->n + 1);
    if (it->op == TC_OP_SYNC && it->n == TC_SYNC_ALL_TILES)
        fputs("the barrier releases on cycle 0", out);
    else if (it->op == TC_OP_RETURN)
        fprintf(out, "the row ends on cycle %" PRId64, now);
    else if (tc_instruction_sends(it) && directions)
        fprintf(out, "%s: %" PRIu32 " %s in %s", cycles.text, it->n + 1,
                it->n ? "words leave" : "word leaves", tc_phrase_directions(directions));
    else if (tc_instruction_cycles(it))
        fprintf(out, "%s: waits", cycles.text);
    if (it->sets_mux && it->mux == TC_MUX_NEUTRAL && !is_patched)
        fprintf(out, "; the mux closes on %" PRId64, cycle);
    else if (it->sets_mux)
        fprintf(out, "; the mux opens on %" PRId64 " for %s", cycle,
                is_patched ? "the selected sender" : tc_phrase_mux(it->mux).text);
    if (it->sets_pointer)
        fprintf(out, "; the pointer is set on %" PRId64 " to base + 0x%" PRIx32, cycle,
                4 * it->pointer);
}

static void print_row(const listing *l, FILE *out)
{
    const uint32_t *words = l->row.words;
    if (l->call.entry)
        fprintf(out, "  0  0x%08" PRIx32 "  %-34s the sender's physical id is XORed into word %u\n",
                words[0], "(patch index)", (unsigned)words[0] + 1);
    int64_t now = 0;
    uint32_t directions = 0;
    tc_instruction it = {0};
    for (uint32_t i = l->call.entry; i < TC_ROW_WORDS && it.op != TC_OP_RETURN;
         i += tc_instruction_words(&it)) {
        const bool is_last = i + 1 == TC_ROW_WORDS;
        it = tc_instruction_decode(words[i], is_last ? 0 : words[i + 1]);
        if (tc_instruction_sends(&it) && it.op != TC_OP_SENDPIC)
            directions = it.directions;
        fprintf(out, "  %" PRIu32 "  0x%08" PRIx32 "  %-*s", i, words[i], it.op ? 34 : 0,
                tc_instruction_format(&it).text);
        fputs(it.op ? " " : "", out);
        print_events(&it, now, directions, l->call.entry && i == words[0] + 1, out);
        fputs(it.is_paired ? " (64-bit paired mode)\n" : "\n", out);
        if (tc_instruction_words(&it) == 2 && !is_last)
            fprintf(out, "  %" PRIu32 "  0x%08" PRIx32 "  (its second word)\n", i + 1,
                    words[i + 1]);
        now += tc_instruction_cycles(&it);
    }
    if (l->problem)
        fprintf(out, "  this row cannot run: %s\n", l->problem);
}

static void print_route(const listing *sender, uint32_t receiver, FILE *out)
{
    const tc_route route = tc_topology_route(sender->call.tile, receiver);
    const int32_t latency = tc_topology_mux_to_memory(receiver);
    fprintf(out,
            "\ntile %" PRIu32 " to tile %" PRIu32 ": direction %" PRIu32 ", %" PRId32
            " cycles to the mux, %" PRId32 " more to memory\n",
            sender->call.tile, receiver, route.direction, route.to_mux, latency);
    for (size_t i = 0; i < sender->timeline.n_messages; i++) {
        const tc_message *m = &sender->timeline.messages[i];
        if (m->directions & route.direction)
            fprintf(out, "  sent on %s, at the mux on %s and, if let through, stored on %s\n",
                    tc_phrase_span("cycle", m->cycle, m->n_words).text,
                    tc_phrase_span("cycle", m->cycle + route.to_mux, m->n_words).text,
                    tc_phrase_span("cycle", m->cycle + route.to_mux + latency, m->n_words).text);
        else
            fprintf(out, "  what word %" PRIu32 " sends goes the other way\n", m->word);
    }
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
    for (const tc_plan_line *line = plan->first; line && n_rows[lone] == 1; line = line->next) {
        if (line->party == lone || !is_in_force(plan, line))
            continue;
        latest[line->party] = line;
        listing sender;
        if (!read_listing(plan, latest[TC_SENDER], arena, &sender, err))
            return false;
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

bool tc_explain_plan(const tc_plan_file *plan, FILE *out, tc_error *err)
{
    if (!plan->first)
        return tc_fail(err, TC_IN_FILE(plan->path),
                       "the file has no rows: no line starts with 'sender N:', 'receiver N:', "
                       "'row0:' or 'row1:'");
    listing l;
    for (const tc_plan_line *line = plan->first; line; line = line->next)
        if (!tc_plan_file_words(plan, line, &l.row, err))
            return false;
    tc_arena arena = {0};
    bool ok = true;
    for (const tc_plan_line *line = plan->first; ok && line; line = line->next) {
        tc_arena_reset(&arena);
        ok = read_listing(plan, line, &arena, &l, err);
        if (ok) {
            print_title(plan, line, out);
            print_row(&l, out);
        }
    }
    ok = ok && print_routes(plan, &arena, out, err);
    tc_arena_free(&arena);
    return ok;
}
