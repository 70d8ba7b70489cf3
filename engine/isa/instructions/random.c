/* Instructions that draw random numbers. */
#include "engine/isa/instructions/family.h"

const tc_form_family tc_random_forms = {"Random numbers", 0, NULL};
