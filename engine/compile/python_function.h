/* A function of a user's Python file, which a spec names as a reference. */
#ifndef TC_COMPILE_PYTHON_FUNCTION_H
#define TC_COMPILE_PYTHON_FUNCTION_H

#include "engine/compile/files.h"
#include "engine/ipu/program.h"

struct tc_python_function {
    const tc_loaded_file *file;
    const char *name;
    tc_loc at; /* where a spec first names it */
};

#endif
