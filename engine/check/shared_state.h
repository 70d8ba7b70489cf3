/* Races outside the tile's tensors. The workers of a vertex share its state and its kernel's static
 * variables, which have no shadow until one of them stores there. */
#ifndef TC_CHECK_SHARED_STATE_H
#define TC_CHECK_SHARED_STATE_H

#include "engine/support/common.h"

/* Forgets the last vertex's stores. */
void tc_shared_state_reset(void);
/* Reports an access to bytes that another worker of the running vertex stored to. */
void tc_shared_state_check(const void *pointer, size_t size_bytes, bool is_store, const void *site);

#endif
