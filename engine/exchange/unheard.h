/* Finds words that a tile sends and that no mux lets through. */
#ifndef TC_EXCHANGE_UNHEARD_H
#define TC_EXCHANGE_UNHEARD_H

#include "engine/exchange/traffic.h"

/* The first `n_rivals` calls are senders among which a receiver chooses, so of those only `chosen`
 * must be heard. */
void tc_unheard_find(tc_traffic *traffic, size_t n_rivals, size_t chosen);

#endif
