/* Applies each subscript in turn, by numpy's rules: negative numbers count from the end, a slice is
 * cut to its dimension, and an index outside it is an error. */
#include "codelets/custom/region.h"

#include "engine/codelet/expression.h"

#include <inttypes.h>

typedef struct {
    const tc_node *node;
    tc_strided view;
    uint32_t dim; /* the next to take a subscript */
    tc_error *err;
} slicer;

static char *trim(char *text)
{
    text += strspn(text, " \t\n");
    for (size_t length = strlen(text); length && strchr(" \t\n", text[length - 1]);)
        text[--length] = '\0';
    return text;
}

/* An empty text leaves the number as it is. */
static bool read_number(const slicer *s, const char *text, int64_t *number)
{
    const char *problem = text && *text ? tc_expression_evaluate(text, number) : NULL;
    return !problem || tc_fail(s->err, s->node->at,
                               "'%.40s' in %.120s has no value: %s; a subscript is an integer, or "
                               "START:STOP, or START:STOP:STEP, and a variable starts with $",
                               text, s->node->text, problem);
}

static bool take_index(slicer *s, const char *text)
{
    tc_strided *view = &s->view;
    const int64_t extent = (int64_t)view->shape[s->dim];
    int64_t index = 0;
    if (!*text)
        return tc_fail(s->err, s->node->at,
                       "%.120s has an empty subscript; write : for all of a "
                       "dimension",
                       s->node->text);
    if (!read_number(s, text, &index))
        return false;
    if (index < -extent || index >= extent)
        return tc_fail(s->err, s->node->at,
                       "the index %" PRId64 " in %.120s is outside its dimension, whose length is "
                       "%" PRId64,
                       index, s->node->text, extent);
    view->first += (uint64_t)(index < 0 ? index + extent : index) * view->strides[s->dim];
    view->rank--;
    for (uint32_t dim = s->dim; dim < view->rank; dim++) {
        view->shape[dim] = view->shape[dim + 1];
        view->strides[dim] = view->strides[dim + 1];
    }
    return true;
}

static int64_t clamp_bound(int64_t bound, int64_t extent, bool is_backwards)
{
    return bound < 0 ? TC_MAX(bound + extent, -(int64_t)is_backwards)
                     : TC_MIN(bound, extent - is_backwards);
}

/* A negative stride wraps, and so do the sums that it takes part in. */
static bool take_slice(slicer *s, char *text)
{
    const char *start_text = trim(strsep(&text, ":")), *stop_text = trim(strsep(&text, ":"));
    int64_t step = 1;
    if (!read_number(s, text ? trim(text) : NULL, &step))
        return false;
    if (step == 0)
        return tc_fail(s->err, s->node->at, "the step of a slice in %.120s is 0; give another",
                       s->node->text);
    const int64_t extent = (int64_t)s->view.shape[s->dim];
    int64_t start = step > 0 ? 0 : extent, stop = step > 0 ? extent : -extent - 1;
    if (!read_number(s, start_text, &start) || !read_number(s, stop_text, &stop))
        return false;
    start = clamp_bound(start, extent, step < 0);
    stop = clamp_bound(stop, extent, step < 0);
    const int64_t distance = step > 0 ? stop - start : start - stop;
    const uint64_t stride = step > 0 ? (uint64_t)step : -(uint64_t)step;
    s->view.first += (uint64_t)start * s->view.strides[s->dim];
    s->view.shape[s->dim] = distance > 0 ? (uint64_t)(distance - 1) / stride + 1 : 0;
    s->view.strides[s->dim++] *= (uint64_t)step;
    return true;
}

static uint32_t count_subscripts(const char *list)
{
    uint32_t count = list != NULL;
    for (; list && *list; list++)
        count += *list == ',';
    return count;
}

/* What stands between one pair of brackets. */
static bool take_subscripts(slicer *s, char *list)
{
    for (s->dim = 0; list;) {
        char *text = trim(strsep(&list, ","));
        const bool is_rest = strcmp(text, "...") == 0;
        const uint32_t n_needed = is_rest ? count_subscripts(list) : 1;
        if (s->dim + n_needed > s->view.rank)
            return tc_fail(s->err, s->node->at,
                           "%.120s has more subscripts than the tensor has dimensions; remove one",
                           s->node->text);
        if (is_rest)
            s->dim = s->view.rank - n_needed;
        else if (!(strchr(text, ':') ? take_slice(s, text) : take_index(s, text)))
            return false;
    }
    return true;
}

static bool take_brackets(slicer *s, char *rest)
{
    while (rest) {
        char *list = strsep(&rest, "]");
        if (!rest || *trim(strsep(&rest, "[")) || strchr(list, '['))
            return tc_fail(s->err, s->node->at,
                           "the brackets of %.120s do not match; write a region as x, x[2] or "
                           "x[0:4, 8:]",
                           s->node->text);
        if (!take_subscripts(s, list))
            return false;
    }
    return true;
}

bool tc_region_parse(const tc_node *node, const char *key, const tc_program *program,
                     tc_arena *scratch, tc_region *region, tc_error *err)
{
    if (!node->text)
        return tc_fail(err, node->at, "'%s' needs a tensor or a slice of one, such as \"x[0:4]\"",
                       key);
    char *rest = tc_arena_string(scratch, node->text, strlen(node->text));
    if (!rest)
        return tc_fail_memory(err);
    tc_tensor *tensor = tc_program_need_tensor(program, trim(strsep(&rest, "[")), node->at, err);
    if (!tensor)
        return false;
    slicer s = {node, tc_strided_whole(tensor->rank, tensor->shape), .err = err};
    if (!take_brackets(&s, rest))
        return false;
    *region = (tc_region){tensor, tc_strided_flatten(s.view), tc_strided_count(&s.view)};
    return true;
}

tc_span tc_region_span(const tc_region *region, uint64_t index)
{
    uint64_t run;
    const uint64_t first = tc_strided_locate(&region->view, index, &run);
    return tc_span_from(region->tensor, first, run);
}
