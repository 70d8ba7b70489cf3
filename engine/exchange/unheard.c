/* Sorts the arrivals by where they come from, and looks for gaps in each sender's messages. */
#include "engine/exchange/unheard.h"

#include <inttypes.h>
#include <stdlib.h>

static int by_origin(const void *left, const void *right)
{
    const tc_arrival *a = *(const tc_arrival *const *)left, *b = *(const tc_arrival *const *)right;
    if (a->sender != b->sender)
        return a->sender < b->sender ? -1 : 1;
    if (a->message != b->message)
        return a->message < b->message ? -1 : 1;
    return (a->first > b->first) - (a->first < b->first);
}

static void note_gap(tc_traffic *t, size_t sender, const tc_message *m, int64_t first, int64_t end)
{
    tc_hazard_add(
        t, TC_HAZARD_NOTE, sender, m->cycle + first,
        "no tile receives what tile %" PRIu32 " sends on %s: no mux lets through %s of "
        "its send (word %" PRIu32 ")",
        t->calls[sender].tile, tc_phrase_span("cycle", m->cycle + first, end - first).text,
        end - first == m->n_words ? "any" : tc_phrase_span("word", first, end - first).text,
        m->word);
}

/* A lost head or tail is a hazard of the mux that cut it off. */
static void check_sender(tc_traffic *t, size_t sender, const tc_arrival *const *heard,
                         const tc_arrival *const *end)
{
    const tc_timeline *timeline = &t->timelines[sender];
    if (heard == end && timeline->n_messages) {
        tc_hazard_add(t, TC_HAZARD_NOTE, sender, timeline->messages->cycle,
                      "tile %" PRIu32 " sends, but no mux lets any of its words through",
                      t->calls[sender].tile);
        return;
    }
    for (const tc_message *m = timeline->messages; m < timeline->messages + timeline->n_messages;
         m++) {
        int64_t heard_until = 0;
        for (; heard < end && (*heard)->message == m; heard++) {
            if (heard_until && heard_until < (*heard)->first)
                note_gap(t, sender, m, heard_until, (*heard)->first);
            heard_until = TC_MAX(heard_until, (*heard)->first + (*heard)->n_words);
        }
        if (!heard_until)
            note_gap(t, sender, m, 0, m->n_words);
    }
}

void tc_unheard_find(tc_traffic *traffic, size_t n_rivals, size_t chosen)
{
    const tc_arrival **sorted = TC_NEW(traffic->arena, const tc_arrival *, traffic->n_arrivals);
    if (!sorted)
        return;
    for (size_t i = 0; i < traffic->n_arrivals; i++)
        sorted[i] = &traffic->arrivals[i];
    qsort(sorted, traffic->n_arrivals, sizeof *sorted, by_origin);
    for (size_t sender = 0, next = 0; sender < traffic->n_calls; sender++) {
        const size_t first = next;
        while (next < traffic->n_arrivals && sorted[next]->sender == sender)
            next++;
        if (sender >= n_rivals || sender == chosen)
            check_sender(traffic, sender, sorted + first, sorted + next);
    }
}
