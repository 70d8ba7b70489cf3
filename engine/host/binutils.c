/* Runs the program in the C locale, because binutils translates its listings. */
#include "engine/host/binutils.h"

#include "engine/support/process.h"

#include <string.h>

bool tc_binutils_list(const char *tool, const char *option, const char *path, tc_text *listing,
                      tc_error *err)
{
    const char *const argv[] = {"env", "LC_ALL=C", tool, option, "--", path, NULL};
    int status = 0;
    if (!tc_process_run(argv, listing, &status, err))
        return false;
    const char *printed = tc_text_string(listing);
    return status == 0 || tc_fail(err, TC_NOWHERE, "'%s', of binutils, failed to read %s: %.*s",
                                  tool, path, (int)strcspn(printed, "\n"), printed);
}
