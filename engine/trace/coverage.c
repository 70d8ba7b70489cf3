/* Encodes the map and the hits as docs/trace-format.md gives them, and reads them back. */
#include "engine/trace/coverage.h"

#include "engine/support/file.h"
#include "engine/trace/wire.h"

void tc_coverage_encode_map(tc_text *out, const tc_coverage_map *map)
{
    tc_wire_put(out, map->n_files);
    for (size_t i = 0; i < map->n_files; i++) {
        tc_wire_put_string(out, map->files[i].path);
        tc_wire_put_string(out, map->files[i].text);
    }
    tc_wire_put(out, map->n_points);
    for (size_t i = 0; i < map->n_points; i++) {
        const tc_point *it = &map->points[i];
        const uint32_t numbers[] = {it->file, it->line, it->branch, it->way};
        for (size_t j = 0; j < TC_COUNT(numbers); j++)
            tc_wire_put(out, numbers[j]);
    }
}

void tc_coverage_encode_hits(tc_text *out, const tc_hits *hits)
{
    for (size_t i = 0; i < hits->n_reached; i++) {
        tc_wire_put(out, hits->reached[i]);
        tc_wire_put(out, hits->counts[hits->reached[i]]);
    }
}

static void hash_map(const tc_text *map, char digits[TC_HASH_DIGITS + 1])
{
    tc_hash_format(tc_hash_bytes(tc_text_string(map), map->length), digits);
}

void tc_coverage_vouch(tc_manifest *manifest, const tc_text *map, tc_arena *arena)
{
    char digits[TC_HASH_DIGITS + 1];
    hash_map(map, digits);
    tc_manifest_add(manifest, arena, TC_MANIFEST_KEY_COVERAGE, "%s", digits);
}

static const char *name_map(const char *folder, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/" TC_COVERAGE_FILE, folder);
    return path;
}

bool tc_coverage_write_map(const char *folder, const tc_text *map, tc_error *err)
{
    char path[PATH_MAX];
    return tc_file_replace(name_map(folder, path), map->bytes, map->length, err);
}

static bool fail_damaged(const char *folder, tc_error *err)
{
    char path[PATH_MAX];
    return tc_fail(err, TC_IN_FILE(name_map(folder, path)),
                   "the run's coverage is damaged; restore this file, or run the cases again");
}

bool tc_coverage_read_map(const char *folder, const tc_manifest *manifest, tc_text *map,
                          tc_error *err)
{
    char path[PATH_MAX], digits[TC_HASH_DIGITS + 1];
    const char *vouched = tc_manifest_get(manifest, TC_MANIFEST_KEY_COVERAGE);
    if (!vouched)
        return tc_fail(
            err, TC_IN_FILE(folder),
            "this run has counted no coverage; run its cases again, with --coverage FILE");
    if (!tc_file_read(name_map(folder, path), INT_MAX, map, err))
        return false;
    hash_map(map, digits);
    return strcmp(digits, vouched) == 0 || fail_damaged(folder, err);
}

static void decode_map(tc_wire *in, tc_arena *arena, tc_coverage_map *map)
{
    map->n_files = tc_wire_get(in, tc_wire_left(in));
    map->files = TC_NEW(arena, tc_covered_file, map->n_files);
    for (size_t i = 0; map->files && i < map->n_files; i++) {
        map->files[i].path = tc_wire_get_string(in);
        map->files[i].text = tc_wire_get_string(in);
    }
    map->n_points = tc_wire_get(in, map->n_files ? tc_wire_left(in) : 0);
    map->points = TC_NEW(arena, tc_point, map->n_points);
    for (size_t i = 0; map->points && i < map->n_points; i++) {
        map->points[i].file = (uint32_t)tc_wire_get(in, map->n_files - 1);
        map->points[i].line = tc_wire_get32(in);
        map->points[i].branch = tc_wire_get32(in);
        map->points[i].way = tc_wire_get32(in);
    }
}

typedef struct {
    const char *folder;
    tc_run_coverage *coverage;
} adder;

static bool add_entry(const tc_entry_summary *entry, void *context, tc_error *err)
{
    const adder *a = context;
    tc_hits *hits = &a->coverage->hits;
    a->coverage->n_stopped += entry->status != TC_SKIP && !entry->has_hashes;
    if (!entry->hits)
        return true;
    tc_wire in = tc_wire_over(entry->hits, entry->hits_bytes);
    while (tc_wire_left(&in)) {
        const uint32_t point = tc_wire_get32(&in);
        tc_hits_add(hits, point, point < hits->n_points ? tc_wire_get64(&in) : tc_wire_fail(&in));
    }
    return !in.failed || fail_damaged(a->folder, err);
}

bool tc_run_read_coverage(tc_run *run, tc_arena *arena, tc_run_coverage *coverage, tc_error *err)
{
    const char *folder = tc_run_folder(run);
    tc_text map = {0};
    *coverage = (tc_run_coverage){0};
    if (!tc_coverage_read_map(folder, tc_run_manifest(run), &map, err)) {
        tc_text_free(&map);
        return false;
    }
    const size_t size_bytes = map.length;
    const char *bytes = tc_text_take(&map, arena);
    if (!bytes)
        return tc_fail_memory(err);
    tc_wire in = tc_wire_over(bytes, size_bytes);
    decode_map(&in, arena, &coverage->map);
    coverage->hits = tc_hits_new(coverage->map.n_points, arena);
    if (arena->failed)
        return tc_fail_memory(err);
    return in.failed ? fail_damaged(folder, err)
                     : tc_run_each(run, add_entry, &(adder){folder, coverage}, err);
}
