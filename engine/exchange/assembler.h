/* Assembles the rows of a lookup or a multicast in the standard layout. Tile ids are logical, and a
 * count is 1 .. TC_COUNT_MAX words. */
#ifndef TC_EXCHANGE_ASSEMBLER_H
#define TC_EXCHANGE_ASSEMBLER_H

#include "engine/exchange/instruction.h"

enum {
    TC_COUNT_MAX = 4148,            /* where the delay that closes the mux fills its field */
    TC_LOOKUP_MUX_CYCLE = 113,      /* every sender's first word meets a lookup's mux here */
    TC_MULTICAST_ADDRESS = 0x50000, /* where a multicast's rows store, with a base of 0 */
};

/* A lookup. The receiver's row starts with a patch index, and serves any sender. */
tc_plan_row tc_assemble_sender(uint32_t sender, uint32_t receiver, uint32_t count);
tc_plan_row tc_assemble_receiver(uint32_t receiver, uint32_t count);

/* Returns the sender's row, and fills one for each receiver. */
tc_plan_row tc_assemble_multicast(uint32_t sender, const uint32_t *receivers, size_t n_receivers,
                                  uint32_t count, tc_plan_row *receiver_rows);

#endif
