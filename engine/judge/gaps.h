/* A gap is a way in which a case can pass and yet say little about its kernel: it has no outputs,
 * nothing was computed, or a wrong result would pass too. Each becomes a note. */
#ifndef TC_JUDGE_GAPS_H
#define TC_JUDGE_GAPS_H

#include "engine/judge/piece.h"

typedef struct {
    const char *message;
    bool is_closed_by_golden_line;
} tc_gap;

/* The gaps that every piece of a case has had so far. A zeroed one has seen no piece. */
typedef struct {
    bool has_seen_piece;
    bool has_no_values; /* no output has an element, so there is none to check */
    size_t n_items;
    tc_gap items[TC_FINDINGS_PER_KIND];
} tc_gaps;

/* The piece has run to its end and been judged. Messages go into `arena`. */
void tc_gaps_add_piece(tc_gaps *gaps, const tc_case *c, const tc_piece *piece, tc_arena *arena);
void tc_gaps_note(const tc_gaps *gaps, bool has_golden_line, tc_findings *findings);

#endif
