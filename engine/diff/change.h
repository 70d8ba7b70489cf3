/* The ways in which one case differs between two runs, A and B. */
#ifndef TC_DIFF_CHANGE_H
#define TC_DIFF_CHANGE_H

#include "engine/trace/inspect.h"

#define TC_CHANGE_KINDS(X)  \
    X(VERDICT, "verdict")   \
    X(INPUTS, "inputs")     \
    X(RESULTS, "results")   \
    X(GUARDS, "guards")     \
    X(ACCESSES, "accesses") \
    X(EXCHANGE, "exchange") \
    X(CYCLES, "cycles")     \
    X(MEMORY, "memory")

#define TC_CHANGE_AS_ENUM(id, name) TC_CHANGE_##id,
typedef enum { TC_CHANGE_KINDS(TC_CHANGE_AS_ENUM) TC_CHANGE_KIND_COUNT } tc_change_kind;
extern const char *const tc_change_names[TC_CHANGE_KIND_COUNT];

#define TC_CHANGE_BIT(kind) (UINT32_C(1) << (kind))

typedef struct {
    tc_change_kind kind;
    bool is_minor;       /* listed, but it does not make the case a changed one */
    const char *message; /* complete by itself; the fields below repeat it for programs */

    /* The first divergence. Steps count from 0, in B unless the step is only in A. */
    tc_origin origin;
    const char *tensor; /* NULL: none */
    bool has_index;
    int64_t index;     /* flat, in elements; outside the tensor for a guard or a stray access */
    const char *a, *b; /* what each side has there; NULL: nothing to show */

    uint64_t count;    /* the elements, bytes, ranges or events that differ; 0: unknown */
    bool has_distance; /* in ULPs, or for integers by subtraction; UINT64_MAX from a NaN */
    uint64_t distance, max_distance;
} tc_change;

enum { TC_CHANGES_PER_KIND = 8 };

typedef struct {
    tc_arena *arena; /* owns the text, and shows if memory ran out */
    uint32_t ignored;
    bool is_terse; /* set after the start: items are good only for their kind, tensor and order */
    uint32_t kinds, minor_kinds; /* sets of TC_CHANGE_BIT */
    size_t n_items, n_left_out;
    tc_change items[TC_CHANGE_KIND_COUNT * TC_CHANGES_PER_KIND];
} tc_changes;

void tc_changes_start(tc_changes *changes, uint32_t ignored, tc_arena *arena);
/* Copies the change and its text, and keeps the list in order of kind and then of step. An ignored
 * kind is dropped, and a change past its kind's cap is only counted. */
void tc_changes_add(tc_changes *changes, tc_change change, const char *fmt, ...) TC_PRINTF(3, 4);

static inline tc_change tc_change_of(tc_change_kind kind)
{
    return (tc_change){.kind = kind, .origin = TC_NO_ORIGIN};
}

#endif
