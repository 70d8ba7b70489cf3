/* Finds an element type by its name, and says which casts are defined. */
#include "engine/numeric/type.h"

#include <strings.h>

#define AS_INFO(id, name, alias, bytes, class_, npy, cxx) \
    [TC_##id] = {name, alias, TC_##class_, npy, cxx},
const tc_type_info tc_types[TC_TYPE_COUNT] = {TC_TYPES(AS_INFO)};

bool tc_type_find(const char *name, tc_type *type)
{
    for (size_t i = 0; i < TC_TYPE_COUNT; i++) {
        const char *alias = tc_types[i].alias;
        if (strcasecmp(name, tc_types[i].name) == 0 || (alias && strcasecmp(name, alias) == 0)) {
            *type = (tc_type)i;
            return true;
        }
    }
    return false;
}

static bool casts_with_quarter(tc_type type)
{
    return type == TC_QUARTER || type == TC_HALF || (tc_type_size(type) == 1 && type != TC_BOOL);
}

bool tc_cast_is_defined(tc_type from, tc_type to)
{
    if (from == TC_QUARTER || to == TC_QUARTER)
        return casts_with_quarter(from) && casts_with_quarter(to);
    if (from == to || tc_type_size(from) == 8)
        return false;
    return tc_type_size(to) < 8 || tc_types[from].type_class != TC_FLOATING;
}
