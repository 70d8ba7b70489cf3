/* Gives out numbers in the order in which they are asked for, so equal batches get equal maps. */
#include "engine/coverage/coverage.h"

#define NO_FILE UINT32_MAX

static uint32_t number_file(tc_coverage *coverage, tc_covered_file file)
{
    tc_coverage_map *map = &coverage->map;
    for (uint32_t i = 0; i < map->n_files; i++)
        if (map->files[i].text == file.text)
            return i;
    tc_covered_file *files =
        file.text ? tc_arena_grow(coverage->arena, map->files, map->n_files, sizeof file) : NULL;
    if (!files)
        return NO_FILE;
    map->files = files;
    files[map->n_files] = file;
    return (uint32_t)map->n_files++;
}

static uint32_t find_file(tc_coverage *coverage, const char *path)
{
    void **known =
        tc_map_place(&coverage->files_by_spelling, tc_map_text(NULL, path), coverage->arena);
    if (known && !*known) {
        const uint32_t number = number_file(coverage, coverage->find_file(coverage->context, path));
        *known = tc_arena_copy(coverage->arena, &number, sizeof number);
    }
    return known && *known ? *(const uint32_t *)*known : NO_FILE;
}

uint32_t tc_coverage_point(tc_coverage *coverage, const char *path, uint32_t line, uint32_t branch,
                           uint32_t way)
{
    tc_coverage_map *map = &coverage->map;
    const tc_point point = {path && line ? find_file(coverage, path) : NO_FILE, line, branch, way};
    if (point.file == NO_FILE)
        return TC_NO_POINT;
    void **known = tc_map_place(&coverage->points_by_place,
                                (tc_map_key){NULL, &point, sizeof point}, coverage->arena);
    if (known && !*known && !coverage->is_sealed) {
        tc_point *points = tc_arena_grow(coverage->arena, map->points, map->n_points, sizeof point);
        if (!points)
            return TC_NO_POINT;
        const uint32_t number = (uint32_t)map->n_points++;
        map->points = points;
        points[number] = point;
        *known = tc_arena_copy(coverage->arena, &number, sizeof number);
    }
    return known && *known ? *(const uint32_t *)*known : TC_NO_POINT;
}

void tc_coverage_seal(tc_coverage *coverage)
{
    coverage->is_sealed = true;
    coverage->hits = tc_hits_new(coverage->map.n_points, coverage->arena);
}
