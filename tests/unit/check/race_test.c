#include "engine/support/random.h"
#include "engine/support/text.h"
#include "tests/unit/check/tile_rig.h"
#include "tests/unit/test.h"

#define RACE TC_KIND_BIT(TC_WORKER_RACE)

static const char *last_message(const tc_tile_rig *rig)
{
    return rig->findings.n_items ? rig->findings.items[rig->findings.n_items - 1].message : "";
}

TEST(a_race_names_both_parties_whichever_has_the_higher_number)
{
    for (uint32_t first = 0; first < TC_CONTEXTS_MAX; first++) {
        for (uint32_t second = 0; second < TC_CONTEXTS_MAX; second++) {
            tc_tile_rig *rig = tc_tile_rig_start(TC_HALF);
            tc_tile_rig_store(rig, first, rig->y, 8, 2, 31);
            tc_tile_rig_store(rig, second, rig->y, 10, 2, 32);
            CHECK_EQUAL(tc_tile_rig_end(rig), first == second ? 0 : RACE);
            char wanted[200];
            snprintf(wanted, sizeof wanted,
                     "%s at tile.S:32 stores to y[5], and %s at tile.S:31 stores to y[4] in the "
                     "same 32-bit word",
                     tc_context_names[second], tc_context_names[first]);
            if (first != second)
                CHECK_CONTAINS(last_message(rig), wanted);
        }
    }
}

TEST(the_first_context_to_load_a_word_can_be_the_one_that_stores_to_it)
{
    tc_tile_rig *rig = tc_tile_rig_start(TC_FLOAT);
    tc_tile_rig_load(rig, 1, rig->z, 0, 4, 5);
    tc_tile_rig_load(rig, 4, rig->z, 0, 8, 6);
    tc_tile_rig_load(rig, 1, rig->z, 0, 4, 7);
    tc_tile_rig_store(rig, 1, rig->z, 0, 4, 8);
    CHECK_EQUAL(tc_tile_rig_end(rig), RACE);
    CHECK_CONTAINS(last_message(rig),
                   "worker 1 at tile.S:8 stores to z[0], and worker 4 at tile.S:6 loads it");
}

TEST(a_context_that_goes_on_with_a_contested_word_still_names_the_other)
{
    tc_tile_rig *rig = tc_tile_rig_start(TC_FLOAT);
    tc_tile_rig_store(rig, 5, rig->y, 0, 4, 1);
    tc_tile_rig_store(rig, 2, rig->y, 0, 4, 2);
    tc_tile_rig_load(rig, 2, rig->y, 0, 4, 3);
    CHECK_EQUAL(tc_tile_rig_end(rig), RACE);
    CHECK_CONTAINS(last_message(rig), "worker 2 at tile.S:3 loads y[0], and worker 5 at tile.S:1");
    CHECK_EQUAL(tc_tile_rig_author(rig, rig->y, 0), TC_BY_WORKER + 2);
}

TEST(the_supervisor_races_only_between_run_and_sync)
{
    enum { SUPERVISOR = 1 << TC_SUPERVISOR, WORKERS = SUPERVISOR - 1 };
    tc_tile_rig *rig = tc_tile_rig_start(TC_FLOAT);
    tc_tile_rig_store(rig, TC_SUPERVISOR, rig->y, 0, 4, 1);
    tc_checker_order(rig->checker, SUPERVISOR);
    for (uint32_t worker = 0; worker < 6; worker++) {
        tc_tile_rig_load(rig, worker, rig->y, 0, 4, 2);
        tc_tile_rig_store(rig, worker, rig->y, 4 + 4 * (int32_t)worker, 4, 3);
    }
    tc_checker_order(rig->checker, WORKERS);
    tc_tile_rig_load(rig, TC_SUPERVISOR, rig->y, 0, 28, 4);
    tc_checker_order(rig->checker, SUPERVISOR);
    tc_tile_rig_store(rig, 0, rig->y, 24, 4, 5);
    CHECK_EQUAL(rig->findings.n_items, 0);

    tc_tile_rig_load(rig, TC_SUPERVISOR, rig->y, 24, 4, 6);
    CHECK_EQUAL(tc_tile_rig_end(rig), RACE);
    CHECK_CONTAINS(last_message(rig), "the supervisor at tile.S:6 loads y[6], and worker 0 at "
                                      "tile.S:5 stores to it");
    CHECK_EQUAL(tc_tile_rig_author(rig, rig->y, 0), TC_BY_WORKER + TC_SUPERVISOR);
    CHECK_EQUAL(tc_tile_rig_author(rig, rig->y, 20), TC_BY_WORKER + 4);
    CHECK_EQUAL(tc_tile_rig_author(rig, rig->y, 24), TC_BY_WORKER + 0);
}

TEST(a_race_tells_an_earlier_vertex_from_this_one)
{
    tc_tile_rig *rig = tc_tile_rig_start(TC_FLOAT);
    tc_tile_rig_load(rig, 3, rig->z, 0, 4, 1);
    tc_checker_order(rig->checker, TC_MARK_CONTEXTS); /* it orders nothing between vertices */
    tc_tile_rig_next_vertex(rig);
    tc_tile_rig_store(rig, 3, rig->z, 4, 4, 2);
    tc_tile_rig_next_vertex(rig);
    tc_tile_rig_load(rig, 3, rig->z, 0, 4, 3);
    CHECK_EQUAL(rig->findings.n_items, 0);
    tc_tile_rig_store(rig, 3, rig->z, 0, 4, 4);
    CHECK_CONTAINS(last_message(rig), "and worker 3 of another vertex at tile.S:1 loads it");
    tc_tile_rig_store(rig, 0, rig->z, 4, 4, 5);
    CHECK_CONTAINS(last_message(rig), "and worker 3 of another vertex at tile.S:2 stores to it");
    tc_tile_rig_load(rig, 1, rig->z, 4, 4, 6);
    CHECK_CONTAINS(last_message(rig), "and worker 0 at tile.S:5 stores to it");
    CHECK_EQUAL(tc_tile_rig_end(rig), RACE);
}

/* The property test's own account of an access. Two are ordered if they come from one vertex, and
 * the earlier is by the same context or has been put in order. */
typedef struct {
    uint32_t vertex, context, start, end;
    bool is_store, is_ordered;
} event;

enum { N_EVENTS = 8 };

static bool conflict(const event *a, const event *b)
{
    if (a->vertex == b->vertex && (a->context == b->context || a->is_ordered))
        return false;
    if (a->is_store && b->is_store)
        return a->start / 4 <= (b->end - 1) / 4 && b->start / 4 <= (a->end - 1) / 4;
    return (a->is_store || b->is_store) && a->start < b->end && b->start < a->end;
}

static event random_event(tc_random *random, uint32_t vertex)
{
    static const uint32_t sizes[] = {1, 1, 2, 2, 4, 8, 11};
    const uint32_t size = sizes[tc_random_next(random) % TC_COUNT(sizes)];
    const uint32_t start = (uint32_t)(tc_random_next(random) % (48 / size)) * size;
    const uint32_t context = (uint32_t)(tc_random_next(random) % TC_CONTEXTS_MAX);
    return (event){vertex, context, start, start + size, tc_random_next(random) % 3 == 0, false};
}

/* A rival that is named must be real, and its line, if there is one, must be its own. */
static void check_rival(const char *message, const event *events, size_t n_earlier)
{
    bool is_real = false;
    for (size_t i = 0; i < n_earlier; i++) {
        const char *other =
            events[i].vertex != events[n_earlier].vertex ? " of another vertex" : "";
        const char *verb = events[i].is_store ? "stores" : "loads";
        char with_line[100], without[100];
        snprintf(with_line, sizeof with_line, "and %s%s at tile.S:%zu %s",
                 tc_context_names[events[i].context], other, i + 1, verb);
        snprintf(without, sizeof without, "and %s%s %s", tc_context_names[events[i].context], other,
                 verb);
        /* A stamp is for a word, so the line may be that of the rival's access to another byte. */
        is_real |= strstr(message, with_line) &&
                   events[i].start / 4 <= (events[n_earlier].end - 1) / 4 &&
                   events[n_earlier].start / 4 <= (events[i].end - 1) / 4;
        is_real |= strstr(message, without) && conflict(&events[i], &events[n_earlier]);
    }
    CHECK_THAT(is_real, "%s", message);
}

/* Appends the findings and the ranges to `log`, and returns how many accesses raced. */
static size_t play(uint64_t seed, bool avoids_fast_path, tc_text *log)
{
    tc_tile_rig *rig = tc_tile_rig_start(TC_UCHAR);
    rig->avoids_fast_path = avoids_fast_path;
    tc_random random = {seed};
    event events[N_EVENTS];
    for (uint32_t i = 0, vertex = 0; i < N_EVENTS; i++) {
        const uint64_t dice = tc_random_next(&random);
        if (dice % 8 == 0) {
            tc_tile_rig_next_vertex(rig);
            vertex++;
        } else if (dice % 8 == 1) {
            const uint8_t contexts = (uint8_t)(dice >> 8);
            tc_checker_order(rig->checker, contexts);
            for (size_t j = 0; j < i; j++)
                events[j].is_ordered |= contexts >> events[j].context & 1;
        }
        const event *e = &events[i];
        events[i] = random_event(&random, vertex);
        bool races = false;
        for (size_t j = 0; j < i; j++)
            races |= conflict(&events[j], e);
        const size_t n_before = rig->findings.n_items;
        (e->is_store ? tc_tile_rig_store : tc_tile_rig_load)(
            rig, e->context, rig->z, (int32_t)e->start, e->end - e->start, i + 1);
        CHECK_THAT(rig->findings.n_items == n_before + races, "seed %zu, access %u: %s",
                   (size_t)seed, i + 1, last_message(rig));
        if (races)
            check_rival(last_message(rig), events, i);
    }
    CHECK_EQUAL(tc_tile_rig_end(rig) & ~RACE, 0);
    for (size_t i = 0; i < rig->findings.n_items; i++)
        tc_text_printf(log, "%s\n", rig->findings.items[i].message);
    for (const tc_range *it = rig->step.ranges; it < rig->step.ranges + rig->step.n_ranges; it++)
        tc_text_printf(log, "%u %d %d %u\n", it->worker, it->is_write, (int)it->start, it->length);
    return rig->findings.n_items;
}

TEST(any_interleaving_races_exactly_where_two_accesses_conflict_on_both_paths)
{
    size_t n_races = 0, n_clean = 0;
    for (uint64_t seed = 1; seed <= 4000; seed++) {
        tc_text fast = {0}, slow = {0};
        const size_t found = play(seed, false, &fast);
        play(seed, true, &slow);
        CHECK_TEXT(tc_text_string(&fast), tc_text_string(&slow));
        n_races += found;
        n_clean += !found;
        tc_text_free(&fast);
        tc_text_free(&slow);
    }
    CHECK_THAT(n_races > 2000 && n_clean > 400, "%zu races, %zu clean", n_races, n_clean);
}
