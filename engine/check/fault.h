/* Words a context's faults as findings. One line of a kernel gives one finding of a kind on a
 * tensor, with a count. Executors report their own faults here too. */
#ifndef TC_CHECK_FAULT_H
#define TC_CHECK_FAULT_H

#include "engine/check/context.h"
#include "engine/check/window.h"

/* The other party to a race. */
typedef struct {
    uint32_t context;
    bool is_of_other_vertex, has_stored;
    uint32_t address; /* of the first byte that it touched */
    tc_site site;
    const tc_vertex *vertex; /* NULL if that is unknown */
} tc_rival;

/* Any fault. `what` follows "worker 3 at k.c:12". `address` is that of the element involved, or
 * TC_NO_ADDRESS. */
void tc_fault_report(const tc_context *context, tc_kind kind, tc_site site, int64_t address,
                     const char *what);
/* The same, of the running vertex's last store to a byte, if it has made one. */
void tc_fault_at_last_store(const tc_context *context, tc_kind kind, uint32_t address,
                            const char *what);
/* Takes back what an access's line was found to do wrong in the tensor that the access landed by.
 */
void tc_fault_withdraw(const tc_context *context, const tc_access *access);
/* Counts a fault and returns true if it has been reported, which spares the caller its wording. */
bool tc_fault_repeat(const tc_context *context, tc_kind kind, tc_site site, int64_t address);
/* "dst[7]", by the nearest field of the context's vertex. */
tc_phrase tc_fault_name_element(const tc_context *context, int64_t address);
/* What a memcpy did whose ranges lie `distance` bytes apart, which is less than their size. */
tc_phrase tc_fault_name_overlap(size_t size_bytes, size_t distance);
const tc_tensor *tc_fault_tensor_near(const tc_context *context, int64_t address); /* or NULL */

/* Out of bounds, of unwritten bytes or to an input. `culprit` is the first byte at fault. */
void tc_fault_forbidden(const tc_context *context, tc_kind kind, const tc_access *access,
                        uint32_t culprit);
void tc_fault_misaligned(const tc_context *context, const tc_access *access);
void tc_fault_race(const tc_context *context, const tc_access *access, tc_rival rival);
/* With another context's access to `what`, which is no tensor. */
void tc_fault_race_outside(const tc_context *context, const tc_access *access, const char *what,
                           tc_rival rival);
/* `where` says what the access reached, as in "through a null pointer"; NULL if that is unknown. */
void tc_fault_wild(const tc_context *running, const tc_access *access, const char *where);

#endif
