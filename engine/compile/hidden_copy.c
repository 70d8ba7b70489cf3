/* Searches gcc's listing for calls that copy a struct which the hooks would not see. */
#include "engine/compile/hidden_copy.h"

#include "engine/support/file.h"

#include <limits.h>
#include <regex.h>
#include <string.h>
#include <unistd.h>

/* As in `[k.c:5:10] [k.c:5:4] *_5 = add ([k.c:5:10] t_18(D)->p, local);`. Scalars reach a call in
 * registers, so only a struct can be an operand that is `*p`, `p->member` or `MEM[p + 4B]`. */
#define PLACE "\\[[^][]*:[0-9]+:[0-9]+[^][]*\\] "
#define MEMORY \
    "(" PLACE ")*(\\*[[:alpha:]_]|[[:alnum:]_.]+(\\(D\\))?->|MEM( <[^>]*> )?\\[[^]&]*\\])"
#define CALLEE "[[:alpha:]_][^ ]* \\("
#define STATEMENT "^ *\\[([^][]*:[0-9]+):[0-9]+[^][]*\\] "
static const char pattern[] =
    STATEMENT "(" MEMORY "[^=\"]* = " CALLEE "|([^=\"]* = )?" CALLEE "(.*, )?" MEMORY "[^\"]*$)";

static bool refuse_in(char *listing, const regex_t *call, tc_loc at, tc_error *err)
{
    char *rest;
    for (char *line = strtok_r(listing, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        regmatch_t match[2];
        /* Our own functions take one struct, a conversion from the kernel's state. */
        const bool is_ours = strstr(line, "__tsan_") || strstr(line, " tc_convert");
        if (!is_ours && strstr(line, ");") && regexec(call, line, 2, match, 0) == 0)
            return tc_fail(err, at,
                           "%.*s passes or returns a struct straight through a pointer, which gcc "
                           "hides from the access checker; copy it by way of a local variable, or "
                           "set CC=clang",
                           (int)(match[1].rm_eo - match[1].rm_so), line + match[1].rm_so);
    }
    return true;
}

bool tc_hidden_copy_refuse(const char *path, tc_loc at, tc_error *err)
{
    /* A source without functions has no listing. */
    if (access(path, F_OK) != 0)
        return true;
    regex_t call;
    if (regcomp(&call, pattern, REG_EXTENDED) != 0)
        return tc_fail_memory(err);
    tc_text listing = {0};
    const bool ok = tc_file_read(path, INT_MAX, &listing, err) &&
                    (!listing.length || refuse_in(listing.bytes, &call, at, err));
    tc_text_free(&listing);
    regfree(&call);
    return ok;
}
