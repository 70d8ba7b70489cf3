/* The codelets that this binary has. Make lists their folders in registry.inc. */
#ifndef TC_CLI_REGISTRY_H
#define TC_CLI_REGISTRY_H

#include "engine/codelet/codelet.h"

tc_codelets tc_registry_codelets(void);

#endif
