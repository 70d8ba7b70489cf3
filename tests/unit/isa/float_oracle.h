/* A slow model of the IPU's floats and halves, in integers alone. It shares nothing with the
 * simulator's arithmetic. A width is 16 or 32, and `flags` are those of $FP_STS. */
#ifndef TC_TESTS_ISA_FLOAT_ORACLE_H
#define TC_TESTS_ISA_FLOAT_ORACLE_H

#include <stdbool.h>
#include <stdint.h>

__extension__ typedef unsigned __int128 oracle_digits;

/* A finite one is digits * 2^power. Where digits were lost, the lowest is set. */
typedef struct {
    enum { ORACLE_FINITE, ORACLE_INFINITE, ORACLE_NAN } kind;
    bool is_negative;
    oracle_digits digits;
    int power;
    uint32_t flags; /* raised on the way to it */
} oracle_number;

/* As a comparison reads it, and as arithmetic does. */
oracle_number oracle_read(unsigned width, uint32_t bits);
oracle_number oracle_operand(unsigned width, uint32_t bits);

oracle_number oracle_add(oracle_number x, oracle_number y);
oracle_number oracle_multiply(oracle_number x, oracle_number y);
oracle_number oracle_divide(oracle_number x, oracle_number y);
oracle_number oracle_root(oracle_number x);
/* `mode` is the number that f32int takes. */
oracle_number oracle_whole(oracle_number x, unsigned mode);
/* -1, 0 or 1, for two that are not NaNs. */
int oracle_compare(oracle_number x, oracle_number y);

typedef struct {
    uint32_t bits, flags;
    bool is_exact;
} oracle_result;

oracle_result oracle_write(unsigned width, oracle_number x, bool nanoo);

#endif
