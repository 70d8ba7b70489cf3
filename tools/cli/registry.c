/* Expands the generated registry.inc into the lists of commands and codelets. */
#include "tools/cli/registry.h"

#include <assert.h>

#define TC_COMMAND(name) extern const tc_command tc_command_##name;
#define TC_FAMILY(name) extern const tc_codelet *const tc_family_##name[];
#include "registry.inc"
#undef TC_COMMAND
#undef TC_FAMILY

#define TC_COMMAND(name) &tc_command_##name,
#define TC_FAMILY(name)
const tc_command *const tc_commands[] = {
#include "registry.inc" /* NOLINT(readability-duplicate-include) */
    NULL};
#undef TC_COMMAND
#undef TC_FAMILY

#define TC_COMMAND(name)
#define TC_FAMILY(name) tc_family_##name,
static const tc_codelet *const *const families[] = {
#include "registry.inc" /* NOLINT(readability-duplicate-include) */
    NULL};

tc_codelets tc_registry_codelets(void)
{
    static const tc_codelet *codelets[256];
    size_t n_codelets = 0;
    for (size_t i = 0; families[i]; i++) {
        for (const tc_codelet *const *member = families[i]; *member; member++) {
            assert(n_codelets < TC_COUNT(codelets));
            codelets[n_codelets++] = *member;
        }
    }
    return (tc_codelets){codelets, n_codelets};
}
