/* The rules of 64-bit transfers, in which two tiles whose physical ids differ in bit 1 act as a
 * pair. A sender drives its partner's bus too. One receiver's `muxpair` switches the muxes of both,
 * and both store every 64-bit word, each under its own format and pointer. */
#ifndef TC_EXCHANGE_PAIRED_H
#define TC_EXCHANGE_PAIRED_H

#include "engine/exchange/traffic.h"

/* Gives each `muxpair` setting the physical id of the sender that it selects, and copies it into
 * the partner's timeline. */
void tc_paired_join_muxes(tc_traffic *traffic);
/* Whether the mux is of the message's width. If not, a hazard says so. */
bool tc_paired_allow_arrival(tc_traffic *traffic, const tc_arrival *words);
/* Shortens a delivery to the words that meet one format, and says whether they can be stored under
 * it and at their address. If not, a hazard says why. */
bool tc_paired_allow_delivery(tc_traffic *traffic, tc_delivery *delivery);
/* The hazards that need both tiles of a pair. */
void tc_paired_hazards_find(tc_traffic *traffic);

#endif
