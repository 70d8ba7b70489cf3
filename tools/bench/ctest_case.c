/* `ctest_case SEED` runs one small cast between guards, as a ctest user would register it. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { N_ELEMS = 58, N_GUARDS = 24, GUARD_BYTE = 0x5a, GUARD = 0x5a5a };

int main(int argc, char **argv)
{
    if (argc != 2)
        return 2;
    uint32_t state = (uint32_t)strtoul(argv[1], NULL, 10);
    float src[N_ELEMS];
    int16_t expected[N_ELEMS], dst[N_GUARDS + N_ELEMS + N_GUARDS];
    for (int i = 0; i < N_ELEMS; i++) {
        state = state * 1664525 + 1013904223;
        expected[i] = (int16_t)(state >> 24);
        src[i] = (float)expected[i] + 0.5F;
    }
    memset(dst, GUARD_BYTE, sizeof dst);
    for (int i = 0; i < N_ELEMS; i++)
        dst[N_GUARDS + i] = (int16_t)src[i];
    for (int i = 0; i < N_GUARDS; i++)
        if (dst[i] != GUARD || dst[N_GUARDS + N_ELEMS + i] != GUARD)
            return 1;
    return memcmp(dst + N_GUARDS, expected, sizeof expected) != 0;
}
