/* Replaces the fill in a library's bytes, since no option of gcc sets it. */
#include "engine/compile/refill.h"

#include "engine/support/file.h"

#include <limits.h>
#include <string.h>

static const char fill[] = "\xfe\xfe\xfe\xfe";
enum { WORD_BYTES = sizeof fill - 1, POSITIVE = 0x7e };

/* Returns whether there was any. A run that is not whole words holds part of an instruction too. */
static bool replace_fills(tc_text *library)
{
    bool has_any = false;
    char *const end = library->bytes + library->length;
    for (char *at = library->bytes; (at = memmem(at, (size_t)(end - at), fill, WORD_BYTES));) {
        const size_t length = strspn(at, fill);
        if (length % WORD_BYTES == 0)
            memset(at, POSITIVE, length);
        has_any |= length % WORD_BYTES == 0;
        at += length;
    }
    return has_any;
}

static bool choose(tc_text *pattern, const tc_text *zero, const char *zero_path,
                   const char *refilled, tc_error *err)
{
    if (pattern->length == zero->length && memcmp(pattern->bytes, zero->bytes, zero->length) == 0)
        return tc_file_remove_tree(zero_path, err);
    /* Then the source has a constant that looks like the fill. */
    if (memmem(zero->bytes, zero->length, fill, WORD_BYTES))
        return true;
    return !replace_fills(pattern) ||
           tc_file_replace(refilled, pattern->bytes, pattern->length, err);
}

bool tc_refill(const char *pattern, const char *zero, const char *refilled, tc_error *err)
{
    tc_text with_pattern = {0}, with_zero = {0};
    const bool ok = tc_file_read(pattern, INT_MAX, &with_pattern, err) &&
                    tc_file_read(zero, INT_MAX, &with_zero, err) &&
                    choose(&with_pattern, &with_zero, zero, refilled, err);
    tc_text_free(&with_pattern);
    tc_text_free(&with_zero);
    return ok;
}
