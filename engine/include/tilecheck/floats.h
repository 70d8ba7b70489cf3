/* Included before every kernel. It makes the host's float instructions act as the IPU's do: every
 * comparison signals on a quiet NaN, and arithmetic makes just one NaN. No compiler option does
 * either, so assembler macros replace the instructions. Doubles stay as the host has them. */
#ifndef TILECHECK_FLOATS_H
#define TILECHECK_FLOATS_H

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __x86_64__
/* Each result is multiplied by a factor: 1, or the IPU's NaN if the result is a NaN. Of two NaNs,
 * the product is the first. That needs no spare register, and leaves the condition codes alone. */
enum { TC_ONE_BITS = 0x3f800000, TC_ONE_TO_NAN = 0x3f800000 ^ 0x7fd9c07e };
#define TC_SHARED __attribute__((weak, used))
#define TC_VECTOR(name, ...) TC_SHARED __attribute__((aligned(16))) int name[4] = {__VA_ARGS__}
TC_VECTOR(tc_saved_lanes, 0);
TC_VECTOR(tc_one_ss, TC_ONE_BITS);
TC_VECTOR(tc_one_ps, TC_ONE_BITS, TC_ONE_BITS, TC_ONE_BITS, TC_ONE_BITS);
TC_VECTOR(tc_one_to_nan_ss, TC_ONE_TO_NAN, -1, -1, -1);
TC_VECTOR(tc_one_to_nan_ps, TC_ONE_TO_NAN, TC_ONE_TO_NAN, TC_ONE_TO_NAN, TC_ONE_TO_NAN);

/* Makes every factor 1, until the kernel's static variables are next reset. */
TC_SHARED __attribute__((visibility("default"))) void tc_keep_nan_payloads(void);
void tc_keep_nan_payloads(void)
{
    for (int lane = 0; lane < 4; lane++)
        tc_one_to_nan_ss[0] = tc_one_to_nan_ps[lane] = 0;
}
#undef TC_VECTOR
#undef TC_SHARED

/* A prefix that changes nothing, but names the instruction rather than its macro. clang's assembler
 * takes `ds` for an instruction of its own, and newer GNU ones expand a macro after {disp32}. */
#ifdef __clang__
#define TC_ITSELF "{disp32} "
#else
#define TC_ITSELF "ds "
#endif
__asm__(".macro tc_mend lanes, first, rest:vararg\n"
        "  .ifnb \\rest\n"
        "    tc_mend \\lanes, \\rest\n"
        "  .else\n"
        "    .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n"
        "      .ifc \\first,%xmm\\n\n"
        "        movaps \\first, tc_saved_lanes(%rip)\n"
        "        cmpunord\\lanes \\first, \\first\n"
        "        andps tc_one_to_nan_\\lanes(%rip), \\first\n"
        "        xorps tc_one_\\lanes(%rip), \\first\n" TC_ITSELF
        "mul\\lanes tc_saved_lanes(%rip), \\first\n"
        "      .endif\n"
        "    .endr\n"
        "  .endif\n"
        ".endm\n"
        ".macro tc_arithmetic name, lanes\n"
        "  .macro \\name operands:vararg\n" TC_ITSELF "\\name \\operands\n"
        "    tc_mend \\lanes, \\operands\n"
        "  .endm\n"
        ".endm\n"
        ".irp name, add, sub, mul, div, sqrt, cvtsd2\n"
        "  tc_arithmetic \\name\\()ss, ss\n"
        "  tc_arithmetic v\\name\\()ss, ss\n"
        ".endr\n"
        ".irp name, add, sub, mul, div\n"
        "  tc_arithmetic \\name\\()ps, ps\n"
        "  tc_arithmetic v\\name\\()ps, ps\n"
        ".endr\n"

        /* These have no signalling form, so a signalling comparison is made and thrown away. */
        ".macro tc_with_last before, after, first, rest:vararg\n"
        "  .ifnb \\rest\n"
        "    tc_with_last \"\\before\", \"\\after\", \\rest\n"
        "  .else\n"
        "    movaps \\before \\first \\after\n"
        "  .endif\n"
        ".endm\n"
        ".macro tc_equality name, lanes\n"
        "  .macro \\name\\lanes operands:vararg\n"
        "    tc_with_last \"\", \",tc_saved_lanes(%rip)\", \\operands\n"
        "    cmplt\\lanes \\operands\n"
        "    tc_with_last \"tc_saved_lanes(%rip),\", \"\", \\operands\n" TC_ITSELF
        "\\name\\lanes \\operands\n"
        "  .endm\n"
        ".endm\n"
        ".irp name, cmpeq, cmpneq\n"
        "  tc_equality \\name, ss\n"
        "  tc_equality \\name, ps\n"
        ".endr\n"
        ".macro tc_rename quiet, signalling\n"
        "  .macro \\quiet operands:vararg\n"
        "    \\signalling \\operands\n"
        "  .endm\n"
        ".endm\n"
        "tc_rename ucomiss, comiss\n"
        "tc_rename vucomiss, vcomiss\n"
        "tc_rename vcmpeqss, vcmpeq_osss\n"
        "tc_rename vcmpneqss, vcmpneq_usss\n");
#undef TC_ITSELF
#elif defined __aarch64__
/* The compiler relies on the size of its code here, so one instruction replaces one. The executor
 * selects the processor's own fixed NaN. */
__asm__(".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,"
        "30,31\n"
        "  .set .Ltc_is_float_s\\n, 1\n"
        ".endr\n"
        ".macro tc_comparison name\n"
        "  .macro \\name first, rest:vararg\n"
        "    .ifdef .Ltc_is_float_\\first\n"
        "      \\name\\()e \\first, \\rest\n"
        "    .else\n"
        "      .purgem \\name\n"
        "      \\name \\first, \\rest\n"
        "      tc_comparison \\name\n"
        "    .endif\n"
        "  .endm\n"
        ".endm\n"
        "tc_comparison fcmp\n"
        "tc_comparison fccmp\n");
#endif

/* isnan and its like must stay quiet, so they compare doubles. The factor keeps a float's class,
 * and is hidden so that the compiler cannot go back to floats. */
static inline __attribute__((always_inline)) double tc_hidden_factor(double factor)
{
    __asm__("" : "+r"(factor));
    return factor;
}
#define TC_SAME_CLASS(x) ((x)*tc_hidden_factor(sizeof(x) == sizeof(float) ? 0x1p-896 : 1))
#define TC_SAME_VALUE(x) ((x)*tc_hidden_factor(1))
#define TC_CLASSIFY(test, x) (__builtin_constant_p(x) ? test(x) : test(TC_SAME_CLASS(x)))
#define TC_COMPARE(test, x, y)                          \
    (__builtin_constant_p(x) && __builtin_constant_p(y) \
         ? test(x, y)                                   \
         : test(TC_SAME_VALUE(x), TC_SAME_VALUE(y)))

#define __builtin_isnan(x) TC_CLASSIFY(__builtin_isnan, x)
#define __builtin_isinf(x) TC_CLASSIFY(__builtin_isinf, x)
#define __builtin_isinf_sign(x) TC_CLASSIFY(__builtin_isinf_sign, x)
#define __builtin_isfinite(x) TC_CLASSIFY(__builtin_isfinite, x)
#define __builtin_isnormal(x) TC_CLASSIFY(__builtin_isnormal, x)
#define __builtin_fpclassify(a, b, c, d, e, x)                        \
    (__builtin_constant_p(x) ? __builtin_fpclassify(a, b, c, d, e, x) \
                             : __builtin_fpclassify(a, b, c, d, e, TC_SAME_CLASS(x)))
#define __builtin_isgreater(x, y) TC_COMPARE(__builtin_isgreater, x, y)
#define __builtin_isgreaterequal(x, y) TC_COMPARE(__builtin_isgreaterequal, x, y)
#define __builtin_isless(x, y) TC_COMPARE(__builtin_isless, x, y)
#define __builtin_islessequal(x, y) TC_COMPARE(__builtin_islessequal, x, y)
#define __builtin_islessgreater(x, y) TC_COMPARE(__builtin_islessgreater, x, y)
#define __builtin_isunordered(x, y) TC_COMPARE(__builtin_isunordered, x, y)

/* Compilers expand these with comparisons of their own, so the maths library is called instead. */
float tc_floorf(float x) __asm__("floorf");
float tc_ceilf(float x) __asm__("ceilf");
float tc_truncf(float x) __asm__("truncf");
float tc_rintf(float x) __asm__("rintf");
float tc_sqrtf(float x) __asm__("sqrtf");
float tc_fminf(float x, float y) __asm__("fminf");
float tc_fmaxf(float x, float y) __asm__("fmaxf");
#define TC_CALL_1(name, x) (__builtin_constant_p(x) ? __builtin_##name(x) : tc_##name(x))
#define TC_CALL_2(name, x, y) \
    (__builtin_constant_p(x) && __builtin_constant_p(y) ? __builtin_##name(x, y) : tc_##name(x, y))

#define __builtin_floorf(x) TC_CALL_1(floorf, x)
#define __builtin_ceilf(x) TC_CALL_1(ceilf, x)
#define __builtin_truncf(x) TC_CALL_1(truncf, x)
#define __builtin_rintf(x) TC_CALL_1(rintf, x)
#define __builtin_sqrtf(x) TC_CALL_1(sqrtf, x)
#define __builtin_fminf(x, y) TC_CALL_2(fminf, x, y)
#define __builtin_fmaxf(x, y) TC_CALL_2(fmaxf, x, y)

#ifdef __cplusplus
}
#endif
#endif
