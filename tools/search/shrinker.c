/* Tries a candidate, and looks for the wanted finding among its own. */
#include "tools/search/shrinker.h"

static bool is_same_text(const char *a, const char *b)
{
    return strcmp(a ? a : "", b ? b : "") == 0;
}

/* Where a case is when its time runs out is a matter of chance. */
static bool is_wanted(const tc_finding *it, const tc_finding *wanted)
{
    return it->kind == wanted->kind &&
           (it->kind == TC_TIMEOUT || (it->source.line == wanted->source.line &&
                                       is_same_text(it->source.file, wanted->source.file) &&
                                       is_same_text(it->tensor, wanted->tensor)));
}

bool tc_shrinker_may_go_on(const tc_shrinker *s)
{
    return !s->has_failed && !tc_deadline_has_passed(s->deadline);
}

static const tc_finding *run(tc_shrinker *s, const tc_variant *candidate, bool allows_new_kinds)
{
    tc_case c;
    tc_attempt attempt;
    tc_error why = {0};
    if (s->has_failed || !tc_variant_vet(candidate, &s->scratch, &c, &why)) {
        if (why.is_system)
            *s->err = why;
        s->has_failed |= why.is_system;
        return NULL;
    }
    if ((s->has_failed = !tc_trier_try(s->trier, candidate, &s->scratch, &attempt, s->err)))
        return NULL;
    const uint32_t kinds = tc_findings_kinds(attempt.findings, attempt.n_findings);
    s->first_kinds = s->first_kinds ? s->first_kinds : kinds;
    for (size_t i = 0; i < attempt.n_findings; i++)
        if (is_wanted(&attempt.findings[i], s->wanted))
            return allows_new_kinds || !(kinds & ~s->first_kinds) ? &attempt.findings[i] : NULL;
    return NULL;
}

bool tc_shrinker_test(tc_shrinker *s, const tc_variant *candidate, bool allows_new_kinds)
{
    const bool fails = run(s, candidate, allows_new_kinds) != NULL;
    tc_arena_reset(&s->scratch);
    return fails;
}

static bool adopt(tc_shrinker *s, const tc_variant *candidate, tc_finding finding)
{
    tc_arena arena = {0};
    const tc_variant copy = tc_variant_copy(candidate, &arena);
    finding = (tc_finding){.kind = finding.kind,
                           .message = tc_arena_printf(&arena, "%s", finding.message)};
    if (arena.failed) {
        tc_arena_free(&arena);
        s->has_failed = true;
        return tc_fail_memory(s->err);
    }
    tc_arena_free(&s->arena);
    s->arena = arena;
    s->best = copy;
    s->finding = finding;
    return true;
}

bool tc_shrinker_offer(tc_shrinker *s, const tc_variant *candidate, bool allows_new_kinds)
{
    const tc_finding *found = run(s, candidate, allows_new_kinds);
    const bool is_taken = found && adopt(s, candidate, *found);
    tc_arena_reset(&s->scratch);
    return is_taken;
}
