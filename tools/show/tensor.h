/* `show --tensor`: one tensor, at the end or after a step, as text, as bytes or as a .npy file. */
#ifndef TC_SHOW_TENSOR_H
#define TC_SHOW_TENSOR_H

#include "engine/trace/run.h"
#include "tools/cli/command.h"

bool tc_show_check_tensor_options(const tc_args *args, tc_error *err);
bool tc_show_one_tensor(const tc_args *args, const tc_run *run, const tc_record *record,
                        const char *name, tc_error *err);
/* Gives the reason, and the command that would keep what is missing. Always false. */
bool tc_show_fail_as_not_kept(const tc_args *args, const tc_run *run, const tc_record *record,
                              const char *reason, tc_error *err);

#endif
