/* Words the chain of macro calls. Of a long chain it keeps both ends. */
#include "engine/isa/assembler/complain.h"

#include <stdarg.h>
#include <string.h>

enum { INNER_CALLS_SHOWN = 4, OWN_WORDS_BYTES = 640 };

void tc_asm_complain(tc_error *err, tc_code_place place, const char *fmt, ...)
{
    if (!err)
        return;
    char words[OWN_WORDS_BYTES];
    va_list args;
    va_start(args, fmt);
    vsnprintf(words, sizeof words, fmt, args);
    va_end(args);
    tc_error_set(err, place.at, "%s", words);

    size_t depth = 0;
    for (const tc_code_place *it = &place; it->caller; it = it->caller, depth++) {
        const bool is_outermost = !it->caller->caller;
        if (depth >= INNER_CALLS_SHOWN && !is_outermost)
            continue;
        if (depth > INNER_CALLS_SHOWN)
            tc_error_set(err, place.at, "%s; through %zu more call%s", err->msg,
                         depth - INNER_CALLS_SHOWN, tc_plural(depth - INNER_CALLS_SHOWN));
        const tc_loc call = it->caller->at;
        tc_error_set(err, place.at, "%s%sin macro '%.80s', called at %s:%u:%u%s", err->msg,
                     depth ? "; " : " (", it->macro, call.file, call.line, call.col,
                     is_outermost ? ")" : "");
    }
}

const char *tc_asm_hint(tc_suggest *suggest, const char *fallback)
{
    const char *hint = tc_suggest_hint(suggest);
    return strncmp(hint, "did you mean", strlen("did you mean")) == 0 ? hint : fallback;
}
