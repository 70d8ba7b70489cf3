/* Puts the lines and instructions of a record's assembly into words. */
#ifndef TC_WORDING_ASSEMBLY_H
#define TC_WORDING_ASSEMBLY_H

#include "engine/support/phrase.h"
#include "engine/trace/source_lines.h"

/* "spec/scale.S:12" */
tc_phrase tc_phrase_source(tc_source source);
/* "setzi $m0, 1", or "setzi $m0, 1 (and 1 more)" if the line made several instructions */
tc_phrase tc_phrase_source_line(const tc_source_line *line);
/* "$m1=0x00050008 $a0=0x????3c00", where ? is a digit with a bit that nothing has written */
tc_phrase tc_phrase_writes(const tc_issued *issued);
/* "step 0 (kernel), tile 0, worker 2: scale, the last 64 of 210 instructions" */
tc_phrase tc_phrase_history(const tc_record *record, const tc_record_vertex *vertex,
                            const tc_history *history, size_t n_shown);

#endif
