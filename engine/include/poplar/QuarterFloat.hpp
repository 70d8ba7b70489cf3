// quarter's metadata as a tensor keeps it, and quarter's conversions.
#pragma once

#include <poplar/HalfFloat.hpp>
#include <tilecheck/kernel.h>
#include <tilecheck/operands.hpp>
#include <tilecheck/quarter.hpp>

#if defined(TC_IPU_PATH) && __IPU_ARCH_VERSION__ >= 21
#include <tilecheck/ipu/quarter_instructions.hpp>
#define TC_HAS_QUARTER_INSTRUCTIONS
#endif

namespace tilecheck::numbers
{

TC_ALWAYS_INLINE uint8_t packed(quarter_metadata metadata)
{
    return TC_METADATA(metadata.fmt == quarter_metadata::f143 ? TC_F143 : TC_F152, metadata.scale);
}

// A half is converted as it is, and any other number by way of float.
template <class T_>
constexpr tc_type source_type = std::is_same_v<meant<T_>, half> ? TC_HALF : TC_FLOAT;

template <class T_> TC_ALWAYS_INLINE uint32_t source_bits(const T_ &number)
{
    if constexpr (source_type<T_> == TC_HALF)
        return __builtin_bit_cast(uint16_t, numbers::value_of(number));
    else
        return bits_of(static_cast<float>(number));
}

} // namespace tilecheck::numbers

using MetadataType = unsigned char;

namespace poplar
{

using ::MetadataType;

TC_ALWAYS_INLINE quarter_metadata unpackMetadata(const MetadataType *packed)
{
    const int byte = *packed;
    return {byte & TC_F143 ? quarter_metadata::f143 : quarter_metadata::f152,
            static_cast<signed char>((byte & 31) - (byte & 32))};
}

TC_ALWAYS_INLINE half toHalf(quarter value, quarter_metadata metadata)
{
#ifdef TC_HAS_QUARTER_INSTRUCTIONS
    return ::quarterToHalf(&value, metadata);
#else
    const uint8_t packed = tilecheck::numbers::packed(metadata);
    const uint16_t bits = tc_convert_value(value.value, {TC_QUARTER, TC_HALF, packed, 0});
    return __builtin_bit_cast(half, bits);
#endif
}

TC_ALWAYS_INLINE float toFloat(quarter value, quarter_metadata metadata)
{
    const uint8_t packed = tilecheck::numbers::packed(metadata);
    return tilecheck::numbers::float_of(
        tc_convert_value(value.value, {TC_QUARTER, TC_FLOAT, packed, 0}));
}

// Without `nanOnOverflow`, the case's `nanoo` decides.
template <class T_> TC_ALWAYS_INLINE quarter toQuarter(T_ value, quarter_metadata metadata)
{
    using namespace tilecheck::numbers;
#ifdef TC_HAS_QUARTER_INSTRUCTIONS
    if constexpr (source_type<T_> == TC_HALF)
        return ::halfToQuarter(&value_of(value), metadata);
#endif
    const tc_conversion how = {source_type<T_>, TC_QUARTER, 0, packed(metadata)};
    return {uint8_t(tc_convert_value(source_bits(value), how))};
}

template <class T_>
TC_ALWAYS_INLINE quarter toQuarter(T_ value, quarter_metadata metadata, bool nanOnOverflow)
{
    using namespace tilecheck::numbers;
    const tc_conversion how = {source_type<T_>, TC_QUARTER, 0, packed(metadata)};
    return {uint8_t(tc_convert_value_nanoo(source_bits(value), how, nanOnOverflow))};
}

// The SDK also has each conversion under the names of its two types.
#define TC_NAMED_CONVERSION(To, name, From, conversion)             \
    TC_ALWAYS_INLINE To name(From value, quarter_metadata metadata) \
    {                                                               \
        return conversion(value, metadata);                         \
    }
TC_NAMED_CONVERSION(half, quarterToHalf, quarter, toHalf)
TC_NAMED_CONVERSION(float, quarterToFloat, quarter, toFloat)
TC_NAMED_CONVERSION(quarter, halfToQuarter, half, toQuarter)
TC_NAMED_CONVERSION(quarter, floatToQuarter, float, toQuarter)
#undef TC_NAMED_CONVERSION

TC_ALWAYS_INLINE quarter floatToQuarter(float value, quarter_metadata metadata, bool nanOnOverflow)
{
    return toQuarter(value, metadata, nanOnOverflow);
}

} // namespace poplar

#undef TC_HAS_QUARTER_INSTRUCTIONS
