/* Picks the widest instruction set that the processor has, unless TILECHECK_SIMD names another. */
#include "engine/numeric/simd.h"

#include <stdlib.h>
#include <strings.h>

const char *const tc_simd_names[TC_SIMD_COUNT] = {"scalar", "avx2", "avx512"};

static _Atomic tc_simd_path path_in_use = TC_SIMD_COUNT; /* not chosen yet */

bool tc_simd_is_available(tc_simd_path path)
{
#ifdef __x86_64__
    /* Every processor with AVX2 has F16C, which clang cannot ask about. */
    if (path == TC_SIMD_AVX2)
        return __builtin_cpu_supports("avx2");
    if (path == TC_SIMD_AVX512)
        return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512vl");
#endif
    return path == TC_SIMD_SCALAR;
}

static tc_simd_path current_path(void)
{
    tc_simd_path path = path_in_use;
    if (path == TC_SIMD_COUNT) {
        while (!tc_simd_is_available(path))
            path--;
        path_in_use = path;
    }
    return path;
}

bool tc_simd_select(tc_error *err)
{
    const char *name = getenv("TILECHECK_SIMD");
    if (!name || !*name)
        return true;
    for (tc_simd_path path = 0; path < TC_SIMD_COUNT; path++) {
        if (strcasecmp(name, tc_simd_names[path]) != 0)
            continue;
        if (!tc_simd_is_available(path))
            return tc_fail(err, TC_NOWHERE,
                           "TILECHECK_SIMD asks for %s, which this processor lacks; unset it to "
                           "use %s",
                           tc_simd_names[path], tc_simd_name());
        path_in_use = path;
        return true;
    }
    return tc_fail(err, TC_NOWHERE, "TILECHECK_SIMD is '%s'; it must be scalar, avx2 or avx512",
                   name);
}

const char *tc_simd_name(void)
{
    return tc_simd_names[current_path()];
}

void tc_simd_convert(tc_simd_path path, void *dst, const void *src, size_t n_elems,
                     tc_conversion how, tc_fp_mode mode, uint32_t *flags)
{
#ifdef __x86_64__
    const bool are_apart = (uintptr_t)dst >= (uintptr_t)src + n_elems * tc_type_size(how.from) ||
                           (uintptr_t)src >= (uintptr_t)dst + n_elems * tc_type_size(how.to);
    if (path != TC_SIMD_SCALAR && are_apart && !mode.is_of_release_1_1 &&
        tc_cast_is_defined(how.from, how.to)) {
        *flags |= path == TC_SIMD_AVX2 ? tc_simd_convert_avx2(dst, src, n_elems, how, mode)
                                       : tc_simd_convert_avx512(dst, src, n_elems, how, mode);
        return;
    }
#else
    (void)path;
#endif
    for (size_t i = 0; i < n_elems; i++)
        tc_element_set(how.to, dst, i,
                       tc_convert_bits(tc_element_get(how.from, src, i), how, mode, flags));
}

void tc_convert_array(void *dst, const void *src, size_t n_elems, tc_conversion how,
                      tc_fp_mode mode, uint32_t *flags)
{
    tc_simd_convert(current_path(), dst, src, n_elems, how, mode, flags);
}
