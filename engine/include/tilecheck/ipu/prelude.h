/* Included before every source on the IPU path: what the card's compiler knows without a header. */
#ifndef TILECHECK_IPU_PRELUDE_H
#define TILECHECK_IPU_PRELUDE_H

/* These name the target that stands in for the IPU. */
#undef __xcore__
#undef __XS1B__

#if __IPU_ARCH_VERSION__ == 1
#define __IPU_REPEAT_COUNT_SIZE__ 12
#else
#define __IPU_REPEAT_COUNT_SIZE__ 16
#endif

#include <tilecheck/prelude.h>

#include <ipudef.h>
#include <tilecheck/ipu/builtins.h>

#endif
