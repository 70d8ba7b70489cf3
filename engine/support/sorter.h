/* Sorts (key, payload) records by strcmp of the key, in bounded memory. What does not fit is
 * spilled to an unlinked file in $TMPDIR (else /tmp), so nothing is ever left behind.
 *
 * Add every record, then call next until it gives a NULL key. Equal keys keep their order. After
 * an error only tc_sorter_free may be called. */
#ifndef TC_SUPPORT_SORTER_H
#define TC_SUPPORT_SORTER_H

#include "engine/support/error.h"

enum { TC_SORTER_BYTES = 32 << 20 }; /* a budget that suits most callers */

typedef struct tc_sorter tc_sorter;

/* Valid until the next call. The payload is not aligned: copy it out. */
typedef struct {
    const char *key; /* NULL after the last record */
    const void *payload;
    size_t size_bytes;
} tc_sorted;

tc_sorter *tc_sorter_new(size_t budget_bytes, tc_error *err); /* NULL on error */
bool tc_sorter_add(tc_sorter *sorter, const char *key, const void *payload, size_t size_bytes,
                   tc_error *err);
bool tc_sorter_next(tc_sorter *sorter, tc_sorted *record, tc_error *err);
void tc_sorter_free(tc_sorter *sorter); /* NULL is fine */

#endif
