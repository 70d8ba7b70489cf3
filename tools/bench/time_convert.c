/* time_convert FROM TO N <elements: prints the least seconds that tc_convert_array took on them,
 * and then those that memcpy took to read and write as many bytes in all. A quarter is F143 at
 * scale 0, and quarter to quarter ends in F152. */
#include "engine/numeric/simd.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MAX_ELEMS = 1 << 16, ROUNDS = 40, CALLS = 5 }; /* peer_convert.py times numpy likewise */

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double time_calls(void *dst, const void *src, size_t n_elems, tc_conversion how)
{
    uint32_t flags = 0;
    const double start = now();
    for (int call = 0; call < CALLS; call++)
        tc_convert_array(dst, src, n_elems, how, (tc_fp_mode){.nanoo = true}, &flags);
    return (now() - start) / (double)CALLS;
}

static double time_copies(void *dst, const void *src, size_t size_bytes)
{
    const double start = now();
    for (int call = 0; call < CALLS; call++) {
        memcpy(dst, src, size_bytes);
        __asm__ volatile("" : : "r"(dst) : "memory"); /* so that no call is dropped */
    }
    return (now() - start) / (double)CALLS;
}

int main(int argc, char **argv)
{
    static _Alignas(64) uint64_t src[MAX_ELEMS], dst[MAX_ELEMS];
    tc_error err;
    if (!tc_simd_select(&err)) {
        fprintf(stderr, "time_convert: %s\n", err.msg);
        return 2;
    }
    tc_type from, to;
    const size_t n_elems = argc == 4 ? strtoul(argv[3], NULL, 10) : 0;
    if (n_elems == 0 || n_elems > MAX_ELEMS || !tc_type_find(argv[1], &from) ||
        !tc_type_find(argv[2], &to) || fread(src, tc_type_size(from), n_elems, stdin) != n_elems) {
        fprintf(stderr, "usage: time_convert FROM TO N <elements, with N up to %d\n", MAX_ELEMS);
        return 2;
    }
    const tc_conversion how = {(uint8_t)from, (uint8_t)to, TC_F143, from == to ? TC_F152 : TC_F143};
    const size_t copied_bytes = n_elems * (tc_type_size(from) + tc_type_size(to)) / 2;
    double converting = INFINITY, copying = INFINITY;
    for (int round = 0; round < ROUNDS; round++)
        converting = fmin(converting, time_calls(dst, src, n_elems, how));
    memset(src, 1, copied_bytes); /* untouched pages would all be one page of zeros */
    for (int round = 0; round < ROUNDS; round++)
        copying = fmin(copying, time_copies(dst, src, copied_bytes));
    printf("%.9g %.9g\n", converting, copying);
    return 0;
}
