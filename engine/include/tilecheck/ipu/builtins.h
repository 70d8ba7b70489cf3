/* The __builtin_ipu_ functions that the card's compiler has without a header. */
#ifndef TILECHECK_IPU_BUILTINS_H
#define TILECHECK_IPU_BUILTINS_H

#include <tilecheck/ipu/builtin_table.h>
#include <tilecheck/prelude.h>

#define TC_IPU_AS_BUILTIN(shape, builtin, short_name, ...) \
    TC_IPU_##shape(__builtin_ipu_##builtin, __VA_ARGS__)
TC_IPU_FAMILIES(TC_IPU_AS_BUILTIN)
TC_IPU_BUILTIN_FAMILIES(TC_IPU_AS_BUILTIN)
TC_IPU_SINGLES(TC_IPU_AS_BUILTIN)
#undef TC_IPU_AS_BUILTIN

TC_IPU_R_RRR(__builtin_ipu_tapack, "tapack", uint2, const void *)
TC_IPU_V_I(__builtin_ipu_ld64putcs, "ld64putcs", int)
TC_IPU_V_I(__builtin_ipu_ld128putcs, "ld128putcs", int)

TC_IPU_R_I(__builtin_ipu_get, "get", unsigned)
TC_IPU_R_I(__builtin_ipu_ugetf, "uget", float)
TC_IPU_PUT(__builtin_ipu_put, "put", unsigned, unsigned)
TC_IPU_PUT(__builtin_ipu_uput, "uput", unsigned, float)
TC_IPU_PUT(__builtin_ipu_uputf, "uput", float, float)
TC_IPU_GIVING(void *, __builtin_ipu_get_vertex_base(void), "get %0, $VERTEX_BASE", )
TC_IPU_GIVING(unsigned, __builtin_ipu_get_scount_l(void), "get %0, $COUNT_L", )
TC_IPU_GIVING(unsigned, __builtin_ipu_get_scount_u(void), "get %0, $COUNT_U", )

TC_IPU_GIVING(unsigned, tc_ipu_worker_status(void), "get %0, $WSR", )
TC_IPU_R(tc_ipu_urand32, "urand32", float)
TC_IPU_R(tc_ipu_urand64, "urand64", float2)
TC_IPU_R_R(tc_ipu_f32sufromui, "f32sufromui", float, float)
TC_IPU_R_R(tc_ipu_f16v2sufromui, "f16v2sufromui", half2, float)

/* These are an instruction's result, moved to the other kind of register or worked on further. */
#define TC_IPU_DERIVED(Result, signature, ...)       \
    TC_IPU_FUNCTION Result __builtin_ipu_##signature \
    {                                                \
        return __VA_ARGS__;                          \
    }
TC_IPU_DERIVED(unsigned, get_worker_id(void), tc_ipu_worker_status() & 7)
TC_IPU_DERIVED(unsigned, uget(int tc_k), __builtin_bit_cast(unsigned, __builtin_ipu_ugetf(tc_k)))
TC_IPU_DERIVED(unsigned, urand32(void), __builtin_bit_cast(unsigned, tc_ipu_urand32()))
TC_IPU_DERIVED(unsigned long long, urand64(void), (unsigned long long)tc_ipu_urand64())
TC_IPU_DERIVED(float, urand_f32(void), tc_ipu_f32sufromui(tc_ipu_urand32()))
TC_IPU_DERIVED(half, urand_f16(void), tc_ipu_f16v2sufromui(tc_ipu_urand32())[0])

/* A lane gives 1 or 0, by comparing its magnitude's bits with infinity's. That raises no flag. */
#define TC_IPU_CLASS_TEST(name, Result, Operand, magnitude, infinity, comparison)        \
    TC_IPU_FUNCTION Result name(Operand tc_a)                                            \
    {                                                                                    \
        return ((__builtin_bit_cast(Result, tc_a) & magnitude) comparison infinity) & 1; \
    }
#define TC_IPU_CLASS_TESTS_OF(X, test, comparison)                   \
    X(test, f32, int, float, 0x7fffffff, 0x7f800000, comparison)     \
    X(test, v2f32, int2, float2, 0x7fffffff, 0x7f800000, comparison) \
    X(test, v2f16, short2, half2, 0x7fff, 0x7c00, comparison)        \
    X(test, v4f16, short4, half4, 0x7fff, 0x7c00, comparison)
#define TC_IPU_CLASS_TESTS(X)           \
    TC_IPU_CLASS_TESTS_OF(X, isnan, >)  \
    TC_IPU_CLASS_TESTS_OF(X, isinf, ==) \
    TC_IPU_CLASS_TESTS_OF(X, isfinite, <)

#define TC_IPU_AS_TEST(test, suffix, ...) \
    TC_IPU_CLASS_TEST(__builtin_ipu_##test##_##suffix, __VA_ARGS__)
TC_IPU_CLASS_TESTS(TC_IPU_AS_TEST)
#undef TC_IPU_AS_TEST

/* A source may mention these, but a case that calls one fails. */
#define TC_IPU_UNMODELLED(Result, name)                                          \
    TC_IPU_FUNCTION Result name(void)                                            \
    {                                                                            \
        tc_kernel_fail("it called " #name "(), which tilecheck does not model"); \
    }
TC_IPU_UNMODELLED(unsigned, __builtin_ipu_get_tile_id)
#ifdef __cplusplus
TC_IPU_UNMODELLED(bool, __builtin_ipu_is_worker_mode)
#else
TC_IPU_UNMODELLED(_Bool, __builtin_ipu_is_worker_mode)
#endif

#undef TC_IPU_DERIVED
#undef TC_IPU_UNMODELLED

#endif
