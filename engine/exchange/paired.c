/* Joins the muxes of paired tiles, and finds the hazards of 64-bit transfers. */
#include "engine/exchange/paired.h"

#include "engine/exchange/topology.h"

#include <inttypes.h>

enum { FORMAT_LEAD_CYCLES = 2 }; /* from setting a format to the first 64-bit store under it */

/* The index of the call of the tile's partner; -1 if that has no row. */
static int32_t partner_of(const tc_traffic *t, size_t call)
{
    return tc_traffic_source(t, tc_topology_physical(t->calls[call].tile) ^ TC_PAIR_BIT);
}

static void append_mux(tc_timeline *timeline, tc_timed_write mux)
{
    tc_timed_write *last = timeline->n_muxes ? &timeline->muxes[timeline->n_muxes - 1] : NULL;
    if (!last || last->cycle != mux.cycle)
        timeline->muxes[timeline->n_muxes++] = mux;
    else if (mux.value != TC_MUX_NEUTRAL) /* one transfer may end as the next starts */
        *last = mux;
}

/* The word reaches the partner's mux one cycle later, and so does the setting. */
static void borrow_muxes(tc_traffic *t, tc_timeline *timeline, const tc_timeline *partner)
{
    const tc_timed_write *own = timeline->muxes, *const own_end = own + timeline->n_muxes;
    tc_timed_write *merged = TC_NEW(t->arena, tc_timed_write, timeline->n_muxes + partner->n_muxes);
    if (!merged)
        return;
    timeline->muxes = merged;
    timeline->n_muxes = 0;
    for (size_t i = 0; i < partner->n_muxes; i++) {
        tc_timed_write lent = partner->muxes[i];
        if (!lent.is_muxpair || lent.is_partners)
            continue;
        lent.cycle++;
        lent.is_partners = true;
        for (; own < own_end && own->cycle <= lent.cycle; own++)
            append_mux(timeline, *own);
        append_mux(timeline, lent);
    }
    for (; own < own_end; own++)
        append_mux(timeline, *own);
}

void tc_paired_join_muxes(tc_traffic *traffic)
{
    for (size_t i = 0; i < traffic->n_calls; i++) {
        const tc_timeline *timeline = &traffic->timelines[i];
        for (size_t j = 0; timeline->has_muxpair && j < timeline->n_muxes; j++)
            if (timeline->muxes[j].is_muxpair)
                timeline->muxes[j].value =
                    tc_topology_muxpair(traffic->calls[i].tile, timeline->muxes[j].value);
    }
    for (size_t i = 0; i < traffic->n_calls; i++) {
        const int32_t partner = traffic->timelines[i].has_muxpair ? partner_of(traffic, i) : -1;
        if (partner >= 0)
            borrow_muxes(traffic, &traffic->timelines[partner], &traffic->timelines[i]);
    }
}

bool tc_paired_allow_arrival(tc_traffic *traffic, const tc_arrival *words)
{
    const bool is_wide = tc_message_is_wide(words->message);
    if (is_wide != words->mux->is_muxpair && !words->mux->is_partners)
        tc_hazard_add(traffic, TC_HAZARD_FAULT, words->receiver, words->mux_cycle,
                      "tile %" PRIu32 " lets in %s with '%s' (word %" PRIu32
                      "), but that send is %d-bit and needs '%s'",
                      traffic->calls[words->receiver].tile, tc_arrival_name(traffic, words).text,
                      tc_row_roles[TC_ROW_MUX].labels[!is_wide], words->mux->word,
                      is_wide ? 64 : 32, tc_row_roles[TC_ROW_MUX].labels[is_wide]);
    return is_wide == words->mux->is_muxpair;
}

/* How many of the row's formats have been set by the end of `cycle`. */
static size_t count_formats(const tc_timeline *timeline, int64_t cycle)
{
    size_t count = 0;
    for (size_t step = TC_ROW_WORDS_MAX; step > 0;)
        if (count + step <= timeline->n_formats &&
            timeline->formats[count + step - 1].cycle <= cycle)
            count += step;
        else
            step /= 2;
    return count;
}

static bool check_alignment(tc_traffic *t, const tc_delivery *d)
{
    const bool is_source = d->from % 8 == 4;
    const size_t call = is_source ? d->words.sender : d->words.receiver;
    if (!is_source && (d->to % 8 != 4 || !d->pointer))
        return true;
    tc_hazard_add(t, TC_HAZARD_FAULT, call,
                  is_source ? d->words.message->cycle + d->words.first : d->store_cycle,
                  "tile %" PRIu32 " %s 0x%" PRIx64 ", which is not a multiple of 8",
                  t->calls[call].tile,
                  is_source ? "sends 64-bit words from" : "stores 64-bit words at",
                  (uint64_t)(is_source ? d->from : d->to));
    return false;
}

bool tc_paired_allow_delivery(tc_traffic *traffic, tc_delivery *d)
{
    const tc_timeline *timeline = &traffic->timelines[d->words.receiver];
    const bool is_wide = tc_message_is_wide(d->words.message);
    if (!is_wide && !timeline->n_formats)
        return true;
    const uint32_t tile = traffic->calls[d->words.receiver].tile;
    const int64_t cycle = d->store_cycle - (is_wide ? FORMAT_LEAD_CYCLES : 0);
    const size_t n_set = count_formats(timeline, cycle);
    if (n_set < timeline->n_formats)
        d->words.n_words = TC_MIN(d->words.n_words, timeline->formats[n_set].cycle - cycle);
    const uint32_t format = n_set ? timeline->formats[n_set - 1].value : 0;
    const uint32_t wanted =
        is_wide ? tc_topology_route(traffic->calls[d->words.sender].tile, tile).direction : 0;
    if (format == wanted)
        return !is_wide || check_alignment(traffic, d);
    tc_hazard_add(traffic, TC_HAZARD_FAULT, d->words.receiver, d->store_cycle,
                  "tile %" PRIu32 " stores %d-bit %s on %s, which needs the format %" PRIu32
                  " on %s, but it is %" PRIu32 "%s",
                  tile, is_wide ? 64 : 32, tc_arrival_name(traffic, &d->words).text,
                  tc_phrase_span("cycle", d->store_cycle, d->words.n_words).text, wanted,
                  tc_phrase_span("cycle", cycle, d->words.n_words).text, format,
                  is_wide ? "" : ": receive error TEXCH_RERR_MODI");
    return false;
}

static void check_borrowed_bus(tc_traffic *t, size_t sender, const tc_message *m)
{
    const int32_t partner = partner_of(t, sender);
    if (partner < 0)
        return;
    const tc_timeline *other = &t->timelines[partner];
    const tc_message *rival = tc_message_from(other, m->cycle);
    if (rival < other->messages + other->n_messages && rival->cycle < m->cycle + m->n_words)
        tc_hazard_add(t, TC_HAZARD_FAULT, sender, TC_MAX(rival->cycle, m->cycle),
                      "the 64-bit send of tile %" PRIu32 " (word %" PRIu32
                      ") needs the bus of its partner, tile %" PRIu32
                      ", on %s, but that tile sends on cycle %" PRId64 " (word %" PRIu32 ")",
                      t->calls[sender].tile, m->word, t->calls[partner].tile,
                      tc_phrase_span("cycle", m->cycle, m->n_words).text,
                      TC_MAX(rival->cycle, m->cycle), rival->word);
}

static void check_row(tc_traffic *t, size_t call)
{
    const tc_timeline *timeline = &t->timelines[call];
    const uint32_t tile = t->calls[call].tile;
    for (size_t i = 0; i < timeline->n_messages; i++) {
        if (!tc_message_is_wide(&timeline->messages[i]))
            continue;
        check_borrowed_bus(t, call, &timeline->messages[i]);
        tc_hazard_add(t, TC_HAZARD_GUESS, call, TC_NEVER,
                      "a send is 64-bit: the model's rules for that follow ipu-stack's planner and "
                      "reports, and have not been compared with an IPU");
    }
    if (timeline->merged_pair_word >= 0)
        tc_hazard_add(t, TC_HAZARD_FAULT, call, TC_NEVER,
                      "the sendpicp of tile %" PRIu32 " (word %" PRId64
                      ") sets a muxpair or a format, which is reported to fault; give each of its "
                      "two settings an instruction of its own",
                      tile, timeline->merged_pair_word);
    const tc_timed_write *last =
        timeline->n_formats ? &timeline->formats[timeline->n_formats - 1] : NULL;
    if (last && last->value)
        tc_hazard_add(t, TC_HAZARD_NOTE, call, last->cycle,
                      "the format of tile %" PRIu32 " is still %" PRIu32 " (word %" PRIu32
                      ") when its row ends, so later 32-bit traffic would fault",
                      tile, last->value, last->word);
}

static void check_mux_owner(tc_traffic *t, const tc_arrival *a)
{
    const uint32_t tile = t->calls[a->receiver].tile, sender = t->calls[a->sender].tile;
    if (!a->mux->is_partners && !tc_topology_leads_pair(sender, tile))
        tc_hazard_add(t, TC_HAZARD_FAULT, a->receiver, a->mux->cycle,
                      "tile %" PRIu32 " sets the muxpair for tile %" PRIu32 " (word %" PRIu32
                      "), but its partner, tile %" PRIu32
                      ", must set it, as the words reach that tile first",
                      tile, sender, a->mux->word, tc_topology_partner(tile));
}

static void check_both_receive(tc_traffic *t, const int64_t *n_received, size_t call)
{
    const int32_t partner = partner_of(t, call);
    const int64_t n_partners = partner < 0 ? 0 : n_received[partner];
    if (n_received[call] > n_partners)
        tc_hazard_add(t, TC_HAZARD_FAULT, call, TC_NEVER,
                      "tile %" PRIu32 " lets in %" PRId64
                      " 64-bit word%s, but its partner, tile %" PRIu32 ", lets in %" PRId64
                      "; such a transfer is known to work only if both receive all of it",
                      t->calls[call].tile, n_received[call], tc_plural((uint64_t)n_received[call]),
                      tc_topology_partner(t->calls[call].tile), n_partners);
}

void tc_paired_hazards_find(tc_traffic *traffic)
{
    int64_t *n_received = TC_NEW(traffic->arena, int64_t, traffic->n_calls);
    if (!n_received)
        return;
    for (size_t i = 0; i < traffic->n_arrivals; i++) {
        const tc_arrival *a = &traffic->arrivals[i];
        if (!tc_message_is_wide(a->message))
            continue;
        check_mux_owner(traffic, a);
        n_received[a->receiver] += a->n_words;
    }
    for (size_t i = 0; i < traffic->n_calls; i++) {
        check_row(traffic, i);
        if (n_received[i])
            check_both_receive(traffic, n_received, i);
    }
}
