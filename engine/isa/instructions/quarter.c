/* Conversions of quarters. */
#include "engine/isa/instructions/family.h"

const tc_form_family tc_quarter_forms = {"Quarter", 0, NULL};
