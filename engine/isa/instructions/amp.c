/* Accumulating matrix products. */
#include "engine/isa/instructions/family.h"

const tc_form_family tc_amp_forms = {"Matrix products (AMP)", 0, NULL};
