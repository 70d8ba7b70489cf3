/* Explains why a transfer went wrong: on which cycle, and which word of the sender's or the
 * receiver's row is off by how much. */
#ifndef TC_EXCHANGE_DIAGNOSIS_H
#define TC_EXCHANGE_DIAGNOSIS_H

#include "engine/exchange/traffic.h"

/* What the rows were meant to do. */
typedef struct {
    size_t sender, receiver; /* indices of calls */
    uint32_t from, to;       /* addresses */
    int64_t count;
    int64_t mux_cycle; /* where a convention has word 0 meet the mux; else 0 */
} tc_intent;

/* Adds each cause that it finds as a fault, and returns whether there was one. It knows only
 * 32-bit transfers, and leaves others to the hazards. */
bool tc_diagnose(tc_traffic *traffic, const tc_intent *intent);

#endif
