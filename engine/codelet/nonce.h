/* A codelet may have a parameter `nonce` whose one word is `random`. Such a case takes the nonce of
 * its run, and gives it to its tensors. */
#ifndef TC_CODELET_NONCE_H
#define TC_CODELET_NONCE_H

#include "engine/codelet/codelet.h"

#define TC_NONCE_KEY "nonce"
#define TC_NONCE_RANDOM "random"

static inline bool tc_case_takes_run_nonce(const tc_case *c)
{
    for (size_t i = 0; i < c->codelet->n_params; i++)
        if (c->values[i].is_word && strcmp(c->codelet->params[i].name, TC_NONCE_KEY) == 0)
            return true;
    return false;
}

#endif
