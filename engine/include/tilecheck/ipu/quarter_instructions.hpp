// The conversions of quarter that ipu21 has instructions for. As on the card, they leave their
// format and scale in $FP_NFMT and $FP_SCL.
#pragma once

#include <tilecheck/csr_fields.h>
#include <tilecheck/ipu/builtins.h>
#include <tilecheck/quarter.hpp>

TC_ALWAYS_INLINE void setQuarterConfig(quarter_metadata metadata)
{
    __builtin_ipu_uput(unsigned(metadata.fmt) << CSR_W_FP_NFMT__ARF_FMT__SHIFT,
                       CSR_W_FP_NFMT__INDEX & CSR_UPPER_MASK);
    __builtin_ipu_uput(unsigned(metadata.scale & CSR_W_FP_SCL__SCALE__MASK),
                       CSR_W_FP_SCL__INDEX & CSR_UPPER_MASK);
}

TC_ALWAYS_INLINE half quarterToHalf(const quarter *source, quarter_metadata metadata)
{
    setQuarterConfig(metadata);
    const unsigned both = source->value * 0x0101u;
    half2 converted;
    __asm__ volatile("f8v2tof16 %0, %1" : "=r"(converted) : "r"(__builtin_bit_cast(float, both)));
    return converted[0];
}

TC_ALWAYS_INLINE quarter halfToQuarter(const half *source, quarter_metadata metadata)
{
    setQuarterConfig({metadata.fmt, static_cast<signed char>(-metadata.scale)});
    float converted;
    __asm__ volatile("f16v2tof8 %0, %1" : "=r"(converted) : "r"(half2{*source, *source}));
    return {static_cast<unsigned char>(__builtin_bit_cast(unsigned, converted))};
}

TC_ALWAYS_INLINE quarter quarterToQuarter(const quarter *source, quarter_metadata from,
                                          quarter_metadata to)
{
    const half between = quarterToHalf(source, from);
    return halfToQuarter(&between, to);
}
