#include "engine/golden/lookup.h"
#include "tests/fuzz/fuzz.h"

#include <assert.h>

/* In a file that reads whole without an error, bisection and the index both find every entry. */
static void look_up_entries(tc_golden_lookup *lookup, bool is_sound)
{
    tc_error err;
    tc_golden_reader reader;
    tc_golden_line line;
    bool ok = tc_golden_open(&reader, "g.golden", &err);
    while (ok && (ok = tc_golden_next_entry(&reader, &line, &err)) &&
           line.kind == TC_GOLDEN_ENTRY) {
        tc_case_hashes hashes;
        bool is_found = false;
        const bool is_read = tc_golden_find(lookup, line.id, &hashes, &is_found, &err);
        assert(!is_sound ||
               (is_read && is_found && memcmp(&hashes, &line.hashes, sizeof hashes) == 0));
    }
    tc_golden_close(&reader);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_write("g.golden", data, size);
    tc_error err;
    tc_golden_lookup indexed = {0}, bisected = {0};
    if (tc_golden_open(&indexed.reader, "g.golden", &err) &&
        tc_golden_open(&bisected.reader, "g.golden", &err)) {
        const bool is_sound = tc_golden_index(&indexed, &err);
        look_up_entries(&bisected, is_sound);
        if (is_sound)
            look_up_entries(&indexed, true);
    }
    tc_golden_lookup_free(&indexed);
    tc_golden_lookup_free(&bisected);
    return 0;
}
