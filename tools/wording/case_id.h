/* Finds the name of a case's test in its id. */
#ifndef TC_WORDING_CASE_ID_H
#define TC_WORDING_CASE_ID_H

#include <string.h>

/* The length of "suite/test" at the start of an id. */
static inline size_t tc_id_test_length(const char *id)
{
    const char *slash = strchr(id, '/');
    return slash ? (size_t)(strchrnul(slash + 1, '/') - id) : strlen(id);
}

#endif
