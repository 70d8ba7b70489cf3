/* Writes out the tables of codelets, parameters and commands, for people and for other tools. */
#ifndef TC_DESCRIBE_DESCRIBE_H
#define TC_DESCRIBE_DESCRIBE_H

#include "engine/support/text.h"
#include "tools/cli/command.h"

/* The codelets, the keys that every test has, the types, the devices and the finding kinds. */
void tc_describe_overview(FILE *out, tc_codelets codelets);
void tc_describe_codelet(FILE *out, const tc_codelet *codelet);

void tc_describe_schema(tc_text *out, tc_codelets codelets); /* JSON Schema, draft 7 */
void tc_describe_man_page(FILE *out, tc_codelets codelets);
void tc_describe_completion(FILE *out, tc_codelets codelets); /* for bash */

#endif
