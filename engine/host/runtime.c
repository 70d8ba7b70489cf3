/* Checked stand-ins for the C library's functions, and the list of those that need none. */
#include "engine/host/runtime.h"

#include "engine/host/launch.h"
#include "engine/host/overrun.h"
#include "engine/host/pointer.h"
#include "engine/host/running.h"
#include "engine/host/stand_in.h"
#include "engine/host/undefined.h"
#include "engine/support/pattern.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Each NAME becomes tc_runtime_NAME, below. */
static const char *const replaced[] = {
    "memcmp",
    "memchr",
    "strlen",
    "abort",
    "exit",
    "_exit",
    "_Exit",
    "quick_exit",
    "atexit",
    "__cxa_atexit",
    "__assert_fail",
    "printf",
    "puts",
    "putchar",
    "frexp",
    "frexpf",
    "modf",
    "modff",
    "sincos",
    "sincosf",
    "__tsan_vptr_update",
    "__tsan_vptr_read",
    NULL,
};

/* Patterns for what touches no memory of the kernel's. */
static const char *const harmless[] = {
    "tc_load[1248_]*",
    "tc_store[1248_]*",
    "tc_ignore",
    "tc_mem*",
    "tc_convert",
    "tc_convert_value*",
    "tc_kernel_fail",
    "tc_size",
    "tc_runtime_*",
    "abs",
    "labs",
    "llabs",
    "div",
    "ldiv",
    "lldiv",
    "__popcount?i2",
    "raise",
    "kill",
    "getpid",
    "sleep",
    "usleep",
    "pause",
    "__cxa_pure_virtual",
    "__cxa_finalize", /* start-up code's; only some linkers leave it weak */
    "_ZSt*__throw_*",
    "_ZSt9terminatev",
    "_ZNSt8ios_base4Init*",
    "_ZdlPv*",
};

/* Of <math.h>: these take pointers, or change the floating-point state of later cases. */
static const char *const unchecked_maths[] = {"fe*",     "frexp*",    "modf*",  "remquo*",
                                              "sincos*", "*gamma*_r", "signgam"};

TC_RUNTIME(int, memcmp, (const void *a, const void *b, size_t size))
{
    tc_pointer_check(a, size, 1, false, TC_CALLER);
    tc_pointer_check(b, size, 1, false, TC_CALLER);
    return memcmp(a, b, size);
}

/* It reads no further than the first match. */
TC_RUNTIME(const void *, memchr, (const uint8_t *bytes, int wanted, size_t size))
{
    for (size_t i = 0; i < size; i++) {
        tc_pointer_check(bytes + i, 1, 1, false, TC_CALLER);
        if (bytes[i] == (uint8_t)wanted)
            return bytes + i;
    }
    return NULL;
}

TC_RUNTIME(size_t, strlen, (const char *text))
{
    for (size_t length = 0;; length++) {
        tc_pointer_check(text + length, 1, 1, false, TC_CALLER);
        if (!text[length])
            return length;
    }
}

TC_RUNTIME(void, abort, (void))
{
    tc_launch_fail("it called abort()", TC_CALLER);
}

TC_RUNTIME(void, exit, (int status))
{
    char why[32];
    snprintf(why, sizeof why, "it called exit(%d)", status);
    tc_launch_fail(why, TC_CALLER);
}

#define SAME_AS_EXIT(name) \
    void tc_runtime_##name(int status) __attribute__((alias("tc_runtime_exit")))
SAME_AS_EXIT(_exit);
SAME_AS_EXIT(_Exit);
SAME_AS_EXIT(quick_exit);

/* Nothing runs after the last case, and so no destructor does. */
TC_RUNTIME(int, atexit, (void))
{
    return 0;
}
int tc_runtime___cxa_atexit(void) __attribute__((alias("tc_runtime_atexit")));

TC_RUNTIME(void, __assert_fail, (const char *condition))
{
    char why[512];
    snprintf(why, sizeof why, "assert(%s) failed", condition);
    tc_launch_fail(why, TC_CALLER);
}

/* Standard output belongs to the verdicts, and a replay has nothing new to say. */
TC_PRINTF(1, 2) int tc_runtime_printf(const char *format, ...);
int tc_runtime_printf(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const int length = tc_host_running.replay || tc_host_running.is_quiet
                           ? vsnprintf(NULL, 0, format, args)
                           : vfprintf(stderr, format, args);
    va_end(args);
    return length;
}

TC_RUNTIME(int, puts, (const char *text))
{
    return tc_runtime_printf("%s\n", text);
}

TC_RUNTIME(int, putchar, (int character))
{
    tc_runtime_printf("%c", character);
    return (unsigned char)character;
}

#define WITH_CHECKED_RESULT(type, name, result_type)                                        \
    TC_RUNTIME(type, name,                                                                  \
               (type value, result_type * result)) /* NOLINT(bugprone-macro-parentheses) */ \
    {                                                                                       \
        tc_pointer_check(result, sizeof *result, sizeof *result, true, TC_CALLER);          \
        return name(value, result);                                                         \
    }
WITH_CHECKED_RESULT(double, frexp, int)
WITH_CHECKED_RESULT(float, frexpf, int)
WITH_CHECKED_RESULT(double, modf, double)
WITH_CHECKED_RESULT(float, modff, float)

/* g++ makes these calls out of the sine and cosine of one value. */
#define SINCOS(name, type)                                                                        \
    TC_RUNTIME(void, name,                                                                        \
               (type angle, type * sine, type * cosine)) /* NOLINT(bugprone-macro-parentheses) */ \
    {                                                                                             \
        tc_pointer_check(sine, sizeof *sine, sizeof *sine, true, TC_CALLER);                      \
        tc_pointer_check(cosine, sizeof *cosine, sizeof *cosine, true, TC_CALLER);                \
        name(angle, sine, cosine);                                                                \
    }
SINCOS(sincos, double)
SINCOS(sincosf, float)

TC_RUNTIME(void, __tsan_vptr_update, (void *pointer))
{
    tc_pointer_check(pointer, sizeof pointer, sizeof pointer, true, TC_CALLER);
}

TC_RUNTIME(void, __tsan_vptr_read, (void *pointer))
{
    tc_pointer_check(pointer, sizeof pointer, sizeof pointer, false, TC_CALLER);
}

void tc_runtime_list_renames(tc_text *out)
{
    const char *const *const lists[] = {replaced, tc_undefined_names, tc_overrun_names};
    for (size_t i = 0; i < TC_COUNT(lists); i++)
        for (const char *const *name = lists[i]; *name; name++)
            tc_text_printf(out, "%s tc_runtime_%s\n", *name, *name);
}

static bool is_in_libm(const char *name)
{
    void *libm = dlopen(LIBM_SO, RTLD_LAZY);
    const void *symbol = libm ? dlsym(libm, name) : NULL;
    Dl_info info;
    const bool is_in = symbol && dladdr(symbol, &info) && strstr(info.dli_fname, LIBM_SO);
    if (libm)
        dlclose(libm);
    return is_in;
}

tc_import tc_runtime_judge_import(const char *name)
{
    static const char *const checked_maths[] = {"tc_runtime_frexp*", "tc_runtime_modf*",
                                                "tc_runtime_sincos*"};
    if (tc_globs_match(checked_maths, TC_COUNT(checked_maths), name, 0))
        return TC_IMPORT_MATHS;
    if (tc_globs_match(harmless, TC_COUNT(harmless), name, 0))
        return TC_IMPORT_ALLOWED;
    return !tc_globs_match(unchecked_maths, TC_COUNT(unchecked_maths), name, 0) && is_in_libm(name)
               ? TC_IMPORT_MATHS
               : TC_IMPORT_REFUSED;
}
