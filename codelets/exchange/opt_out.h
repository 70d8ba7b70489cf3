/* Every tile must either run a row or opt out of the barrier. The key `opt-out` says which tiles do
 * the second, and by default all without a row do. */
#ifndef TC_CODELETS_EXCHANGE_OPT_OUT_H
#define TC_CODELETS_EXCHANGE_OPT_OUT_H

#include "codelets/exchange/exchange.h"

/* The tiles that do neither. */
typedef struct {
    size_t n_tiles;
    uint32_t first;
    tc_phrase list;
} tc_absentees;

/* It is an error if `opt-out` names a tile that one of the calls takes to the barrier. */
bool tc_absentees_find(const tc_case *c, const tc_call *calls, size_t n_calls,
                       tc_absentees *absentees, tc_error *err);
/* Adds an `exchange-fault` if there are any. */
void tc_absentees_report(const tc_absentees *absentees, tc_findings *findings);

#endif
