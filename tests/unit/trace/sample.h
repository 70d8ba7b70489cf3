/* Makes a record for tests to change and store, and runs that consist of it. */
#ifndef TC_TESTS_TRACE_SAMPLE_H
#define TC_TESTS_TRACE_SAMPLE_H

#include "engine/trace/writer.h"

enum { SAMPLE_ELEMS = 8, SAMPLE_GUARD = 4 };

/* Tile 3 receives x, and then two workers each write half of y. It points into itself. */
typedef struct {
    tc_record record;
    char id[64];
    tc_record_param params[3];
    tc_finding finding;
    float x[SAMPLE_ELEMS], y[SAMPLE_ELEMS];
    tc_block blocks[2];
    tc_record_tensor tensors[2];
    tc_record_guard guard;
    uint8_t guard_bytes[2 * SAMPLE_GUARD], guard_authors[2 * SAMPLE_GUARD];
    tc_step_outcome steps[4];
    tc_event events[2];
    tc_activity activities[2];
    tc_range ranges[2];
} sample;

/* Case "s/t/n=NUMBER", which passes. */
void sample_make(sample *s, uint64_t number);
/* Gives it the hashes of its data, after that has been changed. */
void sample_rehash(sample *s);
/* Worker 1 stores two bytes past the end of y, and the case fails. */
void sample_overrun(sample *s);

/* Appends the entry and then the body, with ordinal 0. */
void sample_encode(tc_text *out, const tc_record *record);

/* A new folder with a manifest. */
const char *sample_start_run(const char *name);
/* Commits cases first .. end - 1 to a lane, `per_block` at a time. `edit` may be NULL. */
void sample_write(const char *folder, uint32_t lane, uint64_t first, uint64_t end,
                  uint64_t per_block, void (*edit)(sample *s, uint64_t number));

#endif
