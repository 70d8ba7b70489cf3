/* How `export` loads the specs of a stored run. */
#ifndef TC_RUN_FACTS_H
#define TC_RUN_FACTS_H

#include "engine/batch/provenance.h"
#include "tools/run/console.h"
#include "tools/run/request.h"

#define tc_facts_values tc_provenance_values
typedef tc_batch_options tc_request;

static inline int tc_request_load(const tc_request *request, tc_specs **specs)
{
    tc_batch_result result;
    const int status = tc_console_batch(tc_batch_load, request, &result);
    *specs = result.specs;
    result.specs = NULL;
    tc_batch_result_free(&result);
    return status;
}

#endif
