/* A record is the trace of one case. It depends on the case alone, not on the run, the order of its
 * cases or the process that ran it. */
#ifndef TC_TRACE_RECORD_H
#define TC_TRACE_RECORD_H

#include "engine/ipu/outcome.h"
#include "engine/ipu/tile_total.h"
#include "engine/numeric/convert.h"
#include "engine/support/hash.h"

enum {
    TC_CHUNK_BYTES = 64 * 1024, /* a tensor above TC_TENSOR_KEPT_BYTES keeps a hash of each */
    TC_FAILING_CHUNKS_KEPT = 4,
    TC_FAILING_VERTICES_KEPT = 4, /* whose last instructions a failing case keeps */
};

typedef enum { TC_PASS, TC_FAIL, TC_SKIP } tc_status;

typedef struct {
    tc_hash inputs, results, guards;
} tc_case_hashes;

typedef struct {
    uint64_t hash;        /* tc_hash_short with seed 0 */
    const uint8_t *bytes; /* NULL unless it is kept */
} tc_chunk;

typedef enum { TC_RECIPE_FILL, TC_RECIPE_CONVERSION } tc_value_recipe_kind;

/* How to make a tensor's values again. */
typedef struct {
    tc_value_recipe_kind kind;
    tc_fill fill;
    uint64_t seed;
    size_t source; /* an earlier tensor, whose initial values are converted */
    bool quarter_via_half;
} tc_value_recipe;

/* A tensor's packed values: whole, in chunks, or (both NULL) absent. */
typedef struct {
    const uint8_t *whole;
    const tc_value_recipe *recipe; /* if set, it gives `whole` and is stored in its place */
    size_t n_chunks;
    const tc_chunk *chunks;
} tc_record_bytes;

/* A block's guards after the run, if any byte of them changed. Others are as guard.h makes them. */
typedef struct {
    size_t block;
    const uint8_t *bytes;   /* guard_before, then guard_after */
    const uint8_t *authors; /* a TC_BY_ mark for each */
} tc_record_guard;

typedef struct {
    const char *name;
    tc_type type;
    uint8_t metadata;
    bool is_copied;   /* NaNs compare by bits, not by class */
    bool has_rows;    /* block i is row i */
    bool is_in_order; /* blocks hold the elements in order, so ranges map to indices */
    uint32_t guard_word;
    tc_role role;
    uint64_t n_elems;
    uint64_t piece_start; /* the whole tensor's index of element 0, in a failing piece */
    uint32_t rank;
    uint64_t shape[TC_RANK_MAX];
    size_t n_blocks;
    const tc_block *blocks; /* tile, address, n_elems, first and the guard sizes are stored */

    tc_record_bytes initial;  /* of inputs */
    tc_record_bytes final;    /* of results, and of an input that changed */
    tc_record_bytes expected; /* only if the results differ from it */
    const uint8_t *authors;   /* a TC_BY_ mark a byte; only in a failed case, beside final.whole */
    size_t n_guards;
    const tc_record_guard *guards;
} tc_record_tensor;

typedef struct {
    const char *name, *value; /* the canonical spelling */
    bool is_method;           /* says how the case is computed */
    bool is_indexed;          /* the entry repeats it, for summaries that read no record */
} tc_record_param;

/* The instructions of one assembly kernel that ran, with their totals over all its vertices. */
typedef struct {
    const char *kernel;
    uint64_t n_vertices;
    size_t n_lines;
    const tc_profile_line *lines; /* in the order in which they first ran */
} tc_record_profile;

/* A simulated vertex whose instructions are kept. They refer to the lines of its profile. */
typedef struct {
    uint32_t step, tile, profile;
    size_t n_histories;
    const tc_history *histories; /* one for each context that ran */
} tc_record_vertex;

/* An optional section that a newer tilecheck wrote, and that this one cannot interpret. */
typedef struct {
    uint64_t tag;
    bool is_in_entry; /* or else in the body */
    size_t size_bytes;
    const uint8_t *bytes;
} tc_unknown_section;

typedef struct {
    const char *id, *codelet;
    tc_status status;
    bool has_hashes;   /* it ran to its end */
    bool wants_golden; /* it should have a golden line */
    tc_case_hashes hashes;
    size_t n_params; /* those that are set, defaults included */
    const tc_record_param *params;
    size_t n_findings; /* findings and notes; a skipped case has its reason as a note */
    const tc_finding *findings;

    uint64_t n_pieces;        /* above 1: totals, with the steps and tensors of one piece */
    uint64_t max_tile_bytes;  /* the fullest tile's data, guards apart */
    tc_tile_total tile_total; /* of the tile with the greatest, which may be another */
    tc_outcome outcome;
    size_t n_tensors;
    const tc_record_tensor *tensors;
    size_t n_profiles, n_vertices;
    const tc_record_profile *profiles;
    const tc_record_vertex *vertices; /* in the order in which they ran */

    size_t n_unknown_sections; /* the entry's and then the body's, each by rising tag */
    const tc_unknown_section *unknown_sections;
} tc_record;

static inline uint64_t tc_record_tensor_bytes(const tc_record_tensor *tensor)
{
    return tensor->n_elems * tc_type_size(tensor->type);
}

/* Every chunk but the last has TC_CHUNK_BYTES. */
static inline size_t tc_record_chunk_bytes(const tc_record_tensor *tensor, size_t chunk)
{
    return TC_MIN(tc_record_tensor_bytes(tensor) - chunk * TC_CHUNK_BYTES, (size_t)TC_CHUNK_BYTES);
}

static inline uint64_t tc_block_guard_bytes(const tc_block *block)
{
    return (uint64_t)block->guard_before + block->guard_after;
}

#endif
