/* Holds the two searches of a golden file: bisection, and a hash table of the lines' offsets. */
#include "engine/golden/lookup.h"

#include <stdlib.h>

/* The index is open-addressed. A slot's `place` holds a line's offset, a claim bit and some bits of
 * its id's hash. The header comes first in the file, so 0 is an empty slot. */
struct tc_golden_slot {
    uint64_t place;
    uint64_t digest; /* of the id and the three hashes */
};

#define OFFSET_MASK ((UINT64_C(1) << 39) - 1)
#define CLAIMED (UINT64_C(1) << 39)
#define TAG_MASK (~(OFFSET_MASK | CLAIMED))

enum {
    FILE_BYTES_PER_SLOT = 80, /* an entry has over 100, so the index never fills */
    BISECTIONS_MAX = 2000,    /* past this, an index is quicker */
    SCAN_BYTES = 2048,        /* a bisection ends by reading through this much */
};

typedef struct {
    uint64_t id_hash, tag;
    size_t at;
} probe;

static probe probe_of_hash(const tc_golden_lookup *lookup, uint64_t hash)
{
    return (probe){hash, hash & TAG_MASK, (hash & ~TAG_MASK) % lookup->n_slots};
}

static probe start_probe(const tc_golden_lookup *lookup, const char *id)
{
    return probe_of_hash(lookup, tc_hash_text(id, 0));
}

/* The next slot that may be the id's, or else the empty one that ends its chain. */
static tc_golden_slot *next_slot(const tc_golden_lookup *lookup, probe *p)
{
    for (;;) {
        tc_golden_slot *slot = &lookup->slots[p->at];
        p->at = p->at + 1 == lookup->n_slots ? 0 : p->at + 1;
        if (slot->place == 0 || (slot->place & TAG_MASK) == p->tag)
            return slot;
    }
}

static uint64_t digest_of(const probe *p, const tc_case_hashes *hashes)
{
    return tc_hash_short(hashes, sizeof *hashes, p->id_hash);
}

typedef struct {
    probe probe;
    tc_golden_slot slot;
} new_entry;

static void insert(const tc_golden_lookup *lookup, new_entry entry)
{
    tc_golden_slot *slot;
    do
        slot = next_slot(lookup, &entry.probe);
    while (slot->place);
    *slot = entry.slot;
}

/* A large index is far from the processor, so an entry waits a few lines while its slot is fetched.
 */
static bool index_entries(tc_golden_lookup *lookup, tc_hasher *hasher, tc_error *err)
{
    enum { N_WAITING = 4 };
    new_entry waiting[N_WAITING];
    tc_golden_line line;
    tc_golden_rewind(&lookup->reader);
    for (;; lookup->n_entries++) {
        if (!tc_golden_next_entry(&lookup->reader, &line, err))
            return false;
        /* Only a file that is growing can fill the index. */
        if (line.kind == TC_GOLDEN_END || lookup->n_entries + 1 == lookup->n_slots)
            break;
        new_entry *entry = &waiting[lookup->n_entries % N_WAITING];
        if (lookup->n_entries >= N_WAITING)
            insert(lookup, *entry);
        const probe p = start_probe(lookup, line.id);
        __builtin_prefetch(&lookup->slots[p.at], 1);
        *entry = (new_entry){p, {p.tag | line.offset, digest_of(&p, &line.hashes)}};
        tc_hasher_string(hasher, line.id);
        tc_hasher_bytes(hasher, &line.hashes, sizeof line.hashes);
    }
    for (size_t i = 0; i < TC_MIN(lookup->n_entries, N_WAITING); i++)
        insert(lookup, waiting[i]);
    return tc_golden_check_unchanged(&lookup->reader, err);
}

bool tc_golden_index(tc_golden_lookup *lookup, tc_error *err)
{
    if (lookup->slots)
        return true;
    lookup->n_slots = (size_t)lookup->reader.opened.st_size / FILE_BYTES_PER_SLOT + 2;
    lookup->slots = calloc(lookup->n_slots, sizeof *lookup->slots);
    tc_hasher *hasher = lookup->slots ? tc_hasher_new() : NULL;
    if (!hasher)
        return tc_fail_memory(err);
    bool ok = index_entries(lookup, hasher, err);
    lookup->digest = tc_hasher_digest(hasher);
    tc_hasher_free(hasher);
    return ok;
}

static bool find_by_index(tc_golden_lookup *lookup, const char *id, tc_golden_line *line,
                          bool *is_found, tc_error *err)
{
    probe p = start_probe(lookup, id);
    for (const tc_golden_slot *slot; !*is_found && (slot = next_slot(lookup, &p))->place;) {
        tc_golden_seek(&lookup->reader, slot->place & OFFSET_MASK);
        if (!tc_golden_next_line(&lookup->reader, line, err))
            return false;
        *is_found = line->kind == TC_GOLDEN_ENTRY && strcmp(line->id, id) == 0;
    }
    return true;
}

/* The first entry that starts after `offset`, or the end. */
static bool entry_after(tc_golden_reader *reader, uint64_t offset, tc_golden_line *line,
                        tc_error *err)
{
    tc_golden_seek(reader, offset);
    if (!tc_golden_next_line(reader, line, err))
        return false;
    do {
        if (!tc_golden_next_line(reader, line, err))
            return false;
    } while (line->kind != TC_GOLDEN_ENTRY && line->kind != TC_GOLDEN_END);
    return true;
}

static bool find_by_bisection(tc_golden_reader *reader, const char *id, tc_golden_line *line,
                              bool *is_found, tc_error *err)
{
    uint64_t low = reader->body_offset, high = (uint64_t)reader->opened.st_size;
    while (low + SCAN_BYTES < high) {
        uint64_t middle = low + (high - low) / 2;
        if (!entry_after(reader, middle, line, err))
            return false;
        if (line->kind == TC_GOLDEN_ENTRY && line->offset < high && strcmp(line->id, id) < 0)
            low = line->offset;
        else
            high = middle;
    }
    tc_golden_seek(reader, low);
    do {
        if (!tc_golden_next_line(reader, line, err))
            return false;
    } while (line->kind != TC_GOLDEN_END &&
             (line->kind != TC_GOLDEN_ENTRY || strcmp(line->id, id) < 0));
    *is_found = line->kind == TC_GOLDEN_ENTRY && strcmp(line->id, id) == 0;
    return true;
}

bool tc_golden_find(tc_golden_lookup *lookup, const char *id, tc_case_hashes *hashes,
                    bool *is_found, tc_error *err)
{
    tc_golden_reader *reader = &lookup->reader;
    tc_golden_line line;
    *is_found = false;
    if (lookup->slots || lookup->n_bisections++ >= BISECTIONS_MAX) {
        if (!tc_golden_index(lookup, err) || !find_by_index(lookup, id, &line, is_found, err))
            return false;
    } else {
        /* Damage anywhere may be a rival to this line, and would mislead the search. */
        lookup->is_sound = lookup->is_sound || tc_golden_check_whole(reader, err);
        if (!lookup->is_sound || !find_by_bisection(reader, id, &line, is_found, err))
            return false;
    }
    if (*is_found)
        *hashes = line.hashes;
    return tc_golden_check_unchanged(reader, err);
}

void tc_golden_index_prefetch(const tc_golden_lookup *lookup, const char *id)
{
    if (lookup->slots)
        __builtin_prefetch(&lookup->slots[start_probe(lookup, id).at]);
}

bool tc_golden_index_confirms(const tc_golden_lookup *lookup, const char *id,
                              const tc_case_hashes *hashes)
{
    if (!lookup->slots)
        return false;
    probe p = start_probe(lookup, id);
    const uint64_t digest = digest_of(&p, hashes);
    for (const tc_golden_slot *slot; (slot = next_slot(lookup, &p))->place;)
        if (slot->digest == digest)
            return true;
    return false;
}

void tc_golden_lookup_free(tc_golden_lookup *lookup)
{
    tc_golden_close(&lookup->reader);
    free(lookup->slots);
    *lookup = (tc_golden_lookup){0};
}

/* Tags alone decide, to save a read for each case; an orphan hides once in millions of times. */
static void settle_claim(tc_golden_lookup *lookup)
{
    probe p = probe_of_hash(lookup, lookup->waiting_claim);
    for (tc_golden_slot *slot;
         lookup->has_waiting_claim && (slot = next_slot(lookup, &p))->place;) {
        lookup->n_claimed += !(slot->place & CLAIMED);
        slot->place |= CLAIMED;
    }
    lookup->has_waiting_claim = false;
}

/* Each claim waits for the next, while its slot is fetched. */
void tc_golden_claim(tc_golden_lookup *lookup, const char *id)
{
    const probe p = start_probe(lookup, id);
    __builtin_prefetch(&lookup->slots[p.at], 1);
    settle_claim(lookup);
    lookup->waiting_claim = p.id_hash;
    lookup->has_waiting_claim = true;
}

uint64_t tc_golden_count_orphans(tc_golden_lookup *lookup)
{
    settle_claim(lookup);
    return lookup->n_entries - lookup->n_claimed;
}

bool tc_golden_list_orphans(tc_golden_lookup *lookup, size_t n_most, tc_text *out, tc_error *err)
{
    tc_golden_line line;
    tc_golden_rewind(&lookup->reader);
    const uint64_t n_orphans = tc_golden_count_orphans(lookup);
    for (uint64_t n_left = TC_MIN(n_most, n_orphans); n_left;) {
        if (!tc_golden_next_entry(&lookup->reader, &line, err))
            return false;
        if (line.kind == TC_GOLDEN_END)
            break;
        probe p = start_probe(lookup, line.id);
        if (!(next_slot(lookup, &p)->place & CLAIMED)) {
            tc_text_printf(out, "  %s\n", line.id);
            n_left--;
        }
    }
    return !out->failed || tc_fail_memory(err);
}
