/* The sample is small, but has a tensor of each direction, an exchange step and a compute step. */
#include "tests/unit/trace/sample.h"

#include "engine/ipu/guard.h"
#include "engine/ipu/machine.h"
#include "engine/support/file.h"
#include "engine/trace/sections.h"
#include "tests/unit/test.h"

#include <inttypes.h>

static void make_tensors(sample *s)
{
    for (uint32_t i = 0; i < 2; i++) {
        s->blocks[i] = (tc_block){.tile = 3,
                                  .address = 0x50000 + 0x100 * i,
                                  .n_elems = SAMPLE_ELEMS,
                                  .guard_before = SAMPLE_GUARD,
                                  .guard_after = SAMPLE_GUARD};
        s->tensors[i] = (tc_record_tensor){.name = i ? "y" : "x",
                                           .type = TC_FLOAT,
                                           .role = i ? TC_ROLE_OUT : TC_ROLE_IN,
                                           .n_elems = SAMPLE_ELEMS,
                                           .rank = 1,
                                           .shape = {SAMPLE_ELEMS},
                                           .is_in_order = true,
                                           .n_blocks = 1,
                                           .blocks = &s->blocks[i]};
    }
    s->tensors[0].initial.whole = (const uint8_t *)s->x;
    s->tensors[1].final.whole = (const uint8_t *)s->y;
}

static void make_steps(sample *s)
{
    s->events[0] = (tc_event){TC_EVENT_SEND, 0, -1, 0x60000, SAMPLE_ELEMS, 2, 0, false};
    s->events[1] = (tc_event){TC_EVENT_RECEIVE, 3, 0, 0x50000, SAMPLE_ELEMS, 60, 2, false};
    for (uint32_t worker = 0; worker < 2; worker++) {
        s->activities[worker] = (tc_activity){"double", 3, worker, 0, 30, 4, 4, 0, false};
        s->ranges[worker] = (tc_range){3, worker, 1, 0, true, 16 * (int64_t)worker, 16, 0, 1};
    }
    s->steps[0] = (tc_step_outcome){.kind = TC_STEP_EXCHANGE,
                                    .name = "fetch",
                                    .cycles = 70,
                                    .n_events = 2,
                                    .events = s->events};
    s->steps[1] = (tc_step_outcome){.kind = TC_STEP_COMPUTE,
                                    .name = "double",
                                    .cycles = 30,
                                    .n_activities = 2,
                                    .activities = s->activities,
                                    .n_ranges = 2,
                                    .ranges = s->ranges};
}

void sample_make(sample *s, uint64_t number)
{
    *s = (sample){.params = {
                      {.name = "device", .value = "ipu2"},
                      {.name = "source", .value = "a.c", .is_method = true},
                      {.name = "to", .value = "half", .is_indexed = true},
                  }};
    snprintf(s->id, sizeof s->id, "s/t/n=%" PRIu64, number);
    for (uint64_t i = 0; i < SAMPLE_ELEMS; i++) {
        s->x[i] = (float)(number + i);
        s->y[i] = 2 * s->x[i];
    }
    make_tensors(s);
    make_steps(s);
    s->record = (tc_record){
        .id = s->id,
        .codelet = "custom",
        .has_hashes = true,
        .wants_golden = true,
        .n_params = TC_COUNT(s->params),
        .params = s->params,
        .n_pieces = 1,
        .max_tile_bytes = sizeof s->x + sizeof s->y,
        .outcome = {.n_steps = 2, .steps = s->steps, .cycles = 100, .has_cycles = true},
        .n_tensors = 2,
        .tensors = s->tensors,
    };
    sample_rehash(s);
}

void sample_rehash(sample *s)
{
    s->record.hashes =
        (tc_case_hashes){tc_hash_bytes(s->x, sizeof s->x), tc_hash_bytes(s->y, sizeof s->y),
                         tc_hash_bytes(s->guard_bytes, sizeof s->guard_bytes)};
}

void sample_overrun(sample *s)
{
    tc_guard_fill_side(s->guard_bytes, SAMPLE_GUARD, true, TC_FLOAT, TC_ROLE_OUT, 0);
    tc_guard_fill_side(s->guard_bytes + SAMPLE_GUARD, SAMPLE_GUARD, false, TC_FLOAT, TC_ROLE_OUT,
                       0);
    memset(s->guard_bytes + SAMPLE_GUARD, 0, 2);
    memset(s->guard_authors + SAMPLE_GUARD, TC_BY_WORKER + 1, 2);
    s->guard = (tc_record_guard){0, s->guard_bytes, s->guard_authors};
    s->tensors[1].n_guards = 1;
    s->tensors[1].guards = &s->guard;
    s->ranges[1].length += 2;
    s->finding = (tc_finding){.kind = TC_GUARD_OVERWRITTEN,
                              .message = "past y",
                              .count = 2,
                              .tile = 3,
                              .worker = -1,
                              .tensor = "y",
                              .has_index = true,
                              .index = -5,
                              .actual = "0x00",
                              .source = {.file = "a.c", .line = 12}};
    s->record.status = TC_FAIL;
    s->record.n_findings = 1;
    s->record.findings = &s->finding;
    sample_rehash(s);
}

void sample_encode(tc_text *out, const tc_record *record)
{
    tc_text body = {0};
    tc_sections_write(out, &body, 0, record);
    tc_text_append(out, body.bytes, body.length);
    tc_text_free(&body);
}

const char *sample_start_run(const char *name)
{
    const char *folder = tc_test_path(name);
    tc_error err;
    tc_manifest manifest = {1, &(tc_manifest_line){TC_MANIFEST_KEY_COMMAND, "run"}};
    REQUIRE(tc_file_make_dirs(folder, &err) && tc_manifest_write(&manifest, folder, &err));
    return folder;
}

void sample_write(const char *folder, uint32_t lane, uint64_t first, uint64_t end,
                  uint64_t per_block, void (*edit)(sample *s, uint64_t number))
{
    tc_error err;
    tc_trace_writer *writer = tc_trace_writer_open(folder, lane, &err);
    REQUIRE(writer);
    for (uint64_t number = first; number < end; number++) {
        sample s;
        sample_make(&s, number);
        if (edit)
            edit(&s, number);
        REQUIRE(tc_trace_writer_add(writer, number, &s.record, &err));
        if ((number - first + 1) % per_block == 0)
            REQUIRE(tc_trace_writer_commit(writer, &err));
    }
    REQUIRE(tc_trace_writer_commit(writer, &err));
    tc_trace_writer_close(writer);
}
