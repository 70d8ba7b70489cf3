/* What a judge found wrong with a case, and remarks that fail nothing. */
#ifndef TC_SUPPORT_FINDING_H
#define TC_SUPPORT_FINDING_H

#include "engine/support/arena.h"

/* Traces store the row number, so rows are only ever appended. */
#define TC_FINDING_KINDS(X)                                                                 \
    X(NOTE, "note", "a remark that fails nothing")                                          \
    X(MISMATCH, "mismatch", "a result differs from the reference or from `expect`")         \
    X(GUARD_OVERWRITTEN, "guard-overwritten", "a guard or pad byte changed")                \
    X(INPUT_MODIFIED, "input-modified", "an input was written to")                          \
    X(OUTPUT_UNWRITTEN, "output-unwritten", "an output element was never written")          \
    X(OUT_OF_BOUNDS_READ, "out-of-bounds-read", "a load outside the vertex's fields")       \
    X(OUT_OF_BOUNDS_WRITE, "out-of-bounds-write", "a store outside the vertex's fields")    \
    X(UNINITIALISED_READ, "uninitialised-read", "a load of bytes that nothing has written") \
    X(MISALIGNED, "misaligned", "an access at an address that its size does not divide")    \
    X(WORKER_RACE, "worker-race", "two workers in one 32-bit word in one compute set")      \
    X(FP_EXCEPTION, "fp-exception", "a floating-point trap, with `traps: true`")            \
    X(OUT_OF_MEMORY, "out-of-memory", "the tensors do not fit a tile")                      \
    X(BAD_PLAN, "bad-plan", "an exchange row that cannot run")                              \
    X(EXCHANGE_FAULT, "exchange-fault", "an exchange that runs, but breaks a rule")         \
    X(LIMIT_EXCEEDED, "limit-exceeded", "a `max-` limit of `expect` was passed")            \
    X(GOLDEN_MISMATCH, "golden-mismatch", "results or guards differ from the golden file")  \
    X(GOLDEN_STALE, "golden-stale", "inputs or guard sizes changed since the golden line")  \
    X(GOLDEN_MISSING, "golden-missing", "the golden file has no line for the case")         \
    X(CRASH, "crash", "the kernel crashed, exited or failed an assertion")                  \
    X(TIMEOUT, "timeout", "the case ran past its time limit")                               \
    X(BAD_RESULTS, "bad-results", "a file of `--results` is missing or does not fit")       \
    X(BAD_INSTRUCTION, "bad-instruction", "an invalid operation or address in assembly")    \
    X(MEMORY_CLASH, "memory-clash", "two accesses at once to one memory element")           \
    X(STACK_OVERFLOW, "stack-overflow", "an access past the stack or a worker's scratch")   \
    X(BAD_RETURN, "bad-return", "assembly breaks the calling convention")                   \
    X(UNDEFINED_BEHAVIOUR, "undefined-behaviour",                                           \
      "C or C++ whose result depends on the processor")                                     \
    X(UNDECLARED_CLOBBER, "undeclared-clobber",                                             \
      "inline assembly changes a register that it does not declare")                        \
    X(BAD_COPY, "bad-copy", "a copy whose ends overlap, or differ in size or type")

#define TC_FINDING_AS_ENUM(id, name, meaning) TC_##id,
typedef enum { TC_FINDING_KINDS(TC_FINDING_AS_ENUM) TC_KIND_COUNT } tc_kind;

typedef struct {
    const char *name, *meaning;
} tc_kind_info;
extern const tc_kind_info tc_kinds[TC_KIND_COUNT];

/* A set of kinds. */
#define TC_KIND_BIT(kind) (UINT32_C(1) << (kind))
#define TC_GOLDEN_KINDS                                               \
    (TC_KIND_BIT(TC_GOLDEN_MISMATCH) | TC_KIND_BIT(TC_GOLDEN_STALE) | \
     TC_KIND_BIT(TC_GOLDEN_MISSING))

typedef struct {
    const char *file; /* NULL: unknown */
    uint32_t line;
    bool is_approximate; /* the message says so; a trace does not keep it */
} tc_source;

/* Traces store these numbers. */
typedef enum {
    TC_NO_CLOCK,
    TC_VERTEX_CLOCK,   /* from the start of a simulated vertex */
    TC_EXCHANGE_CLOCK, /* from the start of an exchange step */
    TC_CLOCK_COUNT,
} tc_clock;

/* When a fault first happened. A zeroed one is unknown. */
typedef struct {
    tc_clock clock;
    uint32_t step; /* of an exchange */
    int64_t cycle;
} tc_moment;

typedef struct {
    tc_kind kind;
    bool is_note;         /* fails nothing: a TC_NOTE, or a finding that the spec allows */
    const char *message;  /* complete by itself; the fields below repeat it for programs */
    uint64_t count;       /* how often it happened */
    int32_t tile, worker; /* -1: unknown */
    const char *tensor;   /* NULL: none */
    bool has_index;
    int64_t index;                 /* flat, in elements; outside the tensor for a stray access */
    const char *expected, *actual; /* NULL: none */
    tc_source source;
    bool has_step; /* only in a user's program */
    uint32_t step;
    const char *vertex; /* likewise; NULL: none */
    tc_moment moment;
} tc_finding;

enum { TC_FINDINGS_PER_KIND = 8, TC_FINDINGS_MAX = TC_FINDINGS_PER_KIND * TC_KIND_COUNT };

typedef struct {
    tc_arena *arena; /* owns the messages */
    bool is_strict;  /* false after tc_findings_start */
    size_t n_items;
    uint8_t n_of_kind[TC_KIND_COUNT];
    tc_finding overflow;
    tc_finding items[TC_FINDINGS_MAX];
} tc_findings;

void tc_findings_start(tc_findings *findings, tc_arena *arena);

/* Adds a finding and returns it, never NULL, for the caller to fill in what else it knows. A
 * repeated message, or one past the kind's cap, only raises an earlier finding's count. Strings
 * put in it must live as long as the arena. */
TC_COLD tc_finding *tc_findings_add(tc_findings *findings, tc_kind kind, const char *fmt, ...)
    TC_PRINTF(3, 4);

/* The kind with which to add a hazard: something that passes on the model, but may not on a card.
 * It is a note, unless the case is strict. */
static inline tc_kind tc_findings_hazard(const tc_findings *findings, tc_kind if_strict)
{
    return findings->is_strict ? if_strict : TC_NOTE;
}

/* Forgets all but the first `n_items`. */
void tc_findings_truncate(tc_findings *findings, size_t n_items);

/* Forgets one of the items; those after it move down. */
void tc_findings_remove(tc_findings *findings, tc_finding *finding);

/* The kinds among findings that are not notes. */
uint32_t tc_findings_kinds(const tc_finding *items, size_t n_items);

#endif
