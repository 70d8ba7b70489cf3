/* Makes a linked library safe to open: the system's loader would otherwise run the user's
 * constructors, and later the destructors, in whichever process opens it. The executor runs the
 * constructors within a case instead; see engine/host/constructors.h. */
#ifndef TC_COMPILE_DISARM_H
#define TC_COMPILE_DISARM_H

#include "engine/support/error.h"
#include "engine/support/text.h"

/* Changes the library's bytes in place. `source` and `at` are for the error, which is the user's if
 * the library has code that only the loader could run. */
bool tc_disarm(tc_text *library, const char *source, tc_loc at, tc_error *err);

#endif
