/* Words the running worker's faults as findings. One line of a kernel gives one finding of a kind
 * on a tensor, with a count. */
#ifndef TC_CHECK_FAULT_H
#define TC_CHECK_FAULT_H

#include "engine/ipu/running.h"
#include "engine/support/phrase.h"

typedef struct {
    int64_t address; /* on the running tile; anything for a wild access */
    size_t size_bytes;
    bool is_store;
    const void *site;
} tc_access;

/* The element at an address, by the nearest field: "dst[7]", or "dst[-1]" outside it. */
tc_phrase tc_fault_name_element(int64_t address);

/* Out of bounds, of unwritten bytes or to an input. `culprit` is the first byte at fault. */
void tc_fault_access(tc_kind kind, const tc_access *access, uint32_t culprit);
void tc_fault_misaligned(const tc_access *access, uint32_t align);
/* With another worker's store, or load, at `culprit`. */
void tc_fault_race(const tc_access *access, uint32_t culprit, bool with_store);
/* With another worker's store to `what`, which is no tensor. */
void tc_fault_race_outside(const char *what, bool is_store, const void *site, uint32_t rival,
                           const void *rival_site);
void tc_fault_wild(const tc_access *access);

/* Any other fault. `what` follows "worker N". `address` is the element involved, or -1. */
void tc_fault_other(tc_kind kind, const void *site, int64_t address, const char *what);
/* Counts a fault and returns true if it has been reported, which spares the caller its wording. */
bool tc_fault_repeat(tc_kind kind, const void *site, int64_t address);

#endif
