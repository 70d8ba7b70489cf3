/* The weights that AMP and SLIC use, and their loads. */
#include "engine/isa/instructions/family.h"

const tc_form_family tc_weights_forms = {"Loads of weights", 0, NULL};
