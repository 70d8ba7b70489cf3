/* An exact id is looked up directly. Any other text is matched against every id of the run. */
#include "tools/show/pick.h"

#include <inttypes.h>

enum { MATCHES_NAMED = 5 };

typedef struct {
    tc_pattern pattern;
    uint64_t n_matches, position;
    tc_text named;
} case_search;

static bool consider(const tc_entry_summary *entry, void *context, tc_error *err)
{
    case_search *s = context;
    if (!tc_pattern_matches(s->pattern, entry->id))
        return true;
    s->position = entry->position;
    if (s->n_matches++ < MATCHES_NAMED)
        tc_text_printf(&s->named, "\n  %.160s", entry->id);
    return !s->named.failed || tc_fail_memory(err);
}

bool tc_pick_case(tc_run *run, const char *text, tc_arena *arena, tc_record *record, tc_error *err)
{
    case_search s = {.pattern = {.text = text ? text : "*"}};
    const tc_loc at = TC_IN_FILE(tc_run_folder(run));
    bool is_found;
    bool ok = tc_run_find(run, s.pattern.text, &is_found, &s.position, err) &&
              (is_found || tc_run_each(run, consider, &s, err));
    if (ok && !is_found && s.n_matches == 0)
        ok = tc_fail(err, at,
                     "no case of this %srun matches '%s'; `tilecheck show RUN -k '*'` lists them",
                     tc_run_is_finished(run) ? "" : "unfinished ", s.pattern.text);
    else if (ok && s.n_matches > 1)
        ok = tc_fail(err, at, "%" PRIu64 " cases match '%.100s'; name one, such as:%s", s.n_matches,
                     s.pattern.text, s.named.bytes);
    tc_text_free(&s.named);
    return ok && tc_run_read(run, s.position, arena, record, err);
}

bool tc_pick_patterns(const tc_args *args, tc_run *run, const tc_pattern **patterns,
                      size_t *n_patterns, tc_error *err)
{
    const char *const *texts = tc_args_values(args, "-k", n_patterns);
    tc_pattern *found = TC_NEW(args->arena, tc_pattern, *n_patterns);
    if (!texts || !found)
        return tc_fail_memory(err);
    *patterns = found;
    for (size_t i = 0; i < *n_patterns; i++) {
        uint64_t position;
        found[i].text = texts[i];
        if (!tc_run_find(run, texts[i], &found[i].is_exact, &position, err))
            return false;
    }
    return true;
}
