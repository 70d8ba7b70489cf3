/* Runs one case and gives its verdict: by the model, the guards, the reference and the golden
 * line. */
#ifndef TC_JUDGE_JUDGE_H
#define TC_JUDGE_JUDGE_H

#include "engine/codelet/codelet.h"
#include "engine/ipu/machine.h"
#include "engine/judge/verdict.h"
#include "engine/trace/record.h"

typedef struct tc_judge tc_judge;

typedef struct {
    bool keeps_whole_tensors;   /* --trace-level full */
    bool omits_users_reference; /* for a caller that wants no verdict, and may run no user's code */
    /* If set, stands in for running each loaded piece: it reads the machine, or stores final
     * buffers as TC_BY_HOST. To fail the case it adds a finding and calls tc_machine_stop. False
     * ends the run with `err`. */
    bool (*execute)(const tc_case *c, uint64_t piece, tc_machine *machine, void *context,
                    tc_error *err);
    void *context;
} tc_judge_options;

tc_judge *tc_judge_new(const tc_judge_options *options); /* NULL: out of memory */
void tc_judge_free(tc_judge *judge);

/* Does what should not count against the time of the case that comes next: it starts Python, if the
 * specs need it. A caller that has no time limit may leave this out. */
bool tc_judge_prepare(tc_judge *judge, const tc_case *c, tc_error *err);

/* The record lives until the judge's next call, and as long as the case. False only if the host
 * failed, so that the case has no verdict.
 *
 * A kernel's crash is caught and gives `crash`; SIGALRM while a kernel runs gives `timeout`, and
 * is ignored at other times. After either, tc_judge_is_tainted says that the process should run no
 * further case. */
bool tc_judge_case(tc_judge *judge, const tc_case *c, tc_golden_view golden, tc_record *record,
                   tc_error *err);
bool tc_judge_is_tainted(const tc_judge *judge);

/* The record of a case whose process died or was killed: `kind` is TC_CRASH or TC_TIMEOUT. */
bool tc_judge_lost_case(tc_judge *judge, const tc_case *c, tc_kind kind, const char *message,
                        tc_record *record, tc_error *err);

#endif
