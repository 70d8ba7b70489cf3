/* A timeline says what one row does on which cycle, counted from the release of its `sync 3`. A row
 * has no branch and reads no data, so its timeline follows from its words alone. */
#ifndef TC_EXCHANGE_TIMELINE_H
#define TC_EXCHANGE_TIMELINE_H

#include "engine/exchange/instruction.h"
#include "engine/ipu/device.h"
#include "engine/support/arena.h"
#include "engine/support/phrase.h"

/* A row as a tile calls it. */
typedef struct {
    uint32_t tile; /* logical */
    const uint32_t *words;
    uint32_t n_words;
    uint32_t entry;   /* the word at which it is called: 1 after a patch index, else 0 */
    uint32_t address; /* of word 0 */
    uint32_t incoming_base, outgoing_base;
    bool may_lack_sync; /* its caller runs the `sync 3` if the row does not open with one */
} tc_call;

/* Whether the row is only `sans 0; sync 1`, which opts out of the barrier. */
bool tc_call_opts_out(const tc_call *call);

/* Consecutive words that leave on consecutive cycles: a send, and what continues it. Its
 * words, and those of its arrivals and deliveries, are 32 or 64 bits wide. */
typedef struct {
    int64_t cycle, n_words;
    int64_t offset; /* in words, from the outgoing base */
    uint32_t directions;
    uint32_t word, last_word; /* its instructions in the row */
    int64_t word_bytes;
} tc_message;

static inline bool tc_message_is_wide(const tc_message *message)
{
    return message->word_bytes == 8;
}

/* Of word `index` of the message. */
static inline int64_t tc_message_address(const tc_call *call, const tc_message *message,
                                         int64_t index)
{
    return call->outgoing_base + message->word_bytes * (message->offset + index);
}

typedef struct {
    int64_t cycle;
    uint32_t value;
    uint32_t word;
    bool is_muxpair;
    bool is_partners; /* a muxpair that the partner sets: `word` is in that tile's row */
} tc_timed_write;

/* Each list is in the order of its cycles. */
typedef struct {
    size_t n_messages, n_muxes, n_pointers, n_formats;
    tc_message *messages;
    tc_timed_write *muxes, *pointers, *formats;
    int64_t end_cycle;
    uint32_t n_words; /* up to and including the return */
    bool has_sync, has_delta, has_muxpair;
    int64_t merged_pair_word; /* a sendpicp that sets a muxpair or a format; else -1 */
} tc_timeline;

/* Returns NULL, or why the row cannot run. Check the arena for failure. */
const char *tc_timeline_read(const tc_call *call, const tc_device *device, tc_arena *arena,
                             tc_timeline *timeline);

/* "cycle 5", or "cycles 5..7", for `count` things from `first`. */
tc_phrase tc_phrase_span(const char *noun, int64_t first, int64_t count);
/* "tile 46 (physical 1409)", "neutral" or "0x700, which is no tile". */
tc_phrase tc_phrase_mux(uint32_t mux);
/* "direction 1", "both directions" or "no direction". */
const char *tc_phrase_directions(uint32_t directions);

#endif
