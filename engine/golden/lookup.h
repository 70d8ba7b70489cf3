/* Finds a case's line in a golden file without holding the file in memory. One pass checks every
 * line first. A few lookups then bisect the file; for many, a pass notes where each line lies, in
 * 30 bytes or so. */
#ifndef TC_GOLDEN_LOOKUP_H
#define TC_GOLDEN_LOOKUP_H

#include "engine/golden/reader.h"

typedef struct tc_golden_slot tc_golden_slot;

typedef struct {
    tc_golden_reader reader; /* open it with tc_golden_open */
    tc_golden_slot *slots;   /* NULL until it is indexed */
    size_t n_slots;
    uint64_t n_entries, n_claimed, n_bisections;
    uint64_t waiting_claim; /* the hash of its id */
    bool has_waiting_claim;
    bool is_sound;  /* it has been checked whole, without an index */
    tc_hash digest; /* of all entries, once it is indexed */
} tc_golden_lookup;

bool tc_golden_index(tc_golden_lookup *lookup, tc_error *err);
bool tc_golden_find(tc_golden_lookup *lookup, const char *id, tc_case_hashes *hashes,
                    bool *is_found, tc_error *err);
/* Starts to bring the id's slot into the processor's cache. */
void tc_golden_index_prefetch(const tc_golden_lookup *lookup, const char *id);
/* Whether the index shows, without a read, that the id had these hashes when it was made. */
bool tc_golden_index_confirms(const tc_golden_lookup *lookup, const char *id,
                              const tc_case_hashes *hashes);
void tc_golden_lookup_free(tc_golden_lookup *lookup);

/* In an indexed file, the entries whose ids nobody claims are its orphans. */
void tc_golden_claim(tc_golden_lookup *lookup, const char *id);
uint64_t tc_golden_count_orphans(tc_golden_lookup *lookup);
/* Appends up to `n_most` of their ids, each on an indented line. */
bool tc_golden_list_orphans(tc_golden_lookup *lookup, size_t n_most, tc_text *out, tc_error *err);

#endif
