/* Writes the call of a Python reference: a header that names and shapes its arguments and results,
 * and a payload with the arguments' values. Running out of memory shows in the texts. */
#ifndef TC_PYTHON_REQUEST_H
#define TC_PYTHON_REQUEST_H

#include "engine/compile/python_function.h"
#include "engine/support/text.h"

/* The program has its inputs. */
void tc_python_write_call(const tc_program *program, tc_text *header, tc_text *payload);
/* A header that names the function and nothing more. */
void tc_python_write_name(const tc_python_function *function, tc_text *header);

#endif
