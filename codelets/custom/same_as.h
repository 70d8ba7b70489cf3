/* `same-as`, which makes two fields of a custom test one tensor. */
#ifndef TC_CUSTOM_SAME_AS_H
#define TC_CUSTOM_SAME_AS_H

#include "engine/codelet/codelet.h"

/* Gives the other field's tensor this one's name, role and alignment as well. NULL on error. */
tc_tensor *tc_same_as_share(const tc_case *c, const tc_value *keys, tc_program *program,
                            tc_error *err);

#endif
