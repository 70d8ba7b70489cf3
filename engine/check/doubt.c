/* Keeps the doubts of one run for the next. They go by address alone, whatever the tile or the
 * step, which can only make the second run follow more bytes than it must. */
#include "engine/check/doubt.h"

#include "engine/check/state.h"

#include <string.h>

bool tc_doubts_exist(const tc_checker *checker)
{
    return checker->doubts.raced.end > 0;
}

void tc_doubts_follow(tc_checker *checker, bool is_on)
{
    checker->doubts.are_followed = is_on;
}

void tc_doubts_start_program(tc_checker *checker)
{
    const tc_interval raced = checker->doubts.raced;
    if (checker->doubts.are_followed || !tc_doubts_exist(checker))
        return;
    memset(checker->shadow->raced_readers + raced.start, 0, raced.end - raced.start);
    checker->doubts = (tc_doubts){0};
}

void tc_doubts_withhold(const tc_checker *checker)
{
    const tc_interval raced = checker->doubts.raced;
    for (uint32_t at = raced.start; checker->doubts.are_followed && at < raced.end; at++)
        if (checker->shadow->raced_readers[at])
            checker->shadow->writers[at] &= TC_MARK_CONTEXTS;
}

void tc_doubts_record_race(const tc_context *context, const tc_access *access, tc_interval range)
{
    tc_doubts *doubts = &context->checker->doubts;
    tc_shadow *shadow = context->shadow;
    if (doubts->are_followed || !context->follows_unwritten)
        return;
    for (uint32_t at = range.start; at < range.end; at++) {
        const uint64_t readers = access->is_store ? shadow->readers[at] & context->others
                                 : shadow->writers[at] & context->others ? context->me
                                                                         : 0;
        if (!readers)
            continue;
        shadow->raced_readers[at] |= (uint8_t)readers;
        doubts->raced.start = doubts->raced.end ? TC_MIN(doubts->raced.start, at) : at;
        doubts->raced.end = TC_MAX(doubts->raced.end, at + 1);
    }
}

uint8_t tc_doubts_raced_bytes(const tc_context *context, const tc_access *access)
{
    if (!access->advances_pointer || !context->checker->doubts.are_followed)
        return 0;
    uint8_t bytes = 0;
    for (size_t i = 0; i < access->size_bytes; i++)
        if (context->shadow->raced_readers[(size_t)access->address + i] & context->me)
            bytes |= (uint8_t)(1 << i);
    return bytes;
}
