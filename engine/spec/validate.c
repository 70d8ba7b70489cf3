/* Expands each combination once, to find errors, unused values and ids that collide. */
#include "engine/spec/validate.h"

#include "engine/codelet/case.h"
#include "engine/codelet/vet.h"
#include "engine/spec/expand.h"
#include "engine/spec/id_table.h"

enum { REPORTED_MAX = 8, FAILURES_MAX = 10000 };

typedef struct {
    const tc_test *test;
    tc_reporter *reporter;
    tc_arena *specs_arena, lasting, scratch;
    bool *is_used[TC_SPEC_AXES_MAX]; /* by axis and choice; NULL for a long range */
    tc_id_table *ids;                /* only where variables on an axis could make ids collide */
    uint64_t n_cases, n_failures;
    bool lacks_kernel; /* for some case */
    bool repeats_id;
    size_t longest_id;
    tc_loc reported[REPORTED_MAX];
    size_t n_reported;
} validator;

/* One place in the spec gives one error, however many combinations it spoils. */
static void report_once(validator *v, tc_error *err, const char *id)
{
    v->n_failures += err->is_system ? FAILURES_MAX : 1;
    for (size_t i = 0; i < v->n_reported; i++)
        if (v->reported[i].line == err->line && v->reported[i].col == err->col)
            return;
    if (v->n_reported == REPORTED_MAX)
        return;
    v->reported[v->n_reported++] = (tc_loc){NULL, err->line, err->col};
    const size_t used = strlen(err->msg);
    if (id && v->test->n_keys && !err->is_system)
        snprintf(err->msg + used, sizeof err->msg - used, " (in %.200s)", id);
    tc_reporter_add(v->reporter, err);
}

static bool has_variables_on_axis(const tc_test *test)
{
    for (size_t i = 0; i < test->n_axes; i++)
        if (test->axes[i].choices && test->axes[i].n_spelt < test->axes[i].n_choices)
            return true;
    return false;
}

/* False if an earlier combination has the same id. */
static bool add_id(validator *v, const tc_combination *combination, uint64_t number)
{
    const char *id = tc_expand_id(v->test, combination, &v->scratch);
    uint64_t earlier;
    if (id && tc_id_table_find(v->ids, id, &v->scratch, &earlier))
        return false;
    if (id && !v->specs_arena->failed)
        tc_id_table_add(v->ids, id, number, v->specs_arena);
    return true;
}

static void check_combination(validator *v, uint64_t number)
{
    tc_combination combination;
    tc_case c;
    tc_error err;
    tc_expansion expansion = tc_expand_case(v->test, number, &v->scratch, &combination, &c, NULL);
    if (expansion == TC_EXPAND_ERROR) {
        c.common = NULL;
        tc_fail_memory(&err); /* the cause, if a second try succeeds */
        tc_expand_case(v->test, number, &v->scratch, &combination, &c, &err);
        report_once(v, &err, c.common ? tc_expand_id(v->test, &combination, &v->scratch) : NULL);
    }
    v->lacks_kernel |= expansion == TC_EXPAND_NO_KERNEL;
    if (expansion != TC_EXPANDED && expansion != TC_EXPAND_NO_KERNEL)
        return;
    for (size_t i = 0; i < v->test->n_axes; i++)
        if (v->is_used[i])
            v->is_used[i][combination.choices[i]] = true;
    const bool is_new = !v->ids || add_id(v, &combination, number);
    if (expansion == TC_EXPAND_NO_KERNEL)
        return;
    v->repeats_id |= !is_new;
    v->longest_id = TC_MAX(v->longest_id, tc_expand_id_length(v->test, &combination));
    v->n_cases++;
}

/* The number of the nth combination that has this choice; any will do if `axis` is n_axes. */
static uint64_t nth_with_choice(const tc_test *test, size_t axis, uint64_t choice, uint64_t n)
{
    if (axis == test->n_axes)
        return n;
    uint64_t run = 1;
    for (size_t i = axis + 1; i < test->n_axes; i++)
        run *= test->axes[i].n_choices;
    return (n / run * test->axes[axis].n_choices + choice) * run + n % run;
}

/* Why the first combination that has this choice (any, if `axis` is n_axes) is no case. The lack of
 * a kernel is the better reason, since nothing else is wrong with such a combination. */
static void report_unused(validator *v, size_t axis, uint64_t choice)
{
    const tc_test *test = v->test;
    tc_error why = {.msg = "'exclude' drops every combination of it"}, err;
    for (uint64_t n = 0; !tc_reporter_must_stop(v->reporter); n++) {
        const uint64_t number = nth_with_choice(test, axis, choice, n);
        if (number >= test->n_combinations)
            break;
        tc_combination combination;
        tc_case c;
        tc_arena_reset(&v->scratch);
        const tc_expansion expansion =
            tc_expand_case(test, number, &v->scratch, &combination, &c, NULL);
        const bool is_left_out =
            expansion == TC_EXPAND_NO_KERNEL || (expansion == TC_EXPAND_UNDEFINED && !why.file[0]);
        if (is_left_out) {
            tc_expand_case(test, number, &v->scratch, &combination, &c, &why);
            if (!v->lacks_kernel || expansion == TC_EXPAND_NO_KERNEL)
                break;
        }
    }
    if (axis == test->n_axes) {
        tc_fail(&err, why.file[0] ? (tc_loc){why.file, why.line, why.col} : test->base.at,
                "the test has no case: %s", why.msg);
    } else {
        const tc_choice *unused = &test->axes[axis].choices[choice];
        tc_fail(
            &err, unused->at,
            "'%.80s' on the axis '%s' ends up in no case: %s; remove it or change the other axes",
            unused->n_bindings == 1 ? unused->bindings->id_text : "{...}", test->axes[axis].name,
            why.msg);
    }
    report_once(v, &err, NULL);
}

static void check_use(validator *v)
{
    if (v->n_cases == 0) {
        report_unused(v, v->test->n_axes, 0);
        return;
    }
    for (size_t axis = 0; axis < v->test->n_axes; axis++)
        for (uint64_t i = 0; v->is_used[axis] && i < v->test->axes[axis].n_choices; i++)
            if (!v->is_used[axis][i] && v->test->axes[axis].choices[i].is_written &&
                v->n_reported < REPORTED_MAX)
                report_unused(v, axis, i);
}

static bool check_ids(const validator *v, tc_error *err)
{
    if (v->lasting.failed || v->specs_arena->failed)
        return tc_fail_memory(err);
    if (v->longest_id > TC_SPEC_ID_BYTES_MAX)
        return tc_fail(
            err, v->test->base.at,
            "a case's id would pass the limit of %d characters; put shorter values on the axes",
            TC_SPEC_ID_BYTES_MAX);
    return !v->repeats_id ||
           tc_fail(err, v->test->base.at,
                   "two cases have one id, as an axis's variables give it the same value twice; "
                   "remove one");
}

bool tc_validate_test(tc_test *test, bool must_use_values, tc_arena *arena, tc_reporter *reporter)
{
    validator v = {.test = test, .reporter = reporter, .specs_arena = arena};
    for (size_t i = 0; i < test->n_axes; i++)
        if (test->axes[i].choices)
            v.is_used[i] = TC_NEW(&v.lasting, bool, test->axes[i].n_choices);
    if (has_variables_on_axis(test))
        v.ids = test->ids = tc_id_table_new(test, arena);
    for (uint64_t number = 0; number < test->n_combinations && v.n_failures < FAILURES_MAX &&
                              !tc_reporter_must_stop(reporter);
         number++) {
        check_combination(&v, number);
        v.lasting.failed |= v.scratch.failed;
        tc_arena_reset(&v.scratch);
    }
    tc_error err;
    if (!check_ids(&v, &err))
        tc_reporter_add(reporter, &err);
    else if (must_use_values && !v.n_failures)
        check_use(&v);
    tc_arena_free(&v.lasting);
    tc_arena_free(&v.scratch);
    return v.n_cases > 0 || v.lacks_kernel;
}

bool tc_validate_sample(const tc_test *test, uint64_t n_samples)
{
    /* A prime above any count of combinations, so that every axis varies and none comes twice. */
    static const uint64_t stride = 2654435761;
    tc_arena arena = {0};
    bool ok = true;
    for (uint64_t i = 0; ok && i < n_samples; i++) {
        tc_combination combination;
        tc_case c;
        tc_arena_reset(&arena);
        ok = tc_expand_case(test, i * stride % test->n_combinations, &arena, &combination, &c,
                            NULL) != TC_EXPAND_ERROR;
    }
    tc_arena_free(&arena);
    return ok;
}

void tc_validate_data(const tc_test *test, tc_reporter *reporter)
{
    tc_arena arena = {0};
    tc_combination combination;
    tc_case c;
    tc_error err;
    if (tc_expand_case(test, 0, &arena, &combination, &c, NULL) == TC_EXPANDED &&
        !c.common[TC_COMMON_SOURCE].is_set && !c.codelet->names_assembly &&
        (c.id = tc_expand_id(test, &combination, &arena)) &&
        tc_case_vet(&c, &arena, &err) == TC_CASE_ERROR)
        tc_reporter_add(reporter, &err);
    tc_arena_free(&arena);
}
