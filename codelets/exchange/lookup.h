/* The dynamic-lookup test: each iteration fetches another slice of `data` into `result`. */
#ifndef TC_CODELETS_EXCHANGE_LOOKUP_H
#define TC_CODELETS_EXCHANGE_LOOKUP_H

#include "codelets/exchange/opt_out.h"
#include "engine/exchange/traffic.h"
#include "engine/judge/checkpoint.h"

#include <assert.h>

enum {
    TC_LOOKUP_ROW_ADDRESS = 0x5c000,
    TC_LOOKUP_ITERATIONS_MAX = 65536,
};

/* The iteration in which each of the program's findings was made. */
typedef struct {
    uint32_t latest; /* that has started; the judge's findings are about what it left */
    size_t n_findings;
    uint32_t iterations[TC_FINDINGS_MAX];
} tc_lookup_labels;

typedef struct {
    uint32_t count, n_iterations, nonce;
    size_t n_senders, n_receivers;
    bool is_multicast;
    uint32_t *tiles; /* the senders, then the receivers; `rows` and `calls` follow them */
    tc_plan_row *rows;
    tc_call *calls; /* those that the harness makes, or that vertices should make */
    tc_absentees absentees;
    tc_tensor *data, *result;
    /* Both are NULL unless vertices make the calls. */
    tc_row_call *row_calls;
    tc_tensor *plan;

    uint32_t iteration;         /* the one that is running, or else the next */
    tc_traffic traffic;         /* its exchange */
    tc_arena scratch;           /* holds that, and is freed when the iteration ends */
    tc_finding *summary;        /* the note that shows the nonce and the three verdicts */
    tc_checkpoints checkpoints; /* one after each iteration */
    tc_lookup_labels labels;
} tc_lookup;

/* What an iteration's two selectors pick: one of the senders, and the first element of the slice.
 */
static inline size_t tc_lookup_sender(const tc_lookup *lookup, uint32_t iteration)
{
    assert(lookup->n_senders > 0);
    return iteration % lookup->n_senders;
}

static inline uint32_t tc_lookup_element(uint32_t iteration)
{
    return 16 + iteration;
}

/* lookup.c */
tc_case_state tc_lookup_check(const tc_case *c, tc_error *err);
uint64_t tc_lookup_count_pieces(const tc_case *c);
bool tc_lookup_build(const tc_case *c, uint64_t piece, tc_program *program, tc_error *err);
/* Whether the case is small enough for its vertices to be simulated. */
bool tc_lookup_can_simulate(const tc_case *c, tc_error *err);
/* Adds a tensor that has `n_elems` elements on each of the tiles, at one address. */
tc_tensor *tc_lookup_add_tensor(tc_program *program, tc_tensor tensor, const uint32_t *tiles,
                                size_t n_tiles, uint32_t address, uint64_t n_elems);
/* Has a step, which may be NULL, end with one of iteration.c's functions. */
void tc_lookup_attach(tc_step *step, tc_exchange work, tc_lookup *lookup);

/* vertices.c */
bool tc_lookup_has_vertices(const tc_case *c);
bool tc_lookup_check_source(const tc_case *c, tc_error *err);
/* Adds the steps, and the tensors that only vertices need. */
bool tc_lookup_add_vertices(const tc_case *c, tc_lookup *lookup, tc_program *program,
                            tc_error *err);

/* blind_spots.c: adds a note for each of the user's vertices that could be wrong and still pass. */
void tc_lookup_note_blind_spots(const tc_lookup *lookup, tc_program *program);
/* Likewise if `data` has its values, and they are too alike to show a wrong address. */
void tc_lookup_note_uniform_data(const tc_lookup *lookup, tc_program *program);

/* labels.c: the first is for the start of each iteration, and the second is `reword_findings`. */
void tc_lookup_label_from_here(tc_lookup *lookup, const tc_findings *findings);
void tc_lookup_apply_labels(tc_program *program);

/* plan.c: fills `rows`, from the case's plan or else from the assembler. With `checks_all`, the
 * plan must also have a row for every tile that is no sender. */
bool tc_lookup_get_rows(const tc_case *c, tc_lookup *lookup, bool checks_all, tc_program *program,
                        tc_error *err);

/* iteration.c: an iteration's three stages, between which vertices may run, and all three at once.
 * Each is a tc_exchange. */
uint64_t tc_lookup_start(tc_machine *machine, void *context);
uint64_t tc_lookup_execute(tc_machine *machine, void *context);
uint64_t tc_lookup_finish(tc_machine *machine, void *context);
uint64_t tc_lookup_iterate(tc_machine *machine, void *context);

/* calls.c: the calls that the vertices are waiting in. NULL after a finding, or for lack of memory.
 */
const tc_call *tc_lookup_take_calls(tc_lookup *lookup, tc_machine *machine);
/* Whether every vertex has ended after its row. If not, a finding says why. */
bool tc_lookup_check_returns(tc_lookup *lookup, const tc_program *program);
/* How a call of the traffic differs from the one that its vertex should make; else empty. */
tc_phrase tc_lookup_blame_call(const tc_lookup *lookup, size_t call);
/* An `exchange-fault`, in which `cause` follows "the sender's vertex on tile 0 at k.S:12". */
void tc_lookup_report_call(tc_lookup *lookup, const tc_program *program, size_t call,
                           const char *cause);

/* reference.c: the words that an iteration must deliver, and the result after the last. */
const uint8_t *tc_lookup_wanted(const tc_lookup *lookup, uint32_t iteration);
void tc_lookup_reference(tc_program *program);

#endif
