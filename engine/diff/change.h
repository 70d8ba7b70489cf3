/* The ways in which one case differs between two runs, A and B. A change is data: its kind, its
 * place, and what each run has there. tools/wording/change.h puts it into words. */
#ifndef TC_DIFF_CHANGE_H
#define TC_DIFF_CHANGE_H

#include "engine/trace/inspect.h"
#include "engine/trace/source_lines.h"

/* Users see these names, and can ignore changes by them. */
#define TC_CHANGE_KINDS(X)          \
    X(VERDICT, "verdict")           \
    X(INPUTS, "inputs")             \
    X(STEPS, "steps")               \
    X(RESULTS, "results")           \
    X(GUARDS, "guards")             \
    X(ACCESSES, "accesses")         \
    X(EXCHANGE, "exchange")         \
    X(INSTRUCTIONS, "instructions") \
    X(CYCLES, "cycles")             \
    X(MEMORY, "memory")             \
    X(UNKNOWN, "unknown")

#define TC_CHANGE_AS_ENUM(id, name) TC_CHANGE_##id,
typedef enum { TC_CHANGE_KINDS(TC_CHANGE_AS_ENUM) TC_CHANGE_KIND_COUNT } tc_change_kind;
extern const char *const tc_change_names[TC_CHANGE_KIND_COUNT];

#define TC_CHANGE_BIT(kind) (UINT32_C(1) << (kind))

/* What changed, and so which part of a tc_change's union holds the two values. */
typedef enum {
    TC_CHANGED_VERDICT,      /* verdict */
    TC_CHANGED_HASH,         /* hash: nothing that the traces keep explains it */
    TC_CHANGED_PARAM,        /* param */
    TC_CHANGED_LAYOUT,       /* layout: a tensor's type or shape, or whether it exists */
    TC_CHANGED_ELEMENT,      /* element */
    TC_CHANGED_CHUNKS,       /* chunks: values of which a trace keeps only hashes */
    TC_CHANGED_GUARD,        /* guard */
    TC_CHANGED_REGION,       /* region */
    TC_CHANGED_STEP,         /* step: only one run has it */
    TC_CHANGED_RANGES,       /* ranges */
    TC_CHANGED_EVENT,        /* event */
    TC_CHANGED_DROPPED,      /* number: the ranges or events past those that a trace keeps */
    TC_CHANGED_KERNEL,       /* kernel: only one run has it as assembly */
    TC_CHANGED_INSTRUCTION,  /* parting: the first that differs in whole histories */
    TC_CHANGED_REGISTERS,    /* parting: before that, the first that writes other values */
    TC_CHANGED_FIRST_RUNS,   /* parting: the first that differs in the profiles' order */
    TC_CHANGED_RUN_COUNT,    /* parting: failing that, the first that ran more or less often */
    TC_CHANGED_CYCLES,       /* number */
    TC_CHANGED_LINES,        /* lines: `count` source lines whose cycles differ */
    TC_CHANGED_FULLEST_TILE, /* number: its bytes */
    TC_CHANGED_TILE_TOTAL,   /* number: the greatest, with vertex state and code */
    TC_CHANGED_FP_FLAGS,     /* number: a set of TC_FP_ bits */
    TC_CHANGED_SECTION,      /* section: a newer tilecheck stored it, and this one cannot read it */
} tc_change_subject;

typedef struct {
    tc_status status;
    uint32_t kinds; /* a set of TC_KIND_BIT: what failed the case, or what it passed in spite of */
} tc_compared_verdict;

enum { TC_RANGES_PER_CHANGE = 3, TC_GUARD_BYTE_INTACT = -1 };

/* The ranges of one worker on one tensor that the other run lacks. */
typedef struct {
    size_t n_items;
    const tc_range *items[TC_RANGES_PER_CHANGE];
    bool has_more;
} tc_unshared_ranges;

typedef struct {
    const tc_profile_line *line; /* NULL: the run has no further instruction */
    const tc_issued *issued;     /* NULL as well if only profiles were compared */
} tc_parted_side;

typedef struct {
    const tc_source_line *a, *b; /* one is NULL if that run did not run the line */
} tc_line_pair;

/* It points into both records. In the union, NULL means that the run has no such thing. */
typedef struct {
    tc_change_kind kind;
    tc_change_subject subject;
    bool is_minor; /* listed, but it does not make the case a changed one */

    /* The first place that differs. */
    tc_origin origin;
    bool origin_is_in_a;            /* its step counts in A, as B has no such step or store */
    const tc_record_tensor *tensor; /* NULL: none */
    bool has_index;
    int64_t index;  /* flat, in elements; outside the tensor for a guard or a stray access */
    uint64_t count; /* the elements, bytes, ranges, events or lines that differ; 0: unknown */

    union {
        struct {
            tc_compared_verdict a, b;
        } verdict;
        struct {
            tc_hash a, b;
        } hash;
        struct {
            const char *name, *a, *b;
        } param;
        struct {
            const tc_record_tensor *a, *b;
        } layout;
        struct {
            uint64_t a, b; /* bits */
            /* In ULPs, or for integers by subtraction; UINT64_MAX from a NaN. */
            uint64_t distance, max_distance;
            bool may_be_more; /* chunks differ too, so `count` may be too low */
        } element;
        struct {
            uint64_t n_chunks;
            uint64_t first_index, last_index; /* the elements of the first of them */
        } chunks;
        struct {
            size_t block;
            int64_t offset; /* 0 is the first byte past the block, and -1 the last before it */
            int a, b;       /* the byte, or TC_GUARD_BYTE_INTACT */
        } guard;
        struct {
            size_t block;
            const tc_record_tensor *a, *b; /* one of them may have too few blocks */
        } region;
        struct {
            const tc_step_outcome *a, *b;
        } step;
        struct {
            bool are_writes;
            tc_unshared_ranges a, b;
        } ranges;
        struct {
            const tc_event *a, *b;
        } event;
        struct {
            const tc_record_profile *a, *b;
        } kernel;
        struct {
            tc_parted_side a, b;
            uint64_t n_before; /* the instructions that the context ran before these */
        } parting;
        struct {
            const char *kernel;
            tc_line_pair *items; /* in the order of the code, and in the comparison's arena */
        } lines;
        struct {
            uint64_t a, b;
        } number;
        const tc_unknown_section *section; /* of A, unless only B has it */
    };
} tc_change;

enum { TC_CHANGES_PER_KIND = 8 };

typedef struct {
    const tc_record *a, *b; /* set by the comparison */
    tc_arena *arena;        /* for its scratch memory; shows if that ran out */
    uint32_t ignored;
    uint32_t kinds, minor_kinds; /* sets of TC_CHANGE_BIT */
    size_t n_items, n_left_out;
    tc_change items[TC_CHANGE_KIND_COUNT * TC_CHANGES_PER_KIND];
} tc_changes;

void tc_changes_start(tc_changes *changes, uint32_t ignored, tc_arena *arena);
/* Copies the change, and keeps the list in order of kind and then of step. An ignored kind is
 * dropped, and a change past its kind's cap is only counted. */
void tc_changes_add(tc_changes *changes, const tc_change *change);

static inline tc_change tc_change_of(tc_change_kind kind, tc_change_subject subject)
{
    return (tc_change){.kind = kind, .subject = subject, .origin = TC_NO_ORIGIN};
}

#endif
