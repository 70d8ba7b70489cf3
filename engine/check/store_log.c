/* Keeps a list of runs of stored words, from the latest to the earliest. */
#include "engine/check/store_log.h"

struct tc_stored_words {
    const tc_stored_words *earlier;
    uint32_t tile, first_word, n_words;
    const uint64_t *cycles; /* NULL if they are not kept */
    tc_site sites[];
};

static void add_run(tc_store_log *log, const tc_shadow *shadow, uint32_t tile, tc_interval run,
                    bool keeps_cycles, tc_arena *arena)
{
    const uint32_t first_word = run.start / 4, n_words = (run.end + 3) / 4 - first_word;
    tc_stored_words *added = tc_arena_bytes(arena, sizeof *added + n_words * sizeof(tc_site));
    if (!added)
        return;
    *added = (tc_stored_words){log->latest, tile, first_word, n_words, NULL};
    if (keeps_cycles)
        added->cycles =
            tc_arena_copy(arena, shadow->store_cycles + first_word, n_words * sizeof(uint64_t));
    for (uint32_t i = 0; i < n_words; i++)
        added->sites[i] = tc_stamp_site(shadow->last_stores[first_word + i]);
    log->latest = added;
}

/* The end of the bytes from `start` on that were all stored to, or that all were not. */
static uint32_t skip(const tc_shadow *shadow, uint32_t start, uint32_t end, bool stored)
{
    while (start < end && ((shadow->writers[start] & TC_MARK_CONTEXTS) != 0) == stored)
        start = tc_shadow_run_end(shadow->writers, start, end);
    return start;
}

void tc_store_log_add(tc_store_log *log, const tc_shadow *shadow, uint32_t tile, tc_interval reach,
                      bool keeps_cycles, tc_arena *arena)
{
    tc_interval run = {reach.start, reach.start};
    while ((run.start = skip(shadow, run.end, reach.end, false)) < reach.end) {
        run.end = skip(shadow, run.start, reach.end, true);
        add_run(log, shadow, tile, run, keeps_cycles, arena);
    }
}

tc_store tc_store_log_find(const tc_store_log *log, uint32_t tile, uint32_t address)
{
    for (const tc_stored_words *it = log->latest; it; it = it->earlier) {
        const uint32_t word = address / 4 - it->first_word;
        if (it->tile == tile && word < it->n_words)
            return (tc_store){it->sites[word], it->cycles ? it->cycles[word] : 0};
    }
    return (tc_store){TC_NO_SITE, 0};
}
