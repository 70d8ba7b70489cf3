/* Assembly often loads only to advance a pointer, or reads ahead of what it will use. Such a load
 * may race with another context's store, and do no harm. The first run of a program reports the
 * race and records a doubt. A second run can then follow the raced bytes as unwritten ones, to see
 * whether they matter. It takes two runs because the store may come after the load. */
#ifndef TC_CHECK_DOUBT_H
#define TC_CHECK_DOUBT_H

#include "engine/check/context.h"

/* Whether the last program had a finding that following its doubts might clear. */
bool tc_doubts_exist(const tc_checker *checker);
/* While this is on, the next programs must be the one that had the doubts. */
void tc_doubts_follow(tc_checker *checker, bool is_on);

/* The rest is for the checker itself. */
void tc_doubts_start_program(tc_checker *checker);
/* Takes back the cached right to load any byte that is in doubt. */
void tc_doubts_withhold(const tc_checker *checker);

/* Records the bytes in which an access is one side of a race between a load and a store. */
void tc_doubts_record_race(const tc_context *context, const tc_access *access, tc_interval range);
/* A bit for each byte of an access that is being followed, because of such a race. */
uint8_t tc_doubts_raced_bytes(const tc_context *context, const tc_access *access);

#endif
