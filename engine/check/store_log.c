/* Keeps a list of runs of stored words. Where they overlap, the highest serial number is right. */
#include "engine/check/store_log.h"

typedef struct {
    uint32_t tile, first_word, n_words;
} run_place;

struct tc_stored_words {
    tc_stored_words *earlier;
    run_place place;
    uint64_t serial;
    size_t step;
    const tc_vertex *vertex;
    uint64_t *cycles; /* NULL if they are not kept */
    tc_site sites[];
};

static tc_stored_words *new_run(tc_store_log *log, run_place place, tc_arena *arena)
{
    tc_stored_words *run = tc_arena_bytes(arena, sizeof *run + place.n_words * sizeof(tc_site));
    if (run) {
        *run = (tc_stored_words){.earlier = log->latest, .place = place};
        log->latest = run;
    }
    return run;
}

static tc_stored_words *find_or_make_run(tc_store_log *log, run_place place, tc_arena *arena)
{
    if (!log->vertices)
        return new_run(log, place, arena);
    void **kept = tc_map_place(&log->by_place, (tc_map_key){NULL, &place, sizeof place}, arena);
    if (kept && !*kept)
        *kept = new_run(log, place, arena);
    return kept ? *kept : NULL;
}

static const tc_vertex *storer_of(const tc_store_log *log, const tc_shadow *shadow, uint32_t word)
{
    const uint32_t age = tc_stamp_age(shadow->last_stores[word], log->now);
    return log->vertices && age < log->n_vertices ? log->vertices[log->n_vertices - 1 - age].vertex
                                                  : NULL;
}

static void add_run(tc_store_log *log, const tc_shadow *shadow, run_place place, bool keeps_cycles,
                    tc_arena *arena)
{
    tc_stored_words *run = find_or_make_run(log, place, arena);
    if (!run)
        return;
    run->serial = ++log->n_added;
    run->step = log->step;
    run->vertex = storer_of(log, shadow, place.first_word);
    if (keeps_cycles && !run->cycles)
        run->cycles = tc_arena_bytes(arena, place.n_words * sizeof(uint64_t));
    if (run->cycles)
        memcpy(run->cycles, shadow->store_cycles + place.first_word,
               place.n_words * sizeof(uint64_t));
    for (uint32_t i = 0; i < place.n_words; i++)
        run->sites[i] = tc_stamp_site(shadow->last_stores[place.first_word + i]);
}

/* The end of the bytes from `start` on that were all stored to, or that all were not. */
static uint32_t skip(const tc_shadow *shadow, uint32_t start, uint32_t end, bool stored)
{
    while (start < end && ((shadow->writers[start] & TC_MARK_CONTEXTS) != 0) == stored)
        start = tc_shadow_run_end(shadow->writers, start, end);
    return start;
}

/* The end of the words from `first` on that one vertex stored. */
static uint32_t skip_vertex(const tc_store_log *log, const tc_shadow *shadow, uint32_t first,
                            uint32_t end)
{
    if (!log->vertices || log->n_vertices == 1)
        return end;
    uint32_t word = first + 1;
    while (word < end && storer_of(log, shadow, word) == storer_of(log, shadow, first))
        word++;
    return word;
}

void tc_store_log_add(tc_store_log *log, const tc_shadow *shadow, uint32_t tile, tc_interval reach,
                      bool keeps_cycles, tc_arena *arena)
{
    tc_interval run = {reach.start, reach.start};
    while ((run.start = skip(shadow, run.end, reach.end, false)) < reach.end) {
        run.end = skip(shadow, run.start, reach.end, true);
        for (uint32_t word = run.start / 4, end = (run.end + 3) / 4, next; word < end;
             word = next) {
            next = skip_vertex(log, shadow, word, end);
            add_run(log, shadow, (run_place){tile, word, next - word}, keeps_cycles, arena);
        }
    }
}

tc_store tc_store_log_find(const tc_store_log *log, uint32_t tile, uint32_t address)
{
    tc_store store = {.site = TC_NO_SITE};
    uint64_t serial = 0;
    for (const tc_stored_words *it = log->latest; it; it = it->earlier) {
        const uint32_t word = address / 4 - it->place.first_word;
        if (it->place.tile != tile || word >= it->place.n_words || it->serial < serial)
            continue;
        serial = it->serial;
        store =
            (tc_store){it->sites[word], it->cycles ? it->cycles[word] : 0, it->step, it->vertex};
    }
    return store;
}
