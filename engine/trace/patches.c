/* A patch names an earlier list of the same size, and gives the 8-byte words that differ from it.
 */
#include "engine/trace/patches.h"

#include "engine/trace/lane.h"
#include "engine/trace/wire.h"

enum {
    PATCH_MARK = 0, /* no list is without sections */
    WORD_BYTES = 8,
    BYTES_PER_MAP_BYTE = 8 * WORD_BYTES,
    SIZES_REMEMBERED = 256,
    USUAL_LIST_BYTES = 1024,
};

typedef struct {
    size_t number, start, size_bytes;
} placed_list;

static size_t skip_list(tc_wire *in)
{
    const uint8_t *start = in->next;
    for (uint64_t n_left = tc_wire_get64(in); n_left > 0 && !in->failed; n_left--) {
        tc_wire_get64(in);
        tc_wire_get_bytes(in, tc_wire_get64(in));
    }
    return (size_t)(in->next - start);
}

/* A bit for each word that differs. The loop has no branch to mispredict. */
static inline unsigned find_changed_words(const uint8_t *list, const uint8_t *base, size_t n_words)
{
    unsigned bits = 0;
#pragma GCC unroll 8
    for (size_t word = 0; word < n_words; word++)
        bits |=
            (unsigned)(memcmp(list + word * WORD_BYTES, base + word * WORD_BYTES, WORD_BYTES) != 0)
            << word;
    return bits;
}

/* Returns the end of what it wrote: a bit for each word, and then the words that differ. */
static uint8_t *put_differences(uint8_t *map, const uint8_t *list, const uint8_t *base,
                                size_t size_bytes)
{
    const size_t map_bytes = tc_ceil_div(size_bytes, BYTES_PER_MAP_BYTE);
    const size_t n_whole = size_bytes / WORD_BYTES, tail = n_whole * WORD_BYTES;
    uint8_t *end = map + map_bytes;
    for (size_t i = 0; i < map_bytes; i++) {
        const size_t first = i * BYTES_PER_MAP_BYTE, n_left = n_whole - 8 * i;
        unsigned bits = n_left >= 8 ? find_changed_words(list + first, base + first, 8)
                                    : find_changed_words(list + first, base + first, n_left);
        map[i] = (uint8_t)bits;
        for (; bits; bits &= bits - 1, end += WORD_BYTES)
            memcpy(end, list + first + (size_t)__builtin_ctz(bits) * WORD_BYTES, WORD_BYTES);
    }
    if (memcmp(list + tail, base + tail, size_bytes - tail) == 0)
        return end;
    map[n_whole / 8] |= (uint8_t)(1U << n_whole % 8);
    return mempcpy(end, list + tail, size_bytes - tail);
}

/* Writes nothing if the patch saves little, as zlib then does better with the whole list. */
static bool put_patch(tc_text *out, const uint8_t *lists, placed_list list, placed_list base)
{
    const size_t before = out->length, size_bytes = list.size_bytes;
    tc_wire_put(out, PATCH_MARK);
    tc_wire_put(out, list.number - base.number);
    uint8_t *map = (uint8_t *)tc_text_extend(out, size_bytes + size_bytes / BYTES_PER_MAP_BYTE + 1);
    if (!map)
        return false;
    const uint8_t *end = put_differences(map, lists + list.start, lists + base.start, size_bytes);
    const size_t after = (size_t)(end - (const uint8_t *)out->bytes);
    const bool saves_much = after - before <= size_bytes * 3 / 4;
    tc_text_truncate(out, saves_much ? after : before);
    return saves_much;
}

void tc_patches_make(const tc_text *lists, size_t n_lists, tc_text *out)
{
    const uint8_t *bytes = (const uint8_t *)tc_text_string(lists);
    placed_list latest[SIZES_REMEMBERED] = {{0}};
    tc_wire in = tc_wire_over(bytes, lists->length);
    tc_text_truncate(out, 0);
    for (size_t number = 0; number < n_lists; number++) {
        const size_t start = (size_t)(in.next - bytes);
        const placed_list list = {number, start, skip_list(&in)};
        placed_list *base = &latest[list.size_bytes % SIZES_REMEMBERED];
        if (base->size_bytes != list.size_bytes || list.size_bytes > TC_PATCHED_LIST_BYTES_MAX ||
            !put_patch(out, bytes, list, *base))
            tc_text_append(out, bytes + start, list.size_bytes);
        *base = list;
    }
}

static void apply_patch(tc_wire *in, size_t start, size_t size_bytes, tc_text *out)
{
    const size_t map_bytes = tc_ceil_div(size_bytes, BYTES_PER_MAP_BYTE);
    const uint8_t *map = tc_wire_get_bytes(in, map_bytes);
    char *list =
        map && size_bytes <= TC_PATCHED_LIST_BYTES_MAX ? tc_text_extend(out, size_bytes) : NULL;
    if (!list) {
        tc_wire_fail(in);
        return;
    }
    memcpy(list, out->bytes + start, size_bytes);
    for (size_t i = 0; i < map_bytes; i++) {
        for (unsigned bits = map[i]; bits; bits &= bits - 1) {
            const size_t at = (8 * i + (size_t)__builtin_ctz(bits)) * WORD_BYTES;
            if (at + WORD_BYTES <= size_bytes)
                tc_wire_copy(in, list + at, WORD_BYTES);
            else if (at < size_bytes)
                tc_wire_copy(in, list + at, size_bytes - at);
            else
                tc_wire_fail(in);
        }
    }
}

bool tc_patches_apply(const tc_text *patched, size_t n_lists, tc_text *out)
{
    size_t starts[TC_BLOCK_CASES_MAX + 1];
    tc_wire in = tc_wire_over(tc_text_string(patched), patched->length);
    tc_text_truncate(out, 0);
    /* Most lists are about as long as the first, and growing by steps would copy them again. */
    tc_wire first = in;
    const size_t first_bytes = skip_list(&first);
    const size_t guess = TC_MIN(first_bytes, USUAL_LIST_BYTES) * (n_lists + n_lists / 8);
    if (out->capacity <= guess)
        tc_text_grow(out, guess);
    for (size_t number = 0; number < n_lists && !in.failed; number++) {
        const uint8_t *list = in.next;
        starts[number] = out->length;
        if (tc_wire_left(&in) == 0 || *list != PATCH_MARK) {
            tc_text_append(out, list, skip_list(&in));
            continue;
        }
        in.next++;
        const size_t base = number - tc_wire_get(&in, number);
        if (base == number)
            return false;
        apply_patch(&in, starts[base], starts[base + 1] - starts[base], out);
    }
    return !in.failed && !out->failed && tc_wire_left(&in) == 0;
}
