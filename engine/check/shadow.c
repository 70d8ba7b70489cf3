/* Reads and updates whole ranges of the shadow. Most loops here have no early exit, so that
 * compilers vectorise them. */
#include "engine/check/shadow.h"

#include "engine/numeric/widest.h"

#include <string.h>
#include <sys/mman.h>

enum { CACHE_LINE_BYTES = 64, STRETCH_BYTES = 512 };

/* So that each clone of a caller has its own copy. */
#define LOOP __attribute__((always_inline)) static inline

_Static_assert(TC_MARK_CONTEXTS < TC_MARK_MAY_LOAD, "a mark has a bit to spare");

tc_shadow *tc_shadow_new(void)
{
    void *shadow = mmap(NULL, sizeof(tc_shadow), PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (shadow == MAP_FAILED)
        return NULL;
    madvise(shadow, sizeof(tc_shadow), MADV_NOHUGEPAGE);
    return shadow;
}

void tc_shadow_free(tc_shadow *shadow)
{
    if (shadow)
        munmap(shadow, sizeof *shadow);
}

static inline uint32_t marks_of_word(const uint8_t *marks, size_t word)
{
    uint32_t four;
    memcpy(&four, marks + 4 * word, sizeof four);
    return four;
}

static inline uint32_t in_each_byte(uint32_t mark)
{
    return mark * (uint32_t)TC_EACH_BYTE;
}

static inline uint64_t load_eight(const uint8_t *bytes)
{
    uint64_t eight;
    memcpy(&eight, bytes, sizeof eight);
    return eight;
}

static inline void or_eight(uint8_t *bytes, uint64_t bits)
{
    const uint64_t eight = load_eight(bytes) | bits;
    memcpy(bytes, &eight, sizeof eight);
}

/* A long loop is twice as fast from the start of a cache line. */
static inline size_t end_of_head(size_t start, size_t end)
{
    return end - start < STRETCH_BYTES ? start : tc_round_up(start, CACHE_LINE_BYTES);
}

/* Runs a statement for each aligned eight bytes, from `at`, that the range touches. `inside` has
 * ones in the bytes that belong to it. A vector loop over bytes would leave most of a short row to
 * its slow remainder. */
#define EACH_EIGHT(range, statement)                             \
    if ((range).start < (range).end) {                           \
        const size_t last = ((range).end - 1) & ~7U;             \
        size_t at = (range).start & ~7U;                         \
        uint64_t inside = UINT64_MAX << 8 * ((range).start % 8); \
        if (at < last) {                                         \
            const size_t head_end = end_of_head(at, last);       \
            do {                                                 \
                (statement);                                     \
                inside = UINT64_MAX;                             \
            } while ((at += 8) < head_end);                      \
            for (; at < last; at += 8)                           \
                (statement);                                     \
        }                                                        \
        at = last;                                               \
        inside &= UINT64_MAX >> 8 * (-(range).end % 8);          \
        (statement);                                             \
    }

/* Whether every mark, under `mask`, is `wanted`. */
LOOP bool all_are(const uint8_t *marks, tc_interval range, uint8_t mask, uint8_t wanted)
{
    uint64_t wrong = 0;
    EACH_EIGHT(range, wrong |= (load_eight(marks + at) ^ wanted * TC_EACH_BYTE) & inside)
    return (wrong & mask * TC_EACH_BYTE) == 0;
}

LOOP void add_mark(uint8_t *marks, tc_interval range, uint8_t mark){
    EACH_EIGHT(range, or_eight(marks + at, mark *TC_EACH_BYTE &inside))}

TC_WIDEST_VECTORS void tc_shadow_grant(tc_shadow *restrict shadow, tc_interval range,
                                       const uint8_t *restrict authors, bool may_store)
{
    /* Adding this to an author sets the top bit, unless it is nobody. */
    const uint64_t lift = 0x7f * TC_EACH_BYTE, may_load = TC_MARK_MAY_LOAD * TC_EACH_BYTE;
    _Static_assert(TC_BY_NOBODY == 0 && TC_BY_MERGE + TC_CONTEXTS_MAX <= 0x80 &&
                       TC_MARK_MAY_LOAD == 0x80,
                   "the sum must not carry");
    EACH_EIGHT(range, or_eight(shadow->writers + at,
                               (load_eight(authors + at) + lift) & may_load & inside))
    if (may_store)
        add_mark(shadow->readers, range, TC_MARK_MAY_STORE);
}

TC_WIDEST_VECTORS
void tc_shadow_withhold(tc_shadow *shadow, tc_interval range, bool may_store)
{
    /* A narrow store meets its whole word. Loads of what may be stored to are slowed down too, so
     * that they keep the earlier vertex's stamp. */
    const tc_interval words = tc_whole_words(range);
    const uint32_t earlier = in_each_byte(TC_MARK_EARLIER_VERTEX);
    const uint32_t earlier_readers = may_store ? earlier : 0;
    for (size_t word = words.start / 4; word < words.end / 4; word++) {
        const bool is_met = (marks_of_word(shadow->past_writers, word) & earlier) |
                            (marks_of_word(shadow->past_readers, word) & earlier_readers);
        const uint32_t kept = is_met ? in_each_byte(TC_MARK_CONTEXTS) : UINT32_MAX;
        const uint32_t readers = marks_of_word(shadow->readers, word) & kept;
        const uint32_t writers = marks_of_word(shadow->writers, word) & kept;
        memcpy(shadow->readers + 4 * word, &readers, sizeof readers);
        memcpy(shadow->writers + 4 * word, &writers, sizeof writers);
    }
}

static inline void move_marks(uint8_t *restrict from, uint8_t *restrict to, tc_interval range,
                              uint8_t moved, uint8_t kept)
{
    for (size_t at = range.start; at < range.end; at++) {
        to[at] |= from[at] & moved;
        from[at] &= kept;
    }
}

TC_WIDEST_VECTORS
void tc_shadow_settle(tc_shadow *shadow, tc_interval range, uint8_t contexts)
{
    move_marks(shadow->readers, shadow->past_readers, range, contexts, (uint8_t)~contexts);
    move_marks(shadow->writers, shadow->past_writers, range, contexts, (uint8_t)~contexts);
}

static inline void retire(uint8_t *restrict live, uint8_t *restrict past, tc_interval range)
{
    for (size_t at = range.start; at < range.end; at++) {
        const uint8_t contexts = (live[at] | past[at]) & TC_MARK_CONTEXTS;
        past[at] = (uint8_t)(contexts ? contexts | TC_MARK_EARLIER_VERTEX : 0);
        live[at] = 0;
    }
}

TC_WIDEST_VECTORS
void tc_shadow_retire(tc_shadow *shadow, tc_interval range)
{
    retire(shadow->readers, shadow->past_readers, range);
    retire(shadow->writers, shadow->past_writers, range);
}

TC_WIDEST_VECTORS
void tc_shadow_gather(tc_shadow *shadow, tc_interval range)
{
    move_marks(shadow->past_readers, shadow->readers, range, TC_MARK_CONTEXTS, 0);
    move_marks(shadow->past_writers, shadow->writers, range, TC_MARK_CONTEXTS, 0);
}

void tc_shadow_clear(tc_shadow *shadow, tc_interval range)
{
    memset(shadow->readers + range.start, 0, range.end - range.start);
    memset(shadow->writers + range.start, 0, range.end - range.start);
}

TC_WIDEST_VECTORS
bool tc_shadow_allows_load(const tc_shadow *shadow, tc_interval range, uint8_t others)
{
    return all_are(shadow->writers, range, others | TC_MARK_MAY_LOAD, TC_MARK_MAY_LOAD);
}

TC_WIDEST_VECTORS
bool tc_shadow_allows_store(const tc_shadow *shadow, tc_interval range, uint8_t others)
{
    return all_are(shadow->readers, range, others | TC_MARK_MAY_STORE, TC_MARK_MAY_STORE) &&
           all_are(shadow->writers, tc_whole_words(range), others, 0);
}

LOOP void stamp_words(tc_stamp *stamps, tc_interval words, tc_stamp stamp)
{
    const size_t head_end = end_of_head(words.start, words.end);
    for (size_t word = words.start / 4; word < head_end / 4; word++)
        stamps[word] = stamp;
    for (size_t word = head_end / 4; word < words.end / 4; word++)
        stamps[word] = stamp;
}

/* Two stamps a word, so that whichever context goes on to store, another's load can be named. */
static void stamp_shared_loads(tc_shadow *shadow, tc_interval words, tc_stamp stamp,
                               bool minds_earlier_vertices)
{
    const uint32_t me = in_each_byte(1u << tc_stamp_context(stamp));
    const uint32_t others = in_each_byte(TC_MARK_CONTEXTS) & ~me;
    for (size_t word = words.start / 4; word < words.end / 4; word++) {
        const uint32_t readers = marks_of_word(shadow->readers, word);
        const bool follows_vertex =
            minds_earlier_vertices &&
            marks_of_word(shadow->past_readers, word) & in_each_byte(TC_MARK_EARLIER_VERTEX);
        if (!(readers & others) && !follows_vertex)
            shadow->first_loads[word] = stamp;
        else if (!(readers & me))
            shadow->later_loads[word] = stamp;
    }
}

TC_WIDEST_VECTORS
void tc_shadow_mark_load(tc_shadow *shadow, tc_interval range, tc_stamp stamp, bool was_allowed)
{
    const uint8_t me = (uint8_t)(1u << tc_stamp_context(stamp));
    const tc_interval words = tc_whole_words(range);
    if (was_allowed && all_are(shadow->readers, words, TC_MARK_CONTEXTS & ~me, 0))
        stamp_words(shadow->first_loads, words, stamp);
    else
        stamp_shared_loads(shadow, words, stamp, !was_allowed);
    add_mark(shadow->readers, range, me);
}

/* So that a context that goes on using a word can still name the one whose store it overtook. */
static void keep_overtaken_stores(tc_shadow *shadow, tc_interval words, tc_stamp stamp)
{
    for (uint32_t at = words.start; at < words.end; at++) {
        const tc_stamp last = shadow->last_stores[at / 4];
        const bool is_own =
            tc_stamp_age(last, stamp) == 0 && tc_stamp_context(last) == tc_stamp_context(stamp);
        if (!is_own && tc_shadow_writers(shadow, at) >> tc_stamp_context(last) & 1)
            shadow->overtaken_stores[at] = last;
    }
}

TC_WIDEST_VECTORS
void tc_shadow_stamp_store(tc_shadow *shadow, tc_interval range, tc_stamp stamp)
{
    stamp_words(shadow->last_stores, tc_whole_words(range), stamp);
}

TC_WIDEST_VECTORS
void tc_shadow_mark_store(tc_shadow *shadow, tc_interval range, tc_stamp stamp, bool was_allowed)
{
    const uint8_t me = (uint8_t)(1u << tc_stamp_context(stamp));
    if (!was_allowed)
        keep_overtaken_stores(shadow, tc_whole_words(range), stamp);
    stamp_words(shadow->last_stores, tc_whole_words(range), stamp);
    /* What the vertex may store, it may now load back. */
    _Static_assert(TC_MARK_MAY_STORE == TC_MARK_MAY_LOAD, "the right is copied across");
    const uint64_t mine = me * TC_EACH_BYTE, right = TC_MARK_MAY_STORE * TC_EACH_BYTE;
    EACH_EIGHT(range, or_eight(shadow->writers + at,
                               (mine | (load_eight(shadow->readers + at) & right)) & inside))
}

/* Passes over the whole stretches that hold only `mark`. */
TC_WIDEST_VECTORS
static uint32_t skip_stretches(const uint8_t *marks, uint32_t at, uint32_t end, uint8_t mark)
{
    for (; at + STRETCH_BYTES <= end; at += STRETCH_BYTES) {
        uint8_t wrong = 0;
        for (size_t i = 0; i < STRETCH_BYTES; i++)
            wrong |= marks[at + i] ^ mark;
        if (wrong)
            break;
    }
    return at;
}

static inline uint32_t find_other(const uint8_t *marks, uint32_t at, uint32_t end, uint8_t mark)
{
    for (; at < end; at += sizeof(uint64_t)) {
        const uint64_t wrong = load_eight(marks + at) ^ mark * TC_EACH_BYTE;
        if (wrong)
            return TC_MIN(end, at + (uint32_t)__builtin_ctzll(wrong) / 8);
    }
    return end;
}

uint32_t tc_shadow_run_end(const uint8_t *marks, uint32_t start, uint32_t end)
{
    const uint8_t mark = marks[start];
    const uint32_t near = TC_MIN(end, (start + 3 * CACHE_LINE_BYTES) & -(uint32_t)CACHE_LINE_BYTES);
    const uint32_t at = find_other(marks, start, near, mark);
    return at < near || at == end
               ? at
               : find_other(marks, skip_stretches(marks, at, end, mark), end, mark);
}
