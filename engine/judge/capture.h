/* Chooses what a case's trace keeps. The record points into the case, the piece and the arena. */
#ifndef TC_JUDGE_CAPTURE_H
#define TC_JUDGE_CAPTURE_H

#include "engine/judge/piece.h"

/* A tensor put together from the pieces of a long case. */
typedef struct {
    uint8_t *initial, *final, *expected;
    bool differs;
} tc_joined;

/* Starts a record with the case's id and parameters. */
void tc_capture_case(const tc_case *c, tc_arena *arena, tc_record *record);

/* Adds a piece to those of its tensors that are small enough to keep whole, as for every result of
 * a 16-bit source. *joined starts as NULL. */
void tc_capture_join(const tc_piece *piece, tc_arena *arena, tc_joined **joined);

/* Gives the record, which has its status, the piece's tensors. `joined` may be NULL. */
void tc_capture_tensors(const tc_case *c, tc_piece *piece, const tc_joined *joined,
                        bool keeps_whole, tc_record *record);
/* Adds the hash of a Python reference's file to the parameters. */
void tc_capture_reference(const tc_program *program, tc_arena *arena, tc_record *record);

#endif
