/* The options that say how to compile a file that is named on the command line. */
#ifndef TC_TOOLS_ASM_OPTIONS_H
#define TC_TOOLS_ASM_OPTIONS_H

#include "engine/compile/toolchain.h"
#include "tools/cli/command.h"

/* From --device. NULL on error. */
const tc_device *tc_source_device(const tc_args *args, tc_error *err);
/* From -I and -D, as a compiler takes them. Running out of memory shows in the arena. */
tc_words tc_source_flags(const tc_args *args);

#endif
