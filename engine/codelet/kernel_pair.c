/* Decides which of two built-in kernels the user's one replaces. */
#include "engine/codelet/kernel_pair.h"

#include "engine/codelet/case.h"

bool tc_kernel_pair_replace(const tc_case *c, const tc_kernel **main_kernel,
                            const tc_kernel **second, const char *second_function, tc_error *err)
{
    const tc_value *entry = &c->common[TC_COMMON_ENTRY], *class_name = &c->common[TC_COMMON_CLASS];
    const bool names_second = (entry->is_set && strcmp(entry->text, second_function) == 0) ||
                              (class_name->is_set && strstr(class_name->text, (*second)->name));
    const tc_kernel **replaced = names_second ? second : main_kernel;
    *replaced = tc_case_kernel(c, *replaced, err);
    return *replaced != NULL;
}
