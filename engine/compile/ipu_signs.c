/* The table of those words. One in a comment counts too. */
#include "engine/compile/ipu_signs.h"

#include "engine/support/common.h"

#include <string.h>

unsigned tc_ipu_signs_in(const char *text)
{
    static const struct {
        const char *word;
        unsigned sign;
    } words[] = {
        {"__IPU__", TC_SIGN_OF_HALVES},
        {"__IPU_ARCH_VERSION__", TC_SIGN_OF_HALVES},
        {"__builtin_ipu", TC_SIGN_OF_BUILTINS},
        {"<ipu_", TC_SIGN_OF_BUILTINS},
        {"asm(", TC_SIGN_OF_ASM},
        {"asm (", TC_SIGN_OF_ASM},
        {"asm volatile", TC_SIGN_OF_ASM},
        {"__asm", TC_SIGN_OF_ASM},
        {"ipu::", TC_SIGN_OF_VECTORS},
        {"half2", TC_SIGN_OF_VECTORS},
        {"half4", TC_SIGN_OF_VECTORS},
        {"float2", TC_SIGN_OF_VECTORS},
    };
    unsigned signs = 0;
    for (size_t i = 0; i < TC_COUNT(words); i++)
        signs |= strstr(text, words[i].word) ? words[i].sign : 0;
    return signs;
}
