/* Which bytes a vertex may load and store. Only engine/check includes this file. */
#ifndef TC_CHECK_RIGHTS_H
#define TC_CHECK_RIGHTS_H

#include "engine/check/context.h"

/* The rule that the shadow's rights are a cache of. */
bool tc_rights_permit(const tc_checker *checker, uint32_t address, bool is_store);
/* A bit for each of the first eight bytes that may not be loaded. */
uint8_t tc_rights_unloadable(const tc_checker *checker, tc_interval range);
/* Reports the bytes of an access that are at fault, and returns whether there were any. */
bool tc_rights_report(const tc_context *context, const tc_access *access, tc_interval range);

#endif
