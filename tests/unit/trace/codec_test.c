/* Tests that the contents of sections read back as they were written, and that damage is safe. */
#include "engine/diff/compare.h"
#include "engine/trace/sections.h"
#include "tests/unit/test.h"
#include "tests/unit/trace/assembly_sample.h"

static bool decode(const char *bytes, size_t size_bytes, tc_arena *arena, tc_record *record)
{
    tc_wire in = tc_wire_over(bytes, size_bytes);
    return tc_sections_read_record(&in, arena, record);
}

TEST(numbers_are_leb128_and_zigzag)
{
    tc_text out = {0};
    tc_wire_put(&out, 624485);
    tc_wire_put_signed(&out, -2);
    tc_wire_put_signed(&out, INT64_MIN);
    CHECK(memcmp(out.bytes, "\xe5\x8e\x26\x03", 4) == 0);
    tc_wire in = tc_wire_over(out.bytes, out.length);
    CHECK_EQUAL(tc_wire_get32(&in), 624485);
    CHECK_EQUAL(tc_wire_unzigzag(tc_wire_get64(&in)), -2);
    CHECK_EQUAL(tc_wire_unzigzag(tc_wire_get64(&in)), INT64_MIN);
    CHECK(!in.failed);
    CHECK_TEXT(tc_wire_get_string(&in), "");
    CHECK(in.failed);
    tc_text_free(&out);
}

TEST(a_record_survives_a_round_trip)
{
    sample s;
    sample_make(&s, 7);
    sample_overrun(&s);
    s.activities[0].worker = s.ranges[0].worker = TC_SUPERVISOR;
    s.steps[1].n_dropped_ranges = 9;
    s.steps[0].events[1].is_wide = true;
    s.finding.moment = (tc_moment){TC_EXCHANGE_CLOCK, 1, -3};
    s.record.tile_total = (tc_tile_total){true, 1471, 9000, 64, 1500};
    s.steps[1].dropped_ranges_hash = UINT64_MAX;
    tc_text stored = {0}, again = {0};
    tc_arena arena = {0};
    tc_record record;
    sample_encode(&stored, &s.record);
    REQUIRE(decode(stored.bytes, stored.length, &arena, &record));

    CHECK_TEXT(record.params[1].value, "a.c");
    CHECK(record.params[1].is_method);
    CHECK_EQUAL(record.findings[0].index, -5);
    CHECK_EQUAL(record.findings[0].worker, -1);
    CHECK_EQUAL(record.findings[0].source.line, 12);
    CHECK(record.findings[0].expected == NULL);
    CHECK(memcmp(record.tensors[1].final.whole, (const uint8_t *)s.y, sizeof s.y) == 0);
    CHECK(memcmp(record.tensors[1].guards->authors, s.guard_authors, sizeof s.guard_authors) == 0);
    CHECK_EQUAL(record.outcome.steps[0].events[1].peer_cycle, 2);
    CHECK(record.outcome.steps[0].events[1].is_wide && !record.outcome.steps[0].events[0].is_wide);
    CHECK(record.findings[0].moment.clock == TC_EXCHANGE_CLOCK &&
          record.findings[0].moment.step == 1);
    CHECK_EQUAL(record.findings[0].moment.cycle, -3);
    CHECK_EQUAL(record.outcome.steps[1].activities[0].worker, 6);
    CHECK_EQUAL(record.outcome.steps[1].ranges[0].worker, 6);
    CHECK_EQUAL(record.outcome.steps[1].ranges[1].length, 18);
    CHECK_EQUAL(record.outcome.steps[1].dropped_ranges_hash, UINT64_MAX);
    CHECK(record.tile_total.is_known && record.tile_total.tile == 1471);
    CHECK_EQUAL(record.tile_total.data_bytes, 9000);
    CHECK_EQUAL(record.tile_total.state_bytes, 64);
    CHECK_EQUAL(record.tile_total.code_bytes, 1500);
    sample_encode(&again, &record);
    CHECK(again.length == stored.length && memcmp(again.bytes, stored.bytes, stored.length) == 0);
    tc_text_free(&stored);
    tc_text_free(&again);
    tc_arena_free(&arena);
}

TEST(chunks_survive_a_round_trip)
{
    static const uint8_t last[12] = "short chunk";
    const tc_chunk chunks[] = {{11, NULL}, {22, last}};
    sample s;
    sample_make(&s, 0);
    s.tensors[1].n_elems = TC_CHUNK_BYTES / 4 + 3;
    s.tensors[1].final = (tc_record_bytes){.n_chunks = 2, .chunks = chunks};
    tc_text stored = {0};
    tc_arena arena = {0};
    tc_record record;
    sample_encode(&stored, &s.record);
    REQUIRE(decode(stored.bytes, stored.length, &arena, &record));
    const tc_record_bytes *final = &record.tensors[1].final;
    REQUIRE(!final->whole && final->n_chunks == 2);
    CHECK(final->chunks[0].hash == 11 && !final->chunks[0].bytes);
    CHECK_TEXT((const char *) final->chunks[1].bytes, "short chunk");
    tc_text_free(&stored);
    tc_arena_free(&arena);
}

static void add_page(sample *s, tc_tensor_page *page)
{
    *page = (tc_tensor_page){.tensor = 1, .hash = 77, .bytes = (const uint8_t *)s->y};
    s->steps[1].pages = page;
    s->steps[1].n_pages = 1;
    s->record.outcome.has_pages = true;
}

TEST(pages_survive_a_round_trip_unless_they_point_nowhere)
{
    tc_arena arena = {0};
    for (uint32_t damage = 0; damage < 2; damage++) {
        sample s;
        tc_tensor_page page;
        sample_make(&s, 7);
        add_page(&s, &page);
        page.bytes = damage ? NULL : page.bytes;
        page.number = damage;
        tc_text stored = {0};
        tc_record record;
        sample_encode(&stored, &s.record);
        REQUIRE(decode(stored.bytes, stored.length, &arena, &record) == !damage);
        if (!damage) {
            const tc_step_outcome *step = &record.outcome.steps[1];
            REQUIRE(step->n_pages == 1 && step->pages->hash == 77 && step->pages->bytes);
            CHECK(memcmp(step->pages->bytes, (const uint8_t *)s.y, sizeof s.y) == 0);
        }
        tc_text_free(&stored);
    }
    tc_arena_free(&arena);
}

static void make_assembly(assembly_sample *s)
{
    assembly_sample_make(s, (const char *[]){"nop", "br loop", "exitz $mzero"}, "ababc");
    s->lines[1].calls = "in M, called at k.S:9";
    s->lines[2].source.file = "other.S";
    s->lines[2].is_supervisors = true;
    s->writes[4] = (tc_register_write){17, 0xdeadbeef, 0xff00};
    s->histories->n_issued = 700;
}

TEST(profiles_and_histories_survive_a_round_trip)
{
    static assembly_sample s;
    make_assembly(&s);
    tc_text stored = {0};
    tc_arena arena = {0};
    tc_record record;
    sample_encode(&stored, &s.base.record);
    REQUIRE(decode(stored.bytes, stored.length, &arena, &record));
    CHECK(record.outcome.has_cycles && record.outcome.cycles_origin == TC_CYCLES_SIMULATED);
    const tc_activity *activities = record.outcome.steps[1].activities;
    CHECK(!activities[0].is_simulated && activities[1].is_simulated);
    REQUIRE(record.n_profiles == 1 && record.profiles->n_lines == 3 && record.n_vertices == 1);
    const tc_profile_line *lines = record.profiles->lines;
    CHECK(!lines[0].calls && lines[1].count == 2 && lines[1].cycles == 12);
    CHECK_TEXT(lines[1].calls, "in M, called at k.S:9");
    CHECK_TEXT(lines[1].source.file, "k.S");
    CHECK_TEXT(lines[2].source.file, "other.S");
    CHECK(lines[2].is_supervisors && lines[2].address == 0x4c008 && lines[2].source.line == 3);
    const tc_history *history = record.vertices->histories;
    REQUIRE(history->worker == 1 && history->n_issued == 700 && history->n_kept == 5);
    const tc_issued *last = &history->kept[4];
    CHECK(last->line == 2 && last->cycle == 24 && last->n_writes == 1);
    CHECK(last->writes->number == 17 && last->writes->bits == 0xdeadbeef &&
          last->writes->unknown == 0xff00);
    tc_text_free(&stored);
    tc_arena_free(&arena);
}

TEST(a_history_that_points_nowhere_is_refused)
{
    static assembly_sample s;
    tc_arena arena = {0};
    for (int damage = 0; damage < 7; damage++) {
        make_assembly(&s);
        s.vertex.step += damage == 0;
        s.vertex.profile += damage == 1;
        s.issued[4].line += damage == 2;
        s.writes[0].number = damage == 3 ? 32 : 0;
        s.issued[0].n_writes = damage == 4 ? TC_GROUP_WRITES_MAX + 1 : 1;
        s.histories->n_issued = damage == 5 ? 4 : 5;
        s.histories->worker = damage == 6 ? TC_CONTEXTS_MAX : 0;
        tc_text stored = {0};
        tc_record record;
        sample_encode(&stored, &s.base.record);
        CHECK_THAT(!decode(stored.bytes, stored.length, &arena, &record), "damage %d", damage);
        tc_text_free(&stored);
    }
    tc_arena_free(&arena);
}

/* Checksums stop accidents before the decoder, so this reaches it directly. */
TEST(a_damaged_record_is_refused_or_safe_to_compare)
{
    static assembly_sample s;
    make_assembly(&s);
    s.histories->n_issued = s.histories->n_kept;
    sample_overrun(&s.base);
    tc_text stored = {0};
    tc_arena arena = {0};
    tc_record record;
    sample_encode(&stored, &s.base.record);
    for (size_t length = 0; length < stored.length; length++)
        CHECK(!decode(stored.bytes, length, &arena, &record));

    size_t n_refused = 0, n_changed = 0;
    for (size_t bit = 0; bit < 8 * stored.length; bit++) {
        tc_arena_reset(&arena);
        uint8_t *copy = tc_arena_copy(&arena, stored.bytes, stored.length);
        copy[bit / 8] ^= (uint8_t)(1 << bit % 8);
        if (!decode((const char *)copy, stored.length, &arena, &record)) {
            n_refused++;
            continue;
        }
        tc_changes changes;
        tc_changes_start(&changes, 0, &arena);
        record.has_hashes = false;
        tc_compare_records(&s.base.record, &record, 0, &changes);
        n_changed += changes.kinds != 0;
    }
    CHECK(n_refused > 0 && n_changed > 0);
    tc_text_free(&stored);
    tc_arena_free(&arena);
}

TEST(a_value_from_a_later_release_is_refused_by_name)
{
    enum { LATER = 40 };
    static const char *const names[] = {"status",     "element type", "tensor role", "step kind",
                                        "event kind", "context",      "context"};
    tc_arena arena = {0};
    for (size_t i = 0; i < TC_COUNT(names); i++) {
        sample s;
        sample_make(&s, 0);
        s.record.status = i == 0 ? (tc_status)LATER : TC_PASS;
        s.tensors[0].role = i == 2 ? (tc_role)LATER : TC_ROLE_IN;
        s.steps[0].kind = i == 3 ? (tc_step_kind)LATER : TC_STEP_EXCHANGE;
        s.events[0].kind = i == 4 ? (tc_event_kind)LATER : TC_EVENT_SEND;
        s.activities[0].worker = i == 5 ? LATER : 0;
        s.ranges[0].worker = i == 6 ? LATER : 0;
        tc_text stored = {0};
        sample_encode(&stored, &s.record);
        if (i == 1) { /* the writer needs a type's size, so this one is changed afterwards */
            char *tensor = memmem(stored.bytes, stored.length, "\2x\0\14", 4);
            REQUIRE(tensor);
            tensor[3] = LATER;
        }
        tc_record record;
        tc_wire in = tc_wire_over(stored.bytes, stored.length);
        REQUIRE(!tc_sections_read_record(&in, &arena, &record) && in.unknown);
        CHECK_TEXT(in.unknown, names[i]);
        CHECK_EQUAL(in.unknown_number, LATER);
        tc_text_free(&stored);
    }
    tc_arena_free(&arena);
}
