/* The words that a lookup must deliver, taken straight from its data. */
#include "codelets/exchange/lookup.h"

const uint8_t *tc_lookup_wanted(const tc_lookup *lookup, uint32_t iteration)
{
    const size_t words_per_sender = lookup->data->n_elems / lookup->n_senders;
    const size_t sender = tc_lookup_sender(lookup, iteration);
    return lookup->data->initial +
           sizeof(uint32_t) * (sender * words_per_sender + tc_lookup_element(iteration));
}

void tc_lookup_reference(tc_program *program)
{
    const tc_lookup *lookup = program->context;
    const size_t size_bytes = lookup->count * sizeof(uint32_t);
    uint8_t *expected = tc_tensor_expect(lookup->result, program->arena);
    for (size_t i = 0; expected && i < lookup->n_receivers; i++)
        memcpy(expected + i * size_bytes, tc_lookup_wanted(lookup, lookup->n_iterations - 1),
               size_bytes);
}
