/* Chooses a cast's kernel in assembly, or says why it has none. */
#include "codelets/cast/assembly.h"

#include "codelets/cast/parameters.h"

extern const tc_built_in_assembly tc_assembly_cast_kernels;

static bool has_pair(tc_type from, tc_type to)
{
    if (tc_cast_is_char(from))
        return to == TC_FLOAT || to == TC_HALF;
    if (tc_cast_is_char(to))
        return from == TC_FLOAT || from == TC_HALF;
    return tc_types[from].type_class == TC_FLOATING && tc_types[to].type_class == TC_FLOATING;
}

bool tc_cast_has_assembly(const tc_case *c, tc_error *err)
{
    const tc_conversion how = tc_cast_conversion(c);
    const char *from = tc_types[how.from].name, *to = tc_types[how.to].name;
    if (!has_pair(how.from, how.to))
        return tc_fail(err, c->common[TC_COMMON_KERNEL].at,
                       "no kernel in assembly converts %s to %s; they convert float, half and "
                       "quarter to each other, and the char types to and from float and half",
                       from, to);
    const tc_value *stochastic = &c->common[TC_COMMON_STOCHASTIC];
    const tc_device *device = tc_case_device(c);
    const bool rounds_in_software =
        how.to == TC_QUARTER && (how.from == TC_FLOAT || !device->has_fp8_instructions);
    return !stochastic->number || !rounds_in_software ||
           tc_fail(err, stochastic->at,
                   "%s casts %s to quarter in software, which cannot round stochastically; only "
                   "ipu21 can, from half or quarter",
                   device->name, from);
}

const tc_kernel *tc_cast_assembly_kernel(const tc_case *c, tc_error *err)
{
    const tc_conversion how = tc_cast_conversion(c);
    char entry[64];
    snprintf(entry, sizeof entry, "%s_%s_%s",
             tc_cast_params[VERTEX].words[c->values[VERTEX].number], tc_types[how.from].name,
             tc_types[how.to].name);
    return tc_case_assembly_kernel(c, &tc_assembly_cast_kernels, entry, err);
}
