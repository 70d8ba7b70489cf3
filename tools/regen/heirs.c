/* Expands the suite's cases until it meets one that is neither selected nor in the golden file. */
#include "tools/regen/heirs.h"

#include "engine/batch/provenance.h"
#include "engine/golden/lookup.h"

typedef struct {
    const tc_accepted_cases *accepted;
    size_t n_patterns;
    tc_pattern *patterns; /* of the run */
    tc_golden_lookup lookup;
    tc_arena arena, scratch;
} heir_search;

static void recall_patterns(heir_search *s)
{
    const char *const *texts = tc_provenance_values(
        tc_run_manifest(s->accepted->run), TC_MANIFEST_KEY_PATTERN, &s->arena, &s->n_patterns);
    s->patterns = TC_NEW(&s->arena, tc_pattern, s->n_patterns);
    for (size_t i = 0; !s->arena.failed && i < s->n_patterns; i++)
        s->patterns[i] = (tc_pattern){
            texts[i], tc_specs_find(s->accepted->specs, texts[i], &s->arena, &(uint64_t){0})};
}

static bool is_selected(const heir_search *s, const char *id)
{
    return tc_patterns_select(s->patterns, s->n_patterns, id) &&
           tc_patterns_select(s->accepted->patterns, s->accepted->n_patterns, id);
}

static bool search(heir_search *s, const tc_suite *suite, bool *answer, tc_error *err)
{
    const tc_specs *specs = s->accepted->specs;
    uint64_t ordinal, end;
    tc_specs_suite_ordinals(specs, suite, &ordinal, &end);
    for (; ordinal < end && !*answer; ordinal++) {
        tc_case c;
        tc_arena_reset(&s->scratch);
        const tc_slot slot = tc_specs_case(specs, ordinal, &s->scratch, &c);
        if (slot == TC_SLOT_NO_MEMORY)
            return tc_fail_memory(err);
        bool has_line = true;
        if (slot == TC_SLOT_CASE && c.wants_golden && !c.skip && !is_selected(s, c.id) &&
            !tc_golden_find(&s->lookup, c.id, &(tc_case_hashes){0}, &has_line, err))
            return false;
        *answer = !has_line;
    }
    return true;
}

bool tc_heirs_are_left_out(const tc_accepted_cases *accepted, const tc_suite *suite,
                           const char *path, bool *answer, tc_error *err)
{
    heir_search s = {.accepted = accepted};
    *answer = false;
    recall_patterns(&s);
    bool ok = !s.arena.failed || tc_fail_memory(err);
    if (ok && s.n_patterns + accepted->n_patterns > 0) {
        ok = tc_golden_open(&s.lookup.reader, path, err) && search(&s, suite, answer, err);
        tc_golden_lookup_free(&s.lookup);
    }
    tc_arena_free(&s.arena);
    tc_arena_free(&s.scratch);
    return ok;
}
