/* The hazards of when, and for whom, a mux is open. */
#ifndef TC_EXCHANGE_MUX_HAZARDS_H
#define TC_EXCHANGE_MUX_HAZARDS_H

#include "engine/exchange/fabric.h"

void tc_mux_hazards_find(tc_traffic *traffic);

#endif
