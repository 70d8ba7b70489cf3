/* What a kernel may call. A kernel of plain C types needs no header at all.
 * <tilecheck/half.h> adds half and quarter. */
#ifndef TILECHECK_KERNEL_H
#define TILECHECK_KERNEL_H

#include <stdint.h>
#include <tilecheck/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Declares and opens a kernel: TC_KERNEL(axpy, struct axpy) { ... v, worker, workers ... } */
#define TC_KERNEL(name, state)                                         \
    void name(const state *v, unsigned worker, unsigned workers);      \
    void name(const state *v, __attribute__((unused)) unsigned worker, \
              __attribute__((unused)) unsigned workers)

/* A field with `rows`. `data` points at `length` elements of the field's type. */
typedef struct {
    void *data;
    unsigned length;
} tc_row;
typedef struct {
    unsigned count;
    const tc_row *row;
} tc_rows;

/* Stops the kernel and fails its case with `crash`, as a failed assert does. */
__attribute__((noreturn)) void tc_kernel_fail(const char *why);

#ifndef TC_IPU_PATH
/* How many elements a pointer of the state struct leads to, as in tc_size(v->x). It is for
 * references, since the card knows no such thing. */
unsigned tc_size(const void *member);

/* Converts a run of elements under the case's `nanoo`, and raises the model's FP flags. Both
 * ranges are checked at once, so this is the fast path. */
void tc_convert(void *dst, const void *src, uint32_t n_elems, tc_conversion how);

/* The same for one bit pattern. It touches no memory. */
uint64_t tc_convert_value(uint64_t bits, tc_conversion how);

/* The same, with NaN on overflow chosen by the caller rather than by the case. */
uint64_t tc_convert_value_nanoo(uint64_t bits, tc_conversion how, int nanoo);
#endif

#ifdef __cplusplus
}
#endif

#ifdef TC_IPU_PATH
#include <tilecheck/ipu/convert.h>
#endif

#endif
