/* Finds the hazards of a mux that is open at the wrong time, or for the wrong tile. */
#ifndef TC_EXCHANGE_MUX_HAZARDS_H
#define TC_EXCHANGE_MUX_HAZARDS_H

#include "engine/exchange/traffic.h"

void tc_mux_hazards_find(tc_traffic *traffic);

#endif
