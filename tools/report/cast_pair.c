/* Reads the two types of a cast from a run's index, so that no record need be inflated. */
#include "tools/report/cast_pair.h"

/* Stored values have their canonical spelling. tc_type_find, which also tries aliases and other
 * letter cases, would take a third of the time of a large run's summary. */
static int type_of(const tc_entry_summary *entry, const char *param)
{
    const char *name = tc_entry_param(entry, param);
    for (int type = 0; name && type < TC_TYPE_COUNT; type++)
        if (name[0] == tc_types[type].name[0] && strcmp(name, tc_types[type].name) == 0)
            return type;
    return -1;
}

tc_cast_pair tc_cast_pair_of(const tc_entry_summary *entry)
{
    return (tc_cast_pair){type_of(entry, "from"), type_of(entry, "to")};
}
