/* Gets the expected values from a case's reference: the codelet's function, or a user's kernel. */
#ifndef TC_JUDGE_REFERENCE_H
#define TC_JUDGE_REFERENCE_H

#include "engine/codelet/codelet.h"
#include "engine/model/model.h"

/* The program is placed and has its inputs. A reference that fails is reported as a finding and in
 * *has_failed, and none of its values is kept. The model's machine is left holding anything. False
 * only if the host failed. */
bool tc_reference_compute(const tc_case *c, tc_program *program, tc_model *model, bool *has_failed,
                          tc_error *err);
/* For a reference that has failed part of the way. */
void tc_reference_forget_values(tc_program *program);

#endif
