/* Asks a program of binutils about a compiled file. */
#ifndef TC_HOST_BINUTILS_H
#define TC_HOST_BINUTILS_H

#include "engine/support/error.h"
#include "engine/support/text.h"

/* Appends what `tool option path` prints, in English, to `listing`. */
bool tc_binutils_list(const char *tool, const char *option, const char *path, tc_text *listing,
                      tc_error *err);

#endif
