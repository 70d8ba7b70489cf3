/* Checks an exchange that runs for what can still go wrong. The fabric collects these hazards, and
 * its caller reports them once it knows whether the transfer was right. */
#ifndef TC_EXCHANGE_HAZARDS_H
#define TC_EXCHANGE_HAZARDS_H

#include "engine/exchange/traffic.h"

/* Whether words can be stored where they are bound. If not, a hazard says why. */
bool tc_hazards_allow(tc_traffic *traffic, const tc_delivery *delivery);
/* The other hazards of addresses, after the words have moved. */
void tc_hazards_find(tc_traffic *traffic);

#endif
