/* A site is a number for a place in a kernel's code: a host address, or an instruction of an
 * assembly file. The checker only stores and compares sites. This table turns them into source
 * lines, and only when a finding needs one. */
#ifndef TC_CHECK_SITE_H
#define TC_CHECK_SITE_H

#include "engine/support/finding.h"
#include "engine/support/phrase.h"

typedef uint32_t tc_site;
enum { TC_NO_SITE = 0 };

/* A body of code whose places are numbered 0 .. n_places - 1. */
typedef struct {
    const void *code;
    uint32_t n_places;
    /* The file is NULL if the line is unknown. With `may_guess`, it may give the calling line, or
     * a nearby one that is marked as approximate. The file must outlive the findings. */
    tc_source (*find_line)(const void *code, uint32_t place, bool may_guess);
    /* What else a finding should say of a place, such as its instruction; may be NULL. */
    void (*describe)(const void *code, uint32_t place, uint64_t cycle, tc_phrase *clause);
} tc_line_map;

/* A zeroed table is empty. */
typedef struct {
    size_t n_maps;
    tc_line_map *maps;
} tc_sites;

/* Returns the site of the code's place 0; its other places follow. Adding the same code again gives
 * the same answer. TC_NO_SITE: the arena has failed. */
tc_site tc_sites_add(tc_sites *sites, tc_line_map map, tc_arena *arena);
tc_source tc_sites_find_line(const tc_sites *sites, tc_site site, bool may_guess);
tc_phrase tc_sites_describe(const tc_sites *sites, tc_site site, uint64_t cycle);
/* Unknown, unless the site is in simulated code. */
tc_moment tc_sites_moment(const tc_sites *sites, tc_site site, uint64_t cycle);

#endif
