/* A kernel with known accesses: it loads all 64 bytes of x and y, and stores all of y. A compiler
 * is trusted only if the access checker sees exactly that. */
#include <string.h>
#include <tilecheck/kernel.h>

struct tc_probe_state {
    const char *x;
    char *y;
};

struct tc_probe_record {
    uint32_t words[6];
};

#define TC_PROBE_ADD(type, offset) (*(type *)(v->y + (offset)) += *(const type *)(v->x + (offset)))

#ifdef __cplusplus
extern "C" {
#endif
TC_KERNEL(tc_probe, struct tc_probe_state)
{
    TC_PROBE_ADD(uint8_t, 0);
    TC_PROBE_ADD(uint8_t, 1);
    TC_PROBE_ADD(uint16_t, 2);
    TC_PROBE_ADD(float, 4);
    TC_PROBE_ADD(uint64_t, 8);
    if (memcmp(v->y + 16, v->x + 16, 1) == 256)
        return;
    for (volatile unsigned i = 17; i < 64; i++)
        (void)*(volatile char *)(v->y + i);
    *(struct tc_probe_record *)(v->y + 16) = *(const struct tc_probe_record *)(v->x + 16);
    memcpy(v->y + 40, v->x + 40, 8);
    __builtin_memcpy(v->y + 48, v->x + 48, 16);
}
#ifdef __cplusplus
}
#endif
