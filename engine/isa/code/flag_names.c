/* Works back from the fields of TC_AMP_FLAGS to a name. */
#include "engine/isa/code/flag_names.h"

#include <tilecheck/amp_flags.h>

const char *tc_flag_prefix(uint32_t kind)
{
    static const char *const prefixes[] = {[TC_TAMP_F16V4] = "TAMP_F16V4_",
                                           [TC_TAMP_F32] = "TAMP_F32_",
                                           [TC_TSLIC_F16V4] = "TSLIC_F16V4_",
                                           [TC_TSLIC_F32] = "TSLIC_F32_"};
    return kind < TC_COUNT(prefixes) ? prefixes[kind] : NULL;
}

tc_phrase tc_flag_name(uint32_t flags)
{
    const unsigned kind = flags >> 8, engines = flags / 16 % 16 + 1, phase = flags % 16;
    const char *prefix = tc_flag_prefix(kind);
    tc_phrase name = {""};
    if (!prefix || engines > 4 || phase > (kind == TC_TAMP_F32 || kind == TC_TSLIC_F32 ? 7 : 3))
        return name;
    if (kind == TC_TSLIC_F32)
        tc_phrase_add(&name, "%s1x%u_W%u_P%u", prefix, engines, phase / 2, phase % 2);
    else if (kind == TC_TSLIC_F16V4)
        tc_phrase_add(&name, "%s1x%u_W%u", prefix, engines, phase);
    else
        tc_phrase_add(&name, "%sE%u_P%u", prefix, engines, phase);
    return name;
}
