/* The dynamic-lookup test: each iteration fetches another slice of `data` into `result`. */
#ifndef TC_CODELETS_EXCHANGE_LOOKUP_H
#define TC_CODELETS_EXCHANGE_LOOKUP_H

#include "codelets/exchange/exchange.h"
#include "engine/judge/checkpoint.h"

enum {
    TC_LOOKUP_FIRST_ELEMENT = 16,
    TC_LOOKUP_ITERATIONS_MAX = 65536,
};

typedef struct {
    uint32_t count, n_iterations, nonce;
    size_t n_senders, n_receivers;
    bool is_multicast;
    uint32_t *tiles; /* the senders, then the receivers; `rows` and `calls` follow them */
    tc_plan_row *rows;
    tc_call *calls;
    tc_tensor *data, *result;

    uint32_t iteration;         /* the next to run */
    tc_finding *summary;        /* the note that shows the nonce and the three verdicts */
    tc_checkpoints checkpoints; /* one after each iteration */
} tc_lookup;

/* lookup.c */
tc_case_state tc_lookup_check(const tc_case *c, tc_error *err);
uint64_t tc_lookup_count_pieces(const tc_case *c);
bool tc_lookup_build(const tc_case *c, uint64_t piece, tc_program *program, tc_error *err);

/* plan.c: fills `rows`, from the case's plan or else from the assembler. With `checks_all`, the
 * plan must also have a row for every tile that is no sender. */
bool tc_lookup_get_rows(const tc_case *c, tc_lookup *lookup, bool checks_all, tc_arena *arena,
                        tc_error *err);

/* iteration.c: the exchange step, which runs the next iteration and has it judged. */
uint64_t tc_lookup_iterate(tc_machine *machine, void *context);

/* reference.c: the words that an iteration must deliver, and the result after the last. */
const uint8_t *tc_lookup_wanted(const tc_lookup *lookup, uint32_t iteration);
void tc_lookup_reference(tc_program *program);

#endif
