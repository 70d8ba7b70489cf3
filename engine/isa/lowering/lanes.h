/* The instructions that only rearrange the bits, the lanes or the members of a value. */
#ifndef TC_ISA_LOWERING_LANES_H
#define TC_ISA_LOWERING_LANES_H

#include "engine/isa/lowering/values.h"

tc_low_rule tc_low_reinterpret, tc_low_extract_element, tc_low_insert_element, tc_low_shuffle,
    tc_low_extract_member, tc_low_insert_member;

#endif
