/* Tests whole run folders: lanes, damage, resuming, merging and the manifest. */
#include "engine/support/file.h"
#include "tests/unit/test.h"
#include "tests/unit/trace/sample.h"

#include <unistd.h>
#include <zlib.h>

static const char *const run_files[] = {TC_MANIFEST_FILE, "lane-0.index.gz", "lane-0.trace.gz"};

typedef struct {
    tc_run *run;
    uint64_t n_cases, sum_of_ordinals;
} census;

static bool check_case(const tc_entry_summary *entry, void *context, tc_error *err)
{
    census *c = context;
    tc_arena arena = {0};
    tc_record record;
    sample s;
    sample_make(&s, entry->ordinal);
    bool ok = tc_run_read(c->run, entry->position, &arena, &record, err);
    if (ok) {
        CHECK_TEXT(record.id, s.id);
        CHECK(memcmp(record.tensors[1].final.whole, (const uint8_t *)s.y, sizeof s.y) == 0);
        CHECK(tc_hash_equal(entry->hashes.results, s.record.hashes.results));
        CHECK(!tc_entry_param(entry, "from") && entry->size_bytes == 64);
        CHECK_TEXT(tc_entry_param(entry, "to"), "half");
    }
    c->n_cases++;
    c->sum_of_ordinals += entry->ordinal;
    tc_arena_free(&arena);
    return ok;
}

/* How many cases the run has, numbered from 0; -1 on an error. */
static int64_t read_all(const char *folder, bool is_finished, tc_error *err)
{
    census c = {.run = tc_run_open(folder, err)};
    bool ok = c.run && tc_run_each(c.run, check_case, &c, err);
    if (ok) {
        CHECK_EQUAL(tc_run_is_finished(c.run), is_finished);
        CHECK_EQUAL(tc_run_count(c.run), c.n_cases);
        CHECK_EQUAL(c.sum_of_ordinals, c.n_cases * (c.n_cases - 1) / 2);
    }
    tc_run_close(c.run);
    return ok ? (int64_t)c.n_cases : -1;
}

static const char *finished_run(const char *name, uint64_t first, uint64_t end)
{
    tc_error err;
    const char *folder = sample_start_run(name);
    sample_write(folder, 0, first, end, 2, NULL);
    REQUIRE(tc_trace_finish(folder, end - first, &err));
    return folder;
}

typedef struct {
    char path[1024];
    tc_text bytes;
} stored_file;

static stored_file load(const char *folder, const char *name)
{
    tc_error err;
    stored_file file = {0};
    snprintf(file.path, sizeof file.path, "%s/%s", folder, name);
    REQUIRE(tc_file_read(file.path, 1 << 20, &file.bytes, &err));
    return file;
}

static void store(const stored_file *file, size_t length)
{
    unlink(file->path);
    FILE *out = fopen(file->path, "wb");
    REQUIRE(out && fwrite(file->bytes.bytes, 1, length, out) == length && fclose(out) == 0);
}

TEST(lanes_with_gaps_and_more_blocks_than_the_cache_read_back)
{
    tc_error err;
    const char *folder = sample_start_run("lanes");
    sample_write(folder, 7, 0, 300, 2, NULL);
    sample_write(folder, 2, 300, 5000, 5000, NULL);
    sample_write(folder, 4, 0, 0, 1, NULL);
    CHECK_EQUAL(read_all(folder, false, &err), 5000);
    CHECK(!tc_trace_finish(folder, 5001, &err));
    CHECK_CONTAINS(err.msg, "5000 cases, not 5001");
    REQUIRE(tc_trace_finish(folder, 5000, &err));
    CHECK_EQUAL(read_all(folder, true, &err), 5000);
}

TEST(a_run_may_have_no_cases)
{
    tc_error err;
    CHECK_EQUAL(read_all(finished_run("empty", 0, 0), true, &err), 0);
}

TEST(a_case_is_found_by_its_whole_id_alone)
{
    tc_error err;
    tc_arena arena = {0};
    tc_record record;
    tc_run *run = tc_run_open(finished_run("find", 0, 40), &err);
    bool is_found;
    uint64_t position;
    REQUIRE(run && tc_run_find(run, "s/t/n=31", &is_found, &position, &err) && is_found);
    REQUIRE(tc_run_read(run, position, &arena, &record, &err));
    CHECK_TEXT(record.id, "s/t/n=31");
    CHECK(tc_run_find(run, "s/t/n=", &is_found, &position, &err) && !is_found);
    tc_run_close(run);
    tc_arena_free(&arena);
}

static void check_blames(const char *folder, const char *name)
{
    tc_error err = {0};
    REQUIRE(read_all(folder, true, &err) == -1);
    REQUIRE(!err.is_system && (strstr(err.file, name) || strstr(err.msg, name)));
}

TEST(any_damage_to_a_finished_run_names_the_file)
{
    const char *folder = finished_run("damage", 0, 3);
    for (size_t i = 0; i < TC_COUNT(run_files); i++) {
        stored_file file = load(folder, run_files[i]);
        uint8_t *bytes = (uint8_t *)file.bytes.bytes;
        for (size_t bit = 0; bit < 8 * file.bytes.length; bit++) {
            bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
            store(&file, file.bytes.length);
            check_blames(folder, run_files[i]);
            bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        }
        for (size_t length = 0; length < file.bytes.length; length++) {
            store(&file, length);
            check_blames(folder, run_files[i]);
        }
        store(&file, file.bytes.length + 1);
        check_blames(folder, run_files[i]);
        unlink(file.path);
        check_blames(folder, run_files[i]);
        store(&file, file.bytes.length);
        tc_text_free(&file.bytes);
    }
    tc_error err;
    CHECK_EQUAL(read_all(folder, true, &err), 3);
}

TEST(a_lane_torn_anywhere_resumes_after_its_last_whole_block)
{
    tc_error err;
    const char *folder = sample_start_run("torn");
    sample_write(folder, 0, 0, 4, 2, NULL);
    stored_file files[] = {load(folder, run_files[1]), load(folder, run_files[2])};
    for (size_t torn = 0; torn < 2; torn++) {
        int64_t n_kept = -1;
        for (size_t length = 0; length < files[torn].bytes.length; length++) {
            store(&files[torn], length);
            store(&files[!torn], files[!torn].bytes.length);
            n_kept = read_all(folder, false, &err);
            REQUIRE(n_kept == 0 || n_kept == 2);
            sample_write(folder, 0, (uint64_t)n_kept, 4, 2, NULL);
            REQUIRE(read_all(folder, false, &err) == 4);
        }
        CHECK_EQUAL(n_kept, 2);
    }
    store(&files[0], files[0].bytes.length - 1);
    CHECK(tc_trace_finish(folder, 2, &err));
    CHECK_EQUAL(read_all(folder, true, &err), 2);
    tc_text_free(&files[0].bytes);
    tc_text_free(&files[1].bytes);
}

TEST(shards_are_copied_into_one_lane)
{
    tc_error err;
    const char *shards[] = {finished_run("shard-1", 5, 9), finished_run("shard-2", 0, 5)};
    const char *folder = sample_start_run("merged");
    tc_trace_writer *writer = tc_trace_writer_open(folder, 0, &err);
    for (size_t i = 0; i < TC_COUNT(shards); i++) {
        tc_run *shard = tc_run_open(shards[i], &err);
        REQUIRE(writer && shard && tc_trace_writer_copy_run(writer, shard, &err));
        tc_run_close(shard);
    }
    CHECK_EQUAL(tc_trace_writer_n_cases(writer), 9);
    tc_trace_writer_close(writer);
    CHECK(tc_trace_finish(folder, 9, &err));
    CHECK_EQUAL(read_all(folder, true, &err), 9);
}

static void add_unknown_section(sample *s, uint64_t number)
{
    static const tc_unknown_section section = {900, false, 5, (const uint8_t *)"later"};
    s->record.n_unknown_sections = number % 2;
    s->record.unknown_sections = &section;
}

TEST(unknown_sections_survive_copying)
{
    tc_error err;
    const char *shard_folder = sample_start_run("later-shard"), *folder = sample_start_run("later");
    sample_write(shard_folder, 0, 0, 4, 4, add_unknown_section);
    tc_trace_writer *writer = tc_trace_writer_open(folder, 0, &err);
    tc_run *shard = tc_run_open(shard_folder, &err);
    REQUIRE(writer && shard && tc_trace_writer_copy_run(writer, shard, &err));
    tc_run_close(shard);
    tc_trace_writer_close(writer);
    CHECK_EQUAL(read_all(folder, false, &err), 4);

    tc_arena arena = {0};
    tc_record record;
    bool is_found;
    uint64_t position;
    tc_run *run = tc_run_open(folder, &err);
    REQUIRE(run && tc_run_find(run, "s/t/n=3", &is_found, &position, &err) && is_found);
    REQUIRE(tc_run_read(run, position, &arena, &record, &err));
    tc_run_close(run);
    REQUIRE(record.n_unknown_sections == 1 && record.unknown_sections->size_bytes == 5);
    CHECK(memcmp(record.unknown_sections->bytes, "later", 5) == 0);
    tc_arena_free(&arena);
}

TEST(a_frame_cannot_pass_for_one_of_another_version)
{
    const char *folder = finished_run("relabelled", 0, 1);
    stored_file file = load(folder, run_files[1]);
    REQUIRE(memcmp(file.bytes.bytes + 12, "T3", 2) == 0);
    file.bytes.bytes[13] = 'C';
    store(&file, file.bytes.length);
    tc_error err;
    bool is_found;
    uint64_t position;
    tc_run *run = tc_run_open(folder, &err);
    REQUIRE(run);
    CHECK(!tc_run_find(run, "inflates nothing", &is_found, &position, &err));
    CHECK_CONTAINS(err.msg, "damaged");
    tc_run_close(run);
    tc_text_free(&file.bytes);
}

TEST(both_files_of_a_lane_are_ordinary_gzip)
{
    const char *folder = finished_run("gzip", 0, 5);
    const char *const wanted[] = {NULL, "s/t/n=4", "custom"};
    for (size_t i = 1; i < TC_COUNT(run_files); i++) {
        stored_file file = load(folder, run_files[i]);
        char plain[8192];
        gzFile in = gzopen(file.path, "rb");
        int length = gzread(in, plain, sizeof plain);
        CHECK(!gzdirect(in));
        CHECK_EQUAL(gzclose(in), Z_OK);
        CHECK(length > 0 && memmem(plain, (size_t)length, wanted[i], strlen(wanted[i])));
        tc_text_free(&file.bytes);
    }
}

TEST(manifest_lines_keep_their_order_and_any_bytes)
{
    tc_error err;
    tc_arena arena = {0};
    tc_manifest written = {0}, read;
    const char *folder = sample_start_run("lines"), *odd = " a\\x41\nend 3\r\xff ";
    tc_manifest_add(&written, &arena, TC_MANIFEST_KEY_SET, "%s", odd);
    tc_manifest_add(&written, &arena, TC_MANIFEST_KEY_SET, "%s", "");
    REQUIRE(tc_manifest_write(&written, folder, &err) && tc_trace_finish(folder, 0, &err));
    REQUIRE(tc_manifest_read(&read, folder, &arena, &err) && read.n_lines == 2);
    CHECK_TEXT(tc_manifest_get(&read, TC_MANIFEST_KEY_SET), odd);
    CHECK_TEXT(read.lines[1].value, "");
    CHECK(tc_manifest_get(&read, TC_MANIFEST_KEY_LABEL) == NULL);
    tc_arena_free(&arena);
}

TEST(a_newer_version_is_refused_by_name)
{
    tc_error err;
    const char *folder = finished_run("newer", 0, 1);
    stored_file file = load(folder, TC_MANIFEST_FILE);
    strchr(file.bytes.bytes, '\n')[-1] = '7';
    store(&file, file.bytes.length);
    CHECK(!tc_run_open(folder, &err));
    CHECK_CONTAINS(err.msg, "format version 7");
    CHECK_CONTAINS(err.msg, "up to version 3");
    tc_text_free(&file.bytes);
}
