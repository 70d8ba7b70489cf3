// quarter, whose value also depends on its tensor's metadata, and its conversions.
#pragma once

#include <poplar/HalfFloat.hpp>

namespace poplar
{

struct quarter {
    unsigned char bits;
};

struct quarter_metadata {
    enum format : unsigned char { f152, f143 };
    format fmt = f152;
    signed char scale = 0;
};

} // namespace poplar

using poplar::quarter;
using poplar::quarter_metadata;

namespace tilecheck::numbers
{

TC_ALWAYS_INLINE uint8_t packed(quarter_metadata metadata)
{
    return TC_METADATA(metadata.fmt == quarter_metadata::f143 ? TC_F143 : TC_F152, metadata.scale);
}

} // namespace tilecheck::numbers

namespace poplar
{

using MetadataType = unsigned char;

TC_ALWAYS_INLINE quarter_metadata unpackMetadata(const MetadataType *packed)
{
    const int byte = *packed;
    return {byte & TC_F143 ? quarter_metadata::f143 : quarter_metadata::f152,
            static_cast<signed char>((byte & 31) - (byte & 32))};
}

TC_ALWAYS_INLINE half toHalf(quarter value, quarter_metadata metadata)
{
    const uint8_t packed = tilecheck::numbers::packed(metadata);
    return half::fromBits(tc_convert_value(value.bits, {TC_QUARTER, TC_HALF, packed, 0}));
}

TC_ALWAYS_INLINE float toFloat(quarter value, quarter_metadata metadata)
{
    const uint8_t packed = tilecheck::numbers::packed(metadata);
    return tilecheck::numbers::float_of(
        tc_convert_value(value.bits, {TC_QUARTER, TC_FLOAT, packed, 0}));
}

// Without `nanOnOverflow`, the case's `nanoo` decides.
#define TC_TO_QUARTER(Type, id, bits)                                                             \
    TC_ALWAYS_INLINE quarter toQuarter(Type value, quarter_metadata metadata)                     \
    {                                                                                             \
        const uint8_t packed = tilecheck::numbers::packed(metadata);                              \
        return {uint8_t(tc_convert_value(bits, {id, TC_QUARTER, 0, packed}))};                    \
    }                                                                                             \
    TC_ALWAYS_INLINE quarter toQuarter(Type value, quarter_metadata metadata, bool nanOnOverflow) \
    {                                                                                             \
        const uint8_t packed = tilecheck::numbers::packed(metadata);                              \
        return {                                                                                  \
            uint8_t(tc_convert_value_nanoo(bits, {id, TC_QUARTER, 0, packed}, nanOnOverflow))};   \
    }
TC_TO_QUARTER(half, TC_HALF, value.bit16())
TC_TO_QUARTER(float, TC_FLOAT, tilecheck::numbers::bits_of(value))
#undef TC_TO_QUARTER

} // namespace poplar
