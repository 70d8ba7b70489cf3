/* A supervisor's jump into a row of exchange instructions.
 *
 * A row starts at a barrier, so no tile can go on until all have made their jumps. The vertex
 * therefore runs in two compute steps. In the first it runs up to its jump, and waits. An exchange
 * step then runs the rows, and in the second compute step the vertex goes on from their return. */
#ifndef TC_IPU_ROW_CALL_H
#define TC_IPU_ROW_CALL_H

#include "engine/support/finding.h"

/* A zeroed one is ready, and it can serve vertices of one kernel and one size of state in turn. */
typedef struct {
    bool is_waiting;   /* the vertex has jumped, and its next turn goes on from the row's return */
    bool has_returned; /* from a row, since the vertex started */
    /* These are as they were at the last jump. */
    uint32_t address, return_address;
    uint32_t incoming_base, outgoing_base;
    uint32_t place; /* of the jump, in the kernel's code */
    tc_source source;
    void *kept; /* what the executor keeps between the two turns */
} tc_row_call;

#endif
