/* Slim convolutions. */
#include "engine/isa/instructions/family.h"

const tc_form_family tc_slic_forms = {"Slim convolutions (SLIC)", 0, NULL};
