/* Before any case runs, makes sure that Python, numpy and the references' own imports are there. */
#ifndef TC_PYTHON_READINESS_H
#define TC_PYTHON_READINESS_H

#include "engine/compile/loader.h"
#include "engine/support/phrase.h"

/* Loads each function that the loader has been asked for, and gives the loader the user's modules
 * that they import. A file that raises, exits or outlasts `most_seconds` as it loads is left to
 * fail its own cases. `versions` stays empty if there is no function. */
bool tc_python_check_readiness(tc_loader *loader, double most_seconds, tc_phrase *versions,
                               tc_error *err);

#endif
