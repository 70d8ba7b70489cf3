/* Executes one exchange: every row from one barrier until the last word has landed.
 *
 * A word that leaves its tile on cycle T is at a receiver's mux on T + to_mux, passes if the mux
 * selects that tile on that cycle, and is stored later at the pointer of its store cycle. The
 * fabric applies this to runs of consecutive words, so its cost follows the events. It knows
 * nothing of layouts or of what a plan intends. */
#ifndef TC_EXCHANGE_FABRIC_H
#define TC_EXCHANGE_FABRIC_H

#include "engine/exchange/traffic.h"

enum {
    TC_EXCHANGE_WORDS_MAX = 1 << 26, /* received by all tiles together */
    TC_EXCHANGE_RUNS_MAX = 1 << 19,  /* meetings of a message with an open mux */
};

/* Runs rows of distinct tiles inside an exchange step, and records its events. All other tiles are
 * taken to opt out of the barrier. The traffic lives in `scratch`. False: the machine has been
 * stopped, with a `bad-plan` finding or for lack of memory. */
bool tc_fabric_run(tc_machine *machine, const tc_call *calls, size_t n_calls, tc_arena *scratch,
                   tc_traffic *traffic);

#endif
