/* Checks an exchange that runs for what can still go wrong. The fabric collects these hazards, and
 * its caller reports them once it knows whether the transfer was right. */
#ifndef TC_EXCHANGE_HAZARDS_H
#define TC_EXCHANGE_HAZARDS_H

#include "engine/exchange/fabric.h"

/* The first few of each level are kept. `call` is an index. */
void tc_hazard_add(tc_traffic *traffic, tc_hazard_level level, size_t call, const char *fmt, ...)
    TC_PRINTF(4, 5);
/* Whether words can be stored where they are bound. If not, a hazard says why. */
bool tc_hazards_allow(tc_traffic *traffic, const tc_delivery *delivery);
/* Everything else, after the words have moved. */
void tc_hazards_find(tc_traffic *traffic);

/* Adds the hazards of one level to the program's findings as `kind`, each after `prefix`. */
void tc_hazards_report(const tc_traffic *traffic, tc_hazard_level level, tc_kind kind,
                       const char *prefix);

/* "words 3..5 from tile 7" */
tc_phrase tc_arrival_name(const tc_traffic *traffic, const tc_arrival *words);

#endif
