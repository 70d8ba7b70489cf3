/* Makes a function of one instruction, so that a builtin means whatever the simulator does.
 *
 * TC_IPU_<shape>(name, instruction, types...) defines it. A shape spells the result and then the
 * operands: R is a register, I a constant, and V no result. An operand's type chooses its kind of
 * register. All are volatile, as float instructions obey $FP_CTL and raise flags. */
#ifndef TILECHECK_IPU_WRAPPERS_H
#define TILECHECK_IPU_WRAPPERS_H

#include <tilecheck/inline.h>
#include <tilecheck/ipu/vectors.h>

#ifdef __cplusplus
#define TC_IPU_FUNCTION TC_INLINE
#else
#define TC_IPU_FUNCTION TC_INLINE __attribute__((__overloadable__))
#endif

/* Names here start with tc_, as these are read after the macros that a spec defines. */
#define TC_IPU_GIVING(Result, signature, text, ...)             \
    TC_IPU_FUNCTION Result signature                            \
    {                                                           \
        Result tc_result;                                       \
        __asm__ volatile(text : "=r"(tc_result) : __VA_ARGS__); \
        return tc_result;                                       \
    }
#define TC_IPU_DOING(signature, text, ...)      \
    TC_IPU_FUNCTION void signature              \
    {                                           \
        __asm__ volatile(text : : __VA_ARGS__); \
    }

#define TC_IPU_R(name, op, Result) TC_IPU_GIVING(Result, name(void), op " %0", )
#define TC_IPU_R_R(name, op, Result, A) TC_IPU_GIVING(Result, name(A tc_a), op " %0, %1", "r"(tc_a))
#define TC_IPU_R_I(name, op, Result) TC_IPU_GIVING(Result, name(int tc_k), op " %0, %1", "i"(tc_k))
#define TC_IPU_R_RR(name, op, Result, A, B) \
    TC_IPU_GIVING(Result, name(A tc_a, B tc_b), op " %0, %1, %2", "r"(tc_a), "r"(tc_b))
#define TC_IPU_R_RI(name, op, Result, A) \
    TC_IPU_GIVING(Result, name(A tc_a, int tc_k), op " %0, %1, %2", "r"(tc_a), "i"(tc_k))
#define TC_IPU_R_RRR(name, op, Result, A)                                                \
    TC_IPU_GIVING(Result, name(A tc_a, A tc_b, A tc_c), op " %0, %1, %2, %3", "r"(tc_a), \
                  "r"(tc_b), "r"(tc_c))
#define TC_IPU_V_I(name, op, K) TC_IPU_DOING(name(K tc_k), op " %0", "i"(tc_k))
#define TC_IPU_V_RR(name, op, A) \
    TC_IPU_DOING(name(A tc_a, A tc_b), op " %0, %1", "r"(tc_a), "r"(tc_b))
#define TC_IPU_V_RRI(name, op, A) \
    TC_IPU_DOING(name(A tc_a, A tc_b, int tc_k), op " %0, %1, %2", "r"(tc_a), "r"(tc_b), "i"(tc_k))

/* The card's compiler gives the instruction the two arguments in the other order. */
#define TC_IPU_SWAPPED(name, op, A) \
    TC_IPU_GIVING(A, name(A tc_a, A tc_b), op " %0, %1, %2", "r"(tc_b), "r"(tc_a))

/* The function takes the value first, and the instruction takes the register's index first. */
#define TC_IPU_PUT(name, op, Value, InRegister)                       \
    TC_IPU_DOING(name(Value tc_a, int tc_k), op " %0, %1", "i"(tc_k), \
                 "r"(__builtin_bit_cast(InRegister, tc_a)))

/* A byte of the instruction's result for each lane. */
#define TC_IPU_CLASS(name, op, Result, A, ...)                         \
    TC_IPU_FUNCTION Result name(A tc_a)                                \
    {                                                                  \
        float tc_result;                                               \
        __asm__ volatile(op " %0, %1" : "=r"(tc_result) : "r"(tc_a));  \
        const uchar4 tc_bytes = __builtin_bit_cast(uchar4, tc_result); \
        return (Result){__VA_ARGS__};                                  \
    }
#define TC_IPU_CLASS1(name, op, A) TC_IPU_CLASS(name, op, int, A, tc_bytes[0])
#define TC_IPU_CLASS2(name, op, A) TC_IPU_CLASS(name, op, short2, A, tc_bytes[0], tc_bytes[1])
#define TC_IPU_CLASS4(name, op, A) \
    TC_IPU_CLASS(name, op, short4, A, tc_bytes[0], tc_bytes[1], tc_bytes[2], tc_bytes[3])

#endif
