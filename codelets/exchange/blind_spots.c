/* Says which mistakes the case's selectors or its data could not show. */
#include "codelets/exchange/lookup.h"
#include "engine/exchange/topology.h"

/* What the values that a vertex must put to use have been, over the iterations so far. */
typedef struct {
    uint32_t bits; /* that any of them had */
    bool varies;
    bool drops_a_bit; /* so that ORing each into the last would go wrong */
} history;

static void add_value(history *h, uint32_t iteration, uint32_t value)
{
    h->varies |= iteration > 0 && value != h->bits;
    h->drops_a_bit |= (h->bits & ~value) != 0;
    h->bits |= value;
}

typedef struct {
    bool is_hidden;
    const char *text;
} mistake;

static void note_hidden(tc_program *program, tc_party party, const mistake *mistakes,
                        size_t n_mistakes, const char *advice)
{
    const char *hidden[4];
    size_t n_hidden = 0;
    assert(n_mistakes <= TC_COUNT(hidden));
    for (size_t i = 0; i < n_mistakes; i++)
        if (mistakes[i].is_hidden)
            hidden[n_hidden++] = mistakes[i].text;
    tc_phrase list = {""};
    for (size_t i = 0; i < n_hidden; i++)
        tc_phrase_add(&list, "%s%s", tc_phrase_or(i, n_hidden), hidden[i]);
    if (n_hidden)
        tc_findings_add(program->findings, TC_NOTE,
                        "the %s's vertex is not verified in full, as it could pass this case if "
                        "it %s; %s",
                        tc_party_names[party], list.text, advice);
}

static void note_sender(const tc_lookup *lookup, tc_program *program)
{
    history elements = {0};
    for (uint32_t i = 0; i < lookup->n_iterations; i++)
        add_value(&elements, i, tc_lookup_element(i));
    const mistake mistakes[] = {
        {!elements.varies, "always sent the same slice"},
        {!elements.drops_a_bit, "left one lookup's address in its row for the next"},
    };
    note_hidden(program, TC_SENDER, mistakes, TC_COUNT(mistakes), "raise 'iterations' to 3");
}

static void note_receiver(const tc_lookup *lookup, tc_program *program)
{
    history ids = {0};
    bool ids_differ = false;
    for (uint32_t i = 0; i < lookup->n_iterations; i++) {
        const uint32_t tile = lookup->tiles[tc_lookup_sender(lookup, i)];
        add_value(&ids, i, tc_topology_physical(tile));
        ids_differ |= tc_topology_physical(tile) != tile;
    }
    const mistake mistakes[] = {
        {!ids.bits, "never patched its row"},
        {!ids_differ, "patched in the logical id"},
        {!ids.varies, "always chose the same sender"},
        {!ids.drops_a_bit, "left one lookup's patch in its row for the next"},
    };
    note_hidden(program, TC_RECEIVER, mistakes, TC_COUNT(mistakes),
                "test it with 'senders: [5, 6]' and at least 2 iterations");
}

void tc_lookup_note_blind_spots(const tc_lookup *lookup, tc_program *program)
{
    note_sender(lookup, program);
    /* A row without a patch index names its sender itself, and needs no tile selector. */
    for (size_t i = 0; i < lookup->n_receivers; i++) {
        if (lookup->calls[lookup->n_senders + i].entry) {
            note_receiver(lookup, program);
            return;
        }
    }
}

void tc_lookup_note_uniform_data(const tc_lookup *lookup, tc_program *program)
{
    for (uint32_t i = 0; i < lookup->n_iterations; i++) {
        const uint8_t *slice = tc_lookup_wanted(lookup, i);
        if (memcmp(slice, slice + sizeof(uint32_t), lookup->count * sizeof(uint32_t)) != 0)
            return;
    }
    tc_findings_add(program->findings, TC_NOTE,
                    "the plan is not verified in full, as 'data' repeats one word where it is "
                    "fetched, so a send from a wrong address could pass; give it different words");
}
