#include "engine/check/shadow.h"

#include "engine/numeric/widest.h"

#include <string.h>

tc_shadow_memory tc_shadow;

/* The loops here have no early exit, so that compilers vectorise them. */

TC_WIDEST_VECTORS
void tc_shadow_grant(uint32_t start, uint32_t end, const uint8_t *restrict authors, bool may_store)
{
    for (size_t at = start; at < end; at++)
        tc_shadow.writers[at] |= (uint8_t)(authors[at] ? TC_MARK_MAY_LOAD : 0);
    if (may_store)
        for (size_t at = start; at < end; at++)
            tc_shadow.readers[at] |= TC_MARK_MAY_STORE;
}

static void retire(uint8_t *marks, uint32_t start, uint32_t end)
{
    for (size_t at = start; at < end; at++) {
        const uint8_t workers = marks[at] & TC_MARK_WORKERS;
        marks[at] = (uint8_t)(workers ? workers | TC_MARK_EARLIER_VERTEX : 0);
    }
}

void tc_shadow_retire(uint32_t start, uint32_t end)
{
    retire(tc_shadow.readers, start, end);
    retire(tc_shadow.writers, start, end);
}

void tc_shadow_clear(uint32_t start, uint32_t end)
{
    memset(tc_shadow.readers + start, 0, end - start);
    memset(tc_shadow.writers + start, 0, end - start);
}

/* Whether every mark, under `mask`, is `wanted`. */
static inline bool all_are(const uint8_t *marks, uint32_t start, uint32_t end, uint8_t mask,
                           uint8_t wanted)
{
    uint8_t wrong = 0;
    for (size_t at = start; at < end; at++)
        wrong |= marks[at] ^ wanted;
    return (wrong & mask) == 0;
}

TC_WIDEST_VECTORS
bool tc_shadow_allows_load(uint32_t start, uint32_t end, uint8_t others)
{
    return all_are(tc_shadow.writers, start, end, others | TC_MARK_MAY_LOAD, TC_MARK_MAY_LOAD);
}

TC_WIDEST_VECTORS
bool tc_shadow_allows_store(uint32_t start, uint32_t end, uint8_t others)
{
    return all_are(tc_shadow.readers, start, end, others | TC_MARK_MAY_STORE, TC_MARK_MAY_STORE) &&
           all_are(tc_shadow.writers, start & ~3u, (end + 3) & ~3u, others, 0);
}

TC_WIDEST_VECTORS
void tc_shadow_mark_load(uint32_t start, uint32_t end, uint8_t me, uint8_t others, const void *site)
{
    /* Another worker's site stays: it is the one to name if this worker goes on to store. */
    for (size_t word = start / 4; word < (end + 3) / 4; word++) {
        uint32_t readers;
        memcpy(&readers, tc_shadow.readers + 4 * word, sizeof readers);
        const uint32_t earlier = tc_shadow.load_sites[word];
        tc_shadow.load_sites[word] =
            readers & (uint32_t)(others * TC_EACH_BYTE) ? earlier : (uint32_t)(uintptr_t)site;
    }
    for (size_t at = start; at < end; at++)
        tc_shadow.readers[at] |= me;
}

TC_WIDEST_VECTORS
void tc_shadow_mark_store(uint32_t start, uint32_t end, uint8_t me, const void *site)
{
    for (size_t word = start / 4; word < (end + 3) / 4; word++)
        tc_shadow.store_sites[word] = (uint32_t)(uintptr_t)site;
    /* What the vertex may store, it may now load back. */
    _Static_assert(TC_MARK_MAY_STORE == TC_MARK_MAY_LOAD, "the right is copied across");
    for (size_t at = start; at < end; at++)
        tc_shadow.writers[at] |= (uint8_t)(me | (tc_shadow.readers[at] & TC_MARK_MAY_STORE));
}

uint32_t tc_shadow_run_end(const uint8_t *marks, uint32_t start, uint32_t end)
{
    enum { LONG_RUN = 64 };
    const uint64_t same = marks[start] * TC_EACH_BYTE;
    for (uint32_t at = start; at < end; at += sizeof same) {
        uint64_t eight;
        memcpy(&eight, marks + at, sizeof eight);
        if (eight != same)
            return TC_MIN(end, at + (uint32_t)__builtin_ctzll(eight ^ same) / 8);
        /* A long run mostly goes on to the end, where each mark equals the next. */
        if (at - start == LONG_RUN && memcmp(marks + at, marks + at + 1, end - at - 1) == 0)
            break;
    }
    return end;
}

const void *tc_shadow_site(uint32_t low_half, uintptr_t nearby)
{
    const intptr_t distance = (int32_t)(low_half - (uint32_t)nearby);
    return (const void *)(nearby + (uintptr_t)distance); /* NOLINT(performance-no-int-to-ptr) */
}
