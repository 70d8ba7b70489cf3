/* Examines each setting of each mux, together with the words that the setting lets through. */
#include "engine/exchange/mux_hazards.h"

#include "engine/exchange/topology.h"

#include <inttypes.h>

/* How much of a message all its receivers take together. Tiles may each take a slice. */
typedef struct {
    bool has_head, has_tail, reaches_another_tile;
} uptake;

/* One setting of one mux, and the arrivals that it lets through. */
typedef struct {
    tc_traffic *traffic;
    uptake *const *uptakes; /* by call, then by message */
    size_t receiver;
    uint32_t tile;
    const tc_timed_write *mux;
    int64_t end;
    const tc_arrival *arrivals;
    size_t n_arrivals;
} window;

static uptake *uptake_of(const tc_traffic *t, uptake *const *uptakes, const tc_arrival *a)
{
    return &uptakes[a->sender][a->message - t->timelines[a->sender].messages];
}

static uptake *const *count_uptakes(const tc_traffic *t)
{
    uptake **uptakes = TC_NEW(t->arena, uptake *, t->n_calls);
    for (size_t i = 0; uptakes && i < t->n_calls; i++)
        uptakes[i] = TC_NEW(t->arena, uptake, t->timelines[i].n_messages);
    if (!uptakes || t->arena->failed)
        return NULL;
    for (size_t i = 0; i < t->n_arrivals; i++) {
        const tc_arrival *a = &t->arrivals[i];
        uptake *taken = uptake_of(t, uptakes, a);
        taken->has_head |= a->first == 0;
        taken->has_tail |= a->first + a->n_words == a->message->n_words;
        taken->reaches_another_tile |= a->sender != a->receiver;
    }
    return uptakes;
}

static bool sends(const tc_traffic *t, int32_t call)
{
    return call >= 0 && t->timelines[call].n_messages > 0;
}

static const char *explain_silence(const window *w)
{
    const tc_traffic *t = w->traffic;
    const int32_t sender = tc_traffic_source(t, w->mux->value);
    const uint32_t if_logical = tc_topology_physical(w->mux->value);
    const uint32_t partner = w->mux->value ^ TC_PAIR_BIT;
    if (w->mux->is_muxpair && !sends(t, sender) && sends(t, tc_traffic_source(t, partner)))
        return tc_arena_printf(t->arena,
                               "that tile sends nothing; for its partner, tile %" PRIu32
                               ", this tile's muxpair must be %" PRIu32,
                               tc_topology_logical(partner), tc_topology_muxpair(w->tile, partner));
    if (!sends(t, sender) && sends(t, tc_traffic_source(t, if_logical)))
        return tc_arena_printf(t->arena,
                               "that tile sends nothing; the mux takes physical ids, and logical "
                               "tile %" PRIu32 " is physical %" PRIu32,
                               w->mux->value, if_logical);
    if (!sends(t, sender))
        return "that tile sends nothing";
    const tc_timeline *source = &t->timelines[sender];
    const tc_route route = tc_topology_route(t->calls[sender].tile, w->tile);
    const tc_message *m = tc_message_from(source, w->mux->cycle - route.to_mux);
    m -= m == source->messages + source->n_messages;
    if (!(m->directions & route.direction))
        return tc_arena_printf(
            t->arena, "its send (word %" PRIu32 ") drives %s, and this route is %s", m->word,
            tc_phrase_directions(m->directions), tc_phrase_directions(route.direction));
    return tc_arena_printf(t->arena, "its send (word %" PRIu32 ") is at the mux on %s", m->word,
                           tc_phrase_span("cycle", m->cycle + route.to_mux, m->n_words).text);
}

static void check_silence(const window *w)
{
    const char *why = explain_silence(w);
    if (why)
        tc_hazard_add(w->traffic, TC_HAZARD_DOUBT, w->receiver, w->mux->cycle,
                      "the mux of tile %" PRIu32 " selects %s on cycle %" PRId64 " (word %" PRIu32
                      "), and nothing passes it: %s",
                      w->tile, tc_phrase_mux(w->mux->value).text, w->mux->cycle, w->mux->word, why);
}

static void check_opening(const window *w)
{
    const tc_arrival *a = w->arrivals;
    if (!uptake_of(w->traffic, w->uptakes, a)->has_head && a->first > 0)
        tc_hazard_add(w->traffic, TC_HAZARD_DOUBT, w->receiver, a->mux_cycle - a->first,
                      "word 0 from tile %" PRIu32 " reaches the mux of tile %" PRIu32
                      " on cycle %" PRId64 "; the mux opens on %" PRId64 " (word %" PRIu32
                      "), which is %" PRId64 " too late",
                      w->traffic->calls[a->sender].tile, w->tile, a->mux_cycle - a->first,
                      w->mux->cycle, w->mux->word, a->first);
}

static void check_closing(const window *w)
{
    const tc_arrival *a = &w->arrivals[w->n_arrivals - 1];
    const int64_t idle_from = a->mux_cycle + a->n_words;
    if (w->end == TC_NEVER)
        return;
    if (idle_from < w->end) {
        /* Most long standard rows do this, so one text serves them all and a run sums them up. */
        tc_hazard_add(
            w->traffic, TC_HAZARD_SLACK, w->receiver, TC_NEVER,
            "a mux stays open after its message (slack): harmless if an idle bus stores nothing, "
            "as the model assumes, but it would capture the source's next message");
        return;
    }
    tc_arrival lost = *a;
    lost.first += a->n_words;
    lost.n_words = a->message->n_words - lost.first;
    const tc_timed_write *next = w->mux + 1;
    if (!lost.n_words || next->value == w->mux->value)
        return;
    if (w->n_arrivals > 1)
        tc_hazard_add(w->traffic, TC_HAZARD_DOUBT, w->receiver, a->mux_cycle,
                      "the mux of tile %" PRIu32 " is still open on cycle %" PRId64
                      ", and captures %s, the start of its next message (word %" PRIu32 ")",
                      w->tile, a->mux_cycle, tc_arrival_name(w->traffic, a).text, a->message->word);
    else if (!uptake_of(w->traffic, w->uptakes, a)->has_tail)
        tc_hazard_add(w->traffic, TC_HAZARD_DOUBT, w->receiver, next->cycle,
                      "the mux of tile %" PRIu32 " changes to %s on cycle %" PRId64
                      " (word %" PRIu32 "%s), which cuts off %s%s",
                      w->tile, tc_phrase_mux(next->value).text, next->cycle, next->word,
                      next->is_partners ? " of its partner's row" : "",
                      tc_arrival_name(w->traffic, &lost).text,
                      next->value < TC_TILES_MAX ? ": the two transfers overlap" : "");
}

static void check_window(const window *w)
{
    if (w->mux->value == TC_MUX_NEUTRAL ||
        w->mux->is_partners) /* the partner has the same window */
        return;
    if (w->end == TC_NEVER)
        tc_hazard_add(w->traffic, TC_HAZARD_NOTE, w->receiver, w->mux->cycle,
                      "the mux of tile %" PRIu32 " is not neutral when its row ends: it stays "
                      "connected to %s, whose later traffic would land here",
                      w->tile, tc_phrase_mux(w->mux->value).text);
    if (w->mux->value >= TC_TILES_MAX) {
        tc_hazard_add(
            w->traffic, TC_HAZARD_NOTE, w->receiver, w->mux->cycle,
            "the mux of tile %" PRIu32 " is set to 0x%" PRIx32 " (word %" PRIu32
            "), which is neither a tile nor neutral (0x640); the model takes it as silent",
            w->tile, w->mux->value, w->mux->word);
    } else if (!w->n_arrivals) {
        check_silence(w);
    } else {
        check_opening(w);
        check_closing(w);
        if (!uptake_of(w->traffic, w->uptakes, w->arrivals)->reaches_another_tile)
            tc_hazard_add(w->traffic, TC_HAZARD_FAULT, w->receiver, w->arrivals->mux_cycle,
                          "tile %" PRIu32 " is both the sender and the only receiver of a message; "
                          "loopback is known to work only inside a multicast",
                          w->tile);
    }
}

void tc_mux_hazards_find(tc_traffic *traffic)
{
    window w = {.traffic = traffic, .uptakes = count_uptakes(traffic)};
    size_t next = 0;
    for (; w.uptakes && w.receiver < traffic->n_calls; w.receiver++) {
        const tc_timeline *timeline = &traffic->timelines[w.receiver];
        w.tile = traffic->calls[w.receiver].tile;
        for (w.mux = timeline->muxes; w.mux < timeline->muxes + timeline->n_muxes; w.mux++) {
            w.end = tc_mux_end(timeline, w.mux);
            w.arrivals = next < traffic->n_arrivals ? &traffic->arrivals[next] : NULL;
            for (w.n_arrivals = 0;
                 next < traffic->n_arrivals && traffic->arrivals[next].mux == w.mux; next++)
                w.n_arrivals++;
            check_window(&w);
        }
    }
}
