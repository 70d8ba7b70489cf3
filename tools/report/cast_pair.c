/* Reads the two types of a cast from a run's index, so that no record need be inflated. */
#include "tools/report/cast_pair.h"

static int type_of(const tc_entry_summary *entry, const char *param)
{
    const char *name = tc_entry_param(entry, param);
    tc_type type;
    return name && tc_type_find(name, &type) ? (int)type : -1;
}

tc_cast_pair tc_cast_pair_of(const tc_entry_summary *entry)
{
    return (tc_cast_pair){type_of(entry, "from"), type_of(entry, "to")};
}
