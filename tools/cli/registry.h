/* Lists the commands and codelets of this binary. Make finds them by their files' names. */
#ifndef TC_CLI_REGISTRY_H
#define TC_CLI_REGISTRY_H

#include "tools/cli/command.h"

extern const tc_command *const tc_commands[]; /* by name, then NULL */

tc_codelets tc_registry_codelets(void);

#endif
