/* Keeps and reports the hazards of an exchange, and looks up its messages. */
#include "engine/exchange/traffic.h"

#include <inttypes.h>

const tc_message *tc_message_from(const tc_timeline *timeline, int64_t cycle)
{
    size_t low = 0;
    for (size_t high = timeline->n_messages; low < high;) {
        const size_t middle = (low + high) / 2;
        if (timeline->messages[middle].cycle + timeline->messages[middle].n_words <= cycle)
            low = middle + 1;
        else
            high = middle;
    }
    return timeline->messages + low;
}

void tc_hazard_add(tc_traffic *traffic, tc_hazard_level level, size_t call, int64_t cycle,
                   const char *fmt, ...)
{
    size_t *n_hazards = &traffic->n_hazards[level];
    if (*n_hazards == TC_HAZARDS_KEPT)
        return;
    va_list args;
    va_start(args, fmt);
    const char *text = tc_arena_vprintf(traffic->arena, fmt, args);
    va_end(args);
    for (size_t i = 0; text && i < *n_hazards; i++)
        if (strcmp(traffic->hazards[level][i].text, text) == 0)
            return;
    if (text)
        traffic->hazards[level][(*n_hazards)++] =
            (tc_hazard){traffic->calls[call].tile, cycle, text};
}

void tc_hazards_report(const tc_traffic *traffic, tc_hazard_level level, tc_kind kind,
                       const char *prefix)
{
    tc_findings *findings = tc_machine_program(traffic->machine)->findings;
    for (size_t i = 0; i < traffic->n_hazards[level]; i++) {
        const tc_hazard *hazard = &traffic->hazards[level][i];
        tc_finding *finding = tc_findings_add(findings, kind, "%s%s", prefix, hazard->text);
        finding->tile = (int32_t)hazard->tile;
        if (kind != TC_NOTE && hazard->cycle != TC_NEVER)
            finding->moment = tc_machine_exchange_moment(traffic->machine, hazard->cycle);
    }
}

void tc_hazards_note(const tc_traffic *traffic, tc_hazard_level first)
{
    const tc_findings *findings = tc_machine_program(traffic->machine)->findings;
    for (tc_hazard_level level = first; level < TC_HAZARD_SLACK; level++)
        tc_hazards_report(traffic, level, tc_findings_hazard(findings, TC_EXCHANGE_FAULT), "");
    tc_hazards_report(traffic, TC_HAZARD_SLACK, TC_NOTE, "");
    tc_hazards_report(traffic, TC_HAZARD_GUESS, TC_NOTE, "");
}

tc_phrase tc_delivery_late_pointer(const tc_traffic *traffic, const tc_delivery *delivery)
{
    const tc_timeline *timeline = &traffic->timelines[delivery->words.receiver];
    const tc_timed_write *next = delivery->pointer ? delivery->pointer + 1 : timeline->pointers;
    tc_phrase phrase = {""};
    if (next < timeline->pointers + timeline->n_pointers)
        tc_phrase_add(&phrase,
                      "; the pointer is set on cycle %" PRId64 " (word %" PRIu32
                      "), which is %" PRId64 " cycle%s late",
                      next->cycle, next->word, next->cycle - delivery->store_cycle,
                      tc_plural((uint64_t)(next->cycle - delivery->store_cycle)));
    return phrase;
}

tc_phrase tc_arrival_name(const tc_traffic *traffic, const tc_arrival *words)
{
    tc_phrase name = {""};
    tc_phrase_add(&name, "%s from tile %" PRIu32,
                  tc_phrase_span("word", words->first, words->n_words).text,
                  traffic->calls[words->sender].tile);
    return name;
}
