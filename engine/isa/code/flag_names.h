/* The names of <tilecheck/amp_flags.h>, for listings and messages. */
#ifndef TC_ISA_CODE_FLAG_NAMES_H
#define TC_ISA_CODE_FLAG_NAMES_H

#include "engine/support/phrase.h"

/* Such as "TAMP_F32_". NULL if there is no such kind. */
const char *tc_flag_prefix(uint32_t kind);
/* Empty if no name has that value. */
tc_phrase tc_flag_name(uint32_t flags);

#endif
