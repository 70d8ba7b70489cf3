/* Takes what a Python reference has returned as the values to expect of a program's results. */
#ifndef TC_PYTHON_ANSWER_H
#define TC_PYTHON_ANSWER_H

#include "engine/ipu/program.h"
#include "engine/support/phrase.h"

/* False, with the reason in `why`, if a value does not fit its tensor. Running out of memory shows
 * in the program's arena. */
bool tc_python_take_answer(tc_program *program, const void *bytes, size_t size_bytes,
                           tc_phrase *why);

#endif
