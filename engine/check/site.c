/* Gives each body of code a block of site numbers, in the order in which they are added. */
#include "engine/check/site.h"

tc_site tc_sites_add(tc_sites *sites, tc_line_map map, tc_arena *arena)
{
    tc_site first = TC_NO_SITE + 1;
    for (size_t i = 0; i < sites->n_maps; first += sites->maps[i++].n_places)
        if (sites->maps[i].code == map.code)
            return first;
    tc_line_map *maps = tc_arena_grow(arena, sites->maps, sites->n_maps, sizeof map);
    arena->failed |= map.n_places > UINT32_MAX - first;
    if (arena->failed)
        return TC_NO_SITE;
    maps[sites->n_maps++] = map;
    sites->maps = maps;
    return first;
}

static const tc_line_map *find_map(const tc_sites *sites, tc_site site, uint32_t *place)
{
    tc_site first = TC_NO_SITE + 1;
    for (size_t i = 0; i < sites->n_maps && site >= first; first += sites->maps[i++].n_places) {
        *place = site - first;
        if (*place < sites->maps[i].n_places)
            return &sites->maps[i];
    }
    return NULL;
}

tc_source tc_sites_find_line(const tc_sites *sites, tc_site site, bool may_guess)
{
    uint32_t place;
    const tc_line_map *map = find_map(sites, site, &place);
    return map ? map->find_line(map->code, place, may_guess) : (tc_source){0};
}

tc_phrase tc_sites_describe(const tc_sites *sites, tc_site site, uint64_t cycle)
{
    uint32_t place;
    const tc_line_map *map = find_map(sites, site, &place);
    tc_phrase clause = {""};
    if (map && map->describe)
        map->describe(map->code, place, cycle, &clause);
    return clause;
}

tc_moment tc_sites_moment(const tc_sites *sites, tc_site site, uint64_t cycle)
{
    const tc_line_map *map = find_map(sites, site, &(uint32_t){0});
    return map && map->describe ? (tc_moment){TC_VERTEX_CLOCK, .cycle = (int64_t)cycle}
                                : (tc_moment){0};
}
