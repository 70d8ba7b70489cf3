/* Transcendental functions. */
#include "engine/isa/instructions/family.h"

const tc_form_family tc_transcendental_forms = {"Transcendental functions", 0, NULL};
