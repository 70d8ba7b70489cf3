/* A tensor: a packed array on the host, and guarded blocks of tile memory on the device. */
#ifndef TC_IPU_TENSOR_H
#define TC_IPU_TENSOR_H

#include "engine/numeric/fill.h"
#include "engine/support/arena.h"

enum { TC_RANK_MAX = 8, TC_GUARD_BYTES = 64 };

typedef enum {
    TC_ROLE_IN,
    TC_ROLE_OUT,
    TC_ROLE_INOUT,
    TC_ROLE_SCRATCH, /* starts poisoned; guarded, but its values are neither judged nor hashed */
} tc_role;
extern const char *const tc_role_names[]; /* by tc_role, then NULL */

/* Consecutive elements on one tile, with a guard on each side. */
typedef struct {
    uint32_t tile;
    uint32_t address; /* of the first element; 0 lets placement choose */
    uint64_t n_elems;
    uint32_t align, skew; /* placement makes address % align == skew; align is a power of two */
    uint32_t guard_before, guard_after; /* bytes */
    uint64_t first;                     /* elements in earlier blocks; set when it is added */
    bool has_chosen_skew; /* the skew is what the case tests, so no kernel may change it */
} tc_block;

typedef struct {
    bool is_set;
    uint64_t ulp;
    double rel, abs;
} tc_tolerance;

/* A pointer of few bits holds only the addresses below `end`, which is 0 if there is no limit. */
typedef struct {
    uint32_t end;
    const char *layout; /* the pointer's, for messages */
} tc_reach;

/* What is demanded of one element of a result. */
typedef enum { TC_WANT_VALUE, TC_WANT_UNWRITTEN, TC_WANT_ANY_NAN, TC_WANT_ANYTHING } tc_want;

typedef struct tc_tensor tc_tensor;
struct tc_tensor {
    const char *name;
    size_t n_other_names; /* those of fields that are `same-as` it */
    const char **other_names;
    tc_type type;
    uint8_t metadata; /* quarter's format and scale */
    tc_role role;
    uint32_t rank; /* with shape, when n_rows is 0; rank 0 is one element */
    uint64_t shape[TC_RANK_MAX];
    bool has_rows; /* a list of rows instead of a shape; block i is row i */
    size_t n_rows;
    const uint64_t *row_lengths;

    bool has_users_mapping; /* a program's `tiles` has cut it into blocks */
    bool is_interleaved;    /* must lie in the interleaved region */
    tc_reach reach;         /* each block must start within it */
    bool is_copied;         /* kernels only move its values, so NaNs compare by bits */
    uint32_t guard_word;    /* fills its guards; 0: the usual pattern */
    uint32_t nonce; /* is XORed into its words while they are in tile memory, and nowhere else */
    tc_tolerance tolerance;     /* overrides the test's */
    const tc_tensor *made_from; /* the input whose element i gives element i, for messages */
    const char *reference_name; /* what `expected` is, for messages; NULL: the reference */

    /* In a case that runs in pieces, where this piece lies in the whole; whole_elems 0 if not. */
    uint64_t piece_start, whole_elems;

    /* An input's values come from the first of these that is given: the spec's `inputs`,
     * `initial`, `generate`, `fill`. `random` is seeded by the case's seed and this tensor. */
    const uint8_t *initial;
    void (*generate)(const tc_tensor *tensor, void *values, tc_random *random);
    tc_fill fill;
    const uint8_t *filled; /* the values that `fill` gave, once it has */

    /* NULL if blocks hold the elements in order. Else returns the flat index of element `offset`
     * of a block, and in *run how many from there on (at least 1) are consecutive in both. */
    uint64_t (*locate)(const tc_tensor *tensor, const tc_block *block, uint64_t offset,
                       uint64_t *run);
    void *context; /* for generate and locate */

    /* Set by the reference through tc_tensor_expect; NULL if it says nothing of this tensor. */
    uint8_t *expected;
    uint8_t *wants;              /* a tc_want an element; NULL: all are TC_WANT_VALUE */
    const uint8_t *alternatives; /* for each element, a second value that is right; may be NULL */
    const uint8_t *expected_authors; /* a TC_BY_ mark for each byte; NULL unless a kernel made it */
    bool has_lost_infinity; /* a wider result was infinite, and `expected` has a NaN for it */

    /* Set by the program. */
    uint32_t number; /* its place in the program */
    uint64_t n_elems;
    size_t n_blocks;
    tc_block *blocks;
};

static inline uint64_t tc_tensor_bytes(const tc_tensor *tensor)
{
    return tensor->n_elems * tc_type_size(tensor->type);
}

static inline bool tc_role_has_input(tc_role role)
{
    return role == TC_ROLE_IN || role == TC_ROLE_INOUT;
}

static inline bool tc_role_has_result(tc_role role)
{
    return role == TC_ROLE_OUT || role == TC_ROLE_INOUT;
}

bool tc_tensor_is_named(const tc_tensor *tensor, const char *name);

/* A block with the usual guards, at an address that has alignment `align` and no more. */
tc_block tc_block_weakest(uint32_t tile, uint64_t n_elems, uint32_t align);

/* The flat index of element `offset` of a block; *run as for `locate`, cut at the block's end. */
static inline uint64_t tc_tensor_locate(const tc_tensor *tensor, const tc_block *block,
                                        uint64_t offset, uint64_t *run)
{
    *run = UINT64_MAX;
    const uint64_t index =
        tensor->locate ? tensor->locate(tensor, block, offset, run) : block->first + offset;
    *run = TC_MIN(*run, block->n_elems - offset);
    return index;
}

/* For references. Returns the array to fill with the expected values, which starts as the input
 * for an inout tensor and as zeros otherwise. NULL: out of memory. */
void *tc_tensor_expect(tc_tensor *tensor, tc_arena *arena);
/* Asks for something other than a value of `n_elems` elements from `first`. */
void tc_tensor_want(tc_tensor *tensor, tc_arena *arena, uint64_t first, uint64_t n_elems,
                    tc_want want);

typedef struct {
    char text[192];
} tc_place_text;
/* "dst[7]", "out[2][5] (index 21)" or "dst row 1, index 4". */
tc_place_text tc_tensor_name_element(const tc_tensor *tensor, uint64_t index);

#endif
