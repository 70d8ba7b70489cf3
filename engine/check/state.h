/* The checker's insides. Only engine/check includes this file. */
#ifndef TC_CHECK_STATE_H
#define TC_CHECK_STATE_H

#include "engine/check/context.h"
#include "engine/check/store_log.h"
#include "engine/check/window.h"
#include "engine/ipu/program.h"

/* A finding, by where it came from, so that a repeat is only counted. */
typedef struct {
    tc_kind kind;
    tc_site site;
    const tc_tensor *tensor;
    tc_finding *finding;
} tc_known_fault;

typedef struct {
    bool are_followed;
    tc_interval raced; /* holds every byte that has `raced_readers` */
} tc_doubts;

/* See static_data.h. */
typedef struct tc_static_use tc_static_use;
typedef struct {
    tc_arena arena;
    tc_static_use *uses;
} tc_static_data;

struct tc_checker {
    tc_shadow *shadow;
    uint32_t n_vertices_seen; /* for stamps */
    tc_doubts doubts;

    const tc_program *program;
    tc_sites sites;
    tc_known_fault known[64];
    size_t n_known;
    bool spans_tiles;    /* the program's tensors lie on several */
    tc_store_log stores; /* kept only then */

    /* The open tile, in the current compute set. */
    uint32_t tile;
    tc_memory *memory;
    tc_windows *vertices; /* the windows of each so far */
    size_t n_vertices;
    tc_windows windows; /* the running vertex's */
    bool has_past_marks;
    bool is_unmarked; /* the shadow has nothing of the running vertex yet; see whole.h */
    tc_merged_word *merges;
    size_t n_merges;
    tc_static_data static_data;
};

/* The open tile's bytes and authors. */
static inline tc_tile_storage *tc_checker_tile(const tc_checker *checker)
{
    return &checker->memory->tiles[checker->tile].storage;
}

/* The vertex that ran on the open tile so many before this one; NULL if there were fewer. */
static inline const tc_vertex *tc_checker_earlier_vertex(const tc_checker *checker, uint32_t age)
{
    return age < checker->n_vertices ? checker->vertices[checker->n_vertices - 1 - age].vertex
                                     : NULL;
}

#endif
