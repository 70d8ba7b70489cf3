/* Applies match.h to blocks where they lie in tile memory, and words what it finds. */
#include "engine/judge/checkpoint.h"

#include "engine/codelet/spec_data.h"
#include "engine/ipu/guard.h"
#include "engine/judge/match.h"

#include <assert.h>
#include <inttypes.h>

enum { WORD_BYTES = 4 };

typedef struct {
    uint64_t count;
    int64_t index; /* of the first word that differs, from the block's start */
    uint32_t expected, actual;
    bool is_unwritten;
} difference;

/* Words `first` .. `first + n_words - 1` of a block, which may lie in its guards. */
static tc_match words_of(tc_machine *machine, const tc_tensor *tensor, size_t block, int64_t first,
                         size_t n_words)
{
    assert(tc_type_size(tensor->type) == WORD_BYTES && !tensor->locate);
    const uint32_t tile = tensor->blocks[block].tile;
    const uint32_t address = (uint32_t)(tensor->blocks[block].address + WORD_BYTES * first);
    return (tc_match){.tensor = tensor,
                      .n_elems = n_words,
                      .values = tc_machine_bytes(machine, tile, address, WORD_BYTES * n_words),
                      .authors = tc_machine_authors(machine, tile, address, WORD_BYTES * n_words)};
}

static void add_differences(const tc_match *words, int64_t first, difference *found)
{
    const tc_misses misses = tc_match_all(words);
    const uint64_t index = TC_MIN(misses.wrong.count ? misses.wrong.first : UINT64_MAX,
                                  misses.unwritten.count ? misses.unwritten.first : UINT64_MAX);
    if (!found->count && index != UINT64_MAX)
        *found = (difference){.index = first + (int64_t)index,
                              .expected = (uint32_t)tc_element_get(TC_UINT, words->expected, index),
                              .actual = (uint32_t)tc_element_get(TC_UINT, words->values, index),
                              .is_unwritten = words->authors &&
                                              words->authors[WORD_BYTES * index] == TC_BY_NOBODY};
    found->count += misses.wrong.count + misses.unwritten.count;
}

/* Returns whether there was no difference. */
static bool report(const tc_checkpoint *at, tc_kind kind, const char *verdict,
                   const tc_tensor *tensor, const tc_block *block, difference found)
{
    const tc_program *program = tc_machine_program(at->machine);
    tc_finding **first = &at->series->first_of[kind];
    if (!found.count)
        return true;
    if (*first) {
        (*first)->count++;
        return false;
    }
    tc_arena *arena = program->arena;
    const char *expected = tc_arena_printf(arena, "0x%08" PRIx32, found.expected);
    const char *actual =
        found.is_unwritten ? "not written" : tc_arena_printf(arena, "0x%08" PRIx32, found.actual);
    if (arena->failed)
        return false;
    tc_finding *finding = *first =
        tc_findings_add(program->findings, kind,
                        "iteration %" PRIu32 ": %s: word %" PRId64 " of %s on tile %" PRIu32
                        " should be %s, and is %s; %" PRIu64 " word%s wrong",
                        at->iteration, verdict, found.index, tensor->name, block->tile, expected,
                        actual, found.count, found.count == 1 ? " is" : "s are");
    finding->tile = (int32_t)block->tile;
    finding->tensor = tensor->name;
    finding->has_index = true;
    finding->index = (int64_t)block->first + found.index;
    finding->expected = expected;
    finding->actual = actual;
    return false;
}

static difference compare_block(const tc_checkpoint *at, const tc_tensor *tensor, size_t block,
                                const uint8_t *expected)
{
    tc_match words = words_of(at->machine, tensor, block, 0, tensor->blocks[block].n_elems);
    words.expected = expected;
    difference found = {0};
    tc_machine_flip_block(at->machine, tensor, block);
    add_differences(&words, 0, &found);
    tc_machine_flip_block(at->machine, tensor, block);
    return found;
}

bool tc_checkpoint_result(const tc_checkpoint *at, const tc_tensor *tensor, size_t block,
                          const uint8_t *expected)
{
    return report(at, TC_MISMATCH, "the values are not correct", tensor, &tensor->blocks[block],
                  compare_block(at, tensor, block, expected));
}

bool tc_checkpoint_source(const tc_checkpoint *at, const tc_tensor *tensor, size_t block)
{
    const uint8_t *initial = tensor->initial + WORD_BYTES * tensor->blocks[block].first;
    return report(at, TC_INPUT_MODIFIED, "the source is not preserved", tensor,
                  &tensor->blocks[block], compare_block(at, tensor, block, initial));
}

static void compare_guard(const tc_checkpoint *at, const tc_tensor *tensor, size_t number,
                          bool is_before, difference *found)
{
    const tc_block *block = &tensor->blocks[number];
    const uint32_t size_bytes = is_before ? block->guard_before : block->guard_after;
    const int64_t first = is_before ? -(int64_t)size_bytes / WORD_BYTES : (int64_t)block->n_elems;
    uint8_t intact[TC_GUARD_BYTES];
    assert(size_bytes <= sizeof intact);
    tc_guard_fill_side(intact, size_bytes, is_before, tensor->type, tensor->role,
                       tensor->guard_word);
    tc_match words = words_of(at->machine, tensor, number, first, size_bytes / WORD_BYTES);
    words.expected = intact;
    words.authors = NULL; /* nobody writes a guard */
    add_differences(&words, first, found);
}

bool tc_checkpoint_guards(const tc_checkpoint *at, const tc_tensor *tensor, size_t block)
{
    difference found = {0};
    tc_machine_flip_block(at->machine, tensor, block);
    compare_guard(at, tensor, block, true, &found);
    compare_guard(at, tensor, block, false, &found);
    tc_machine_flip_block(at->machine, tensor, block);
    return report(at, TC_GUARD_OVERWRITTEN, "the guards are not preserved", tensor,
                  &tensor->blocks[block], found);
}

bool tc_checkpoint_meets(tc_machine *machine, const tc_tensor *tensor, const tc_data *expected,
                         tc_arena *arena)
{
    assert(tensor->n_blocks == 1);
    tc_match words = words_of(machine, tensor, 0, 0, tensor->n_elems);
    words.initial = tensor->initial;
    if (!tc_spec_data_expected(expected, tensor, arena, &words.expected, &words.wants, NULL))
        return false;
    const tc_misses misses = tc_match_all(&words);
    return !misses.wrong.count && !misses.unwritten.count;
}
