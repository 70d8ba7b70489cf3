/* The numbers of a context's registers, as code and traces hold them. */
#ifndef TC_IPU_REGISTERS_H
#define TC_IPU_REGISTERS_H

#include "engine/support/common.h"

enum {
    TC_M0 = 0,
    TC_M_POPULATED = 12, /* writes to the main registers from here on are ignored */
    TC_FP = 9,
    TC_LR = 10,
    TC_SP = 11,
    TC_MWORKER_BASE = 12,
    TC_MVERTEX_BASE = 13,
    TC_MZERO = 15,
    TC_A0 = 16,
    TC_A_POPULATED = 8, /* likewise, for the aux registers */
    TC_AZEROS = TC_A0 + 14,
    TC_AZERO = TC_A0 + 15,
    TC_REGISTER_COUNT = 32,
};

/* "$m3", "$mzero" and so on. */
extern const char *const tc_register_names[TC_REGISTER_COUNT];

static inline bool tc_register_is_writable(uint32_t number)
{
    return number < TC_M_POPULATED || (number >= TC_A0 && number < TC_A0 + TC_A_POPULATED);
}

#endif
