/* The exchange codelet has two forms: a lookup, whose rows are assembled or come from a plan, and
 * free-form rows over named buffers. */
#ifndef TC_CODELETS_EXCHANGE_H
#define TC_CODELETS_EXCHANGE_H

#include "engine/codelet/case.h"
#include "engine/exchange/timeline.h"

/* The lookup's parameters come first. */
enum {
    TC_EXCHANGE_SENDER,
    TC_EXCHANGE_SENDERS,
    TC_EXCHANGE_RECEIVER,
    TC_EXCHANGE_RECEIVERS,
    TC_EXCHANGE_COUNT,
    TC_EXCHANGE_ITERATIONS,
    TC_EXCHANGE_NONCE,
    TC_EXCHANGE_PLAN,
    TC_EXCHANGE_ROWS,
    TC_EXCHANGE_BUFFERS,
    TC_EXCHANGE_OPT_OUT,
};

enum { TC_PLAN_KEY_COUNT = 2, TC_ROW_KEY_COUNT = 5, TC_BUFFER_KEY_COUNT = 4 };
extern const tc_param tc_plan_keys[TC_PLAN_KEY_COUNT];
extern const tc_param tc_row_keys[TC_ROW_KEY_COUNT];
extern const tc_param tc_buffer_keys[TC_BUFFER_KEY_COUNT];

/* Whether the case's device, as `tiles` limits it, has this tile. */
bool tc_exchange_check_tile(const tc_case *c, int64_t tile, tc_loc at, tc_error *err);

bool tc_free_form_build(const tc_case *c, tc_program *program, tc_error *err);

#endif
