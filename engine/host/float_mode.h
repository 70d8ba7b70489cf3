/* Sets the processor's floating-point mode to the IPU's while a kernel runs. The rest of that
 * likeness is compiled into the kernel, by <tilecheck/floats.h>. */
#ifndef TC_HOST_FLOAT_MODE_H
#define TC_HOST_FLOAT_MODE_H

#include "engine/ipu/program.h"

/* Both leave the processor's exception flags as they are. */
void tc_float_mode_enter(const tc_program *program);
void tc_float_mode_leave(void);

#endif
