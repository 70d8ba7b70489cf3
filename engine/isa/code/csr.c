/* The table of control and status registers, and the search by index. */
#include "engine/isa/code/csr.h"

#define AS_INFO(name, index, flags, writable) {#name, index, flags, writable},
const tc_csr_info tc_csrs[TC_CSR_COUNT] = {TC_CSRS(AS_INFO)};

tc_csr tc_csr_find(uint32_t index, uint32_t context)
{
    size_t row = 0;
    while (row < TC_CSR_COUNT && !(tc_csrs[row].index == index && tc_csrs[row].flags & context))
        row++;
    return (tc_csr)row;
}
