/* The control and status registers. `get` and `put` reach those below 256, and `uget` and `uput`
 * the rest. Workers and the supervisor have separate sets, whose indices overlap. */
#ifndef TC_ISA_CODE_CSR_H
#define TC_ISA_CODE_CSR_H

#include "engine/isa/code/form.h"

enum { TC_CSR_UPPER = 256 };

/* The manual leaves out $CR, whose index is our own, and the exchange's two bases, whose indices
 * are those that the ipu-stack project uses. It gives the cycle counter only to workers, but real
 * supervisors read it too. `writable` masks the bits that a write sets.
 *
 *    name         index  contexts and devices              writable */
#define TC_CSRS(X)                                           \
    X(PC, 0x00, TC_ON_WORKER, 0)                             \
    X(WSR, 0x01, TC_ON_WORKER, 0)                            \
    X(VERTEX_BASE, 0x02, TC_ON_WORKER, 0)                    \
    X(WORKER_BASE, 0x03, TC_ON_WORKER, 0)                    \
    X(REPEAT_COUNT, 0x04, TC_ON_WORKER, 0)                   \
    X(REPEAT_FIRST, 0x05, TC_ON_WORKER, 0)                   \
    X(REPEAT_END, 0x06, TC_ON_WORKER, 0)                     \
    X(CR, 0x0f, TC_ON_SUPERVISOR, 0)                         \
    X(FP_ICTL, 0x20, TC_ON_SUPERVISOR, 0x180007)             \
    X(FP_INFMT, 0x31, TC_ON_SUPERVISOR | TC_IPU21_ONLY, 0x3) \
    X(FP_ISCL, 0x33, TC_ON_SUPERVISOR | TC_IPU21_ONLY, 0x3f) \
    X(CCCSLOAD, 0x50, TC_ON_SUPERVISOR, 0xfffff)             \
    X(COUNT_L, 0x60, TC_ON_BOTH, 0)                          \
    X(COUNT_U, 0x61, TC_ON_BOTH, 0)                          \
    X(DBG_DATA, 0x70, TC_ON_BOTH, 0xffffffff)                \
    X(DBG_BRK_ID, 0x71, TC_ON_WORKER, 0)                     \
    X(CTXT_STS, 0x72, TC_ON_SUPERVISOR, 0)                   \
    X(INCOMING_BASE, 0xa4, TC_ON_SUPERVISOR, 0xffffffff)     \
    X(OUTGOING_BASE, 0xa7, TC_ON_SUPERVISOR, 0xffffffff)     \
    X(FP_STS, 0x100, TC_ON_WORKER, 0)                        \
    X(FP_CLR, 0x101, TC_ON_WORKER, 0)                        \
    X(FP_CTL, 0x102, TC_ON_WORKER, 0x180007)                 \
    X(PRNG_0_0, 0x103, TC_ON_WORKER, 0xffffffff)             \
    X(PRNG_0_1, 0x104, TC_ON_WORKER, 0xffffffff)             \
    X(PRNG_1_0, 0x105, TC_ON_WORKER, 0xffffffff)             \
    X(PRNG_1_1, 0x106, TC_ON_WORKER, 0xffffffff)             \
    X(PRNG_SEED, 0x107, TC_ON_WORKER, 0)                     \
    X(TAS, 0x108, TC_ON_WORKER, 0xffffffff)                  \
    X(FP_NFMT, 0x109, TC_ON_WORKER | TC_IPU21_ONLY, 0x2)     \
    X(FP_SCL, 0x10a, TC_ON_WORKER | TC_IPU21_ONLY, 0x3f)

#define TC_CSR_AS_ENUM(name, index, flags, writable) TC_CSR_##name,
typedef enum { TC_CSRS(TC_CSR_AS_ENUM) TC_CSR_COUNT } tc_csr;

typedef struct {
    const char *name; /* without its `$` */
    uint32_t index, flags, writable;
} tc_csr_info;
extern const tc_csr_info tc_csrs[TC_CSR_COUNT];

/* The bits of $FP_CTL and $FP_ICTL. Its lowest three make the flags of convert.h trap. */
enum { TC_FP_TRAPS = 7, TC_FP_STOCHASTIC = 1 << 19, TC_FP_NANOO = 1 << 20 };

/* The settings for quarters. The first two are the bits of $FP_NFMT and $FP_INFMT. */
enum {
    TC_WEIGHTS_FORMAT = 1,
    TC_REGISTERS_FORMAT = 2,
    TC_QUARTER_SCALE = 4,
    TC_QUARTER_SETTINGS = 7
};

/* `context` is TC_ON_WORKER or TC_ON_SUPERVISOR. TC_CSR_COUNT if it has no such register. */
tc_csr tc_csr_find(uint32_t index, uint32_t context);

#endif
