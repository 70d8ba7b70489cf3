/* Writes a run's records, each process to a lane of its own. Records count once their block is
 * committed, so a kill loses at most the open block, and the lane's next writer cuts off what was
 * torn. */
#ifndef TC_TRACE_WRITER_H
#define TC_TRACE_WRITER_H

#include "engine/coverage/hits.h"
#include "engine/trace/run.h"

/* After an error a writer may only be closed. */
typedef struct tc_trace_writer tc_trace_writer;

/* Creates the lane, or goes on after its last committed block. NULL on error. */
tc_trace_writer *tc_trace_writer_open(const char *folder, uint32_t lane, tc_error *err);
/* Encodes the record into the open block. */
bool tc_trace_writer_add(tc_trace_writer *writer, uint64_t ordinal, const tc_record *record,
                         tc_error *err);
/* Adds the hits of the last record's case to the open block's, and clears them. */
bool tc_trace_writer_take_hits(tc_trace_writer *writer, tc_hits *hits, tc_error *err);
bool tc_trace_writer_is_full(const tc_trace_writer *writer); /* time to commit */
/* Does nothing if the open block is empty. */
bool tc_trace_writer_commit(tc_trace_writer *writer, tc_error *err);
/* The cases committed to the lane, by this writer and by earlier ones. */
uint64_t tc_trace_writer_n_cases(const tc_trace_writer *writer);
/* Commits every case of another run, ordinals included. Blocks are copied as they are, so they keep
 * their format and any sections that are unknown here. */
bool tc_trace_writer_copy_run(tc_trace_writer *writer, tc_run *run, tc_error *err);
void tc_trace_writer_close(tc_trace_writer *writer); /* drops the open block; NULL is fine */

/* With the manifest written and no writer open: checks that the lanes hold `n_cases`, syncs them
 * and writes the end record. Only then does the run read as finished. */
bool tc_trace_finish(const char *folder, uint64_t n_cases, tc_error *err);

#endif
