/* Slices the host's row-major arrays an element at a time, and knows nothing of mappings. */
#include "codelets/slicing/reference.h"

#include "codelets/slicing/job.h"
#include "engine/numeric/element.h"
#include "engine/numeric/plain_rounding.h"

/* One slice: a box of the base, which wraps round at the edges. */
typedef struct {
    bool is_in_range;
    uint64_t corner[TC_RANK_MAX], extents[TC_RANK_MAX];
    uint64_t n_elems;
} box;

static box box_at(const tc_slicing_job *job, uint64_t position)
{
    box b = {.is_in_range = true, .n_elems = 1};
    memcpy(b.extents, job->shape, sizeof b.extents);
    for (uint32_t i = 0; i < job->window.n_dims; i++) {
        const uint32_t dim = job->window.dims[i];
        const uint32_t offset = job->offsets[position * job->window.n_dims + i];
        b.extents[dim] = job->window.sizes[i];
        if (offset < job->shape[dim])
            b.corner[dim] = offset;
        else if (!job->remaps)
            b.is_in_range = false;
    }
    for (uint32_t dim = 0; dim < job->rank; dim++)
        b.n_elems *= b.extents[dim];
    return b;
}

static uint64_t base_index(const tc_slicing_job *job, const box *b, uint64_t index_in_box)
{
    uint64_t index = 0, stride = 1;
    for (uint32_t dim = job->rank; dim-- > 0;) {
        index += (b->corner[dim] + index_in_box % b->extents[dim]) % job->shape[dim] * stride;
        index_in_box /= b->extents[dim];
        stride *= job->shape[dim];
    }
    return index;
}

static void expect_slices(tc_program *program, const tc_slicing_job *job, const tc_tensor *base)
{
    tc_tensor *slices = tc_program_find_tensor(program, job->slice_name);
    void *expected = tc_tensor_expect(slices, program->arena);
    for (uint64_t k = 0; expected && k < job->n_positions; k++) {
        const box b = box_at(job, k);
        for (uint64_t i = 0; b.is_in_range && i < b.n_elems; i++)
            tc_element_set(job->type, expected, k * b.n_elems + i,
                           tc_element_get(job->type, base->initial, base_index(job, &b, i)));
        if (!b.is_in_range && !job->pads)
            tc_tensor_want(slices, program->arena, k * b.n_elems, b.n_elems, TC_WANT_UNWRITTEN);
    }
    tc_tensor *metadata = tc_program_find_tensor(program, "slice-metadata");
    if (metadata && tc_tensor_expect(metadata, program->arena))
        metadata->expected[0] = tc_program_find_tensor(program, "base-metadata")->initial[0];
}

static void expect_updates(const tc_slicing_job *job, const tc_tensor *update, void *expected)
{
    for (uint64_t k = 0; k < job->n_positions; k++) {
        const box b = box_at(job, k);
        for (uint64_t i = 0; b.is_in_range && i < b.n_elems; i++)
            tc_element_set(job->type, expected, base_index(job, &b, i),
                           tc_element_get(job->type, update->initial, k * b.n_elems + i));
    }
}

/* Slices that are summed before they are scaled form a list: `next` is 0 at its end. */
typedef struct {
    uint32_t next;
    bool has_previous;
} slice_link;

typedef struct {
    const tc_tensor *slices, *scale;
    const slice_link *links;
    uint64_t slice_elems;
    bool nanoo, keeps_subnormals;
} addends;

static const slice_link *link_repeats(tc_program *program, const tc_slicing_job *job)
{
    const uint32_t dim = job->window.dims[0];
    slice_link *links = TC_NEW(program->arena, slice_link, job->n_positions);
    uint32_t *following = TC_NEW(program->arena, uint32_t, job->shape[dim]);
    if (program->arena->failed)
        return NULL;
    for (uint32_t k = (uint32_t)job->n_positions; job->has_constant_offsets && k-- > 0;) {
        const box b = box_at(job, k);
        if (!b.is_in_range)
            continue;
        links[k].next = following[b.corner[dim]];
        following[b.corner[dim]] = k;
        if (links[k].next)
            links[links[k].next].has_previous = true;
    }
    return links;
}

static uint64_t input_bits(const tc_tensor *tensor, uint64_t index)
{
    return tc_element_get(tensor->type, tensor->initial, index);
}

static double as_float(const addends *a, double value)
{
    return tc_plain_float_round(value, a->keeps_subnormals);
}

static double operand(const addends *a, const tc_tensor *tensor, uint64_t index)
{
    return as_float(a, tc_element_to_double(tensor->type, 0, input_bits(tensor, index)));
}

/* Element i of the base's row, after the list of slices from k on is added to it. Modulo 2^32,
 * the order of scaling and summing makes no difference. */
static uint64_t add_integers(const addends *a, uint64_t old_bits, uint32_t k, uint64_t i)
{
    do {
        old_bits += input_bits(a->scale, 0) * input_bits(a->slices, k * a->slice_elems + i);
        k = a->links[k].next;
    } while (k);
    return old_bits & UINT32_MAX;
}

/* Double is wide enough that rounding its result gives the float or half operation's. */
static uint64_t add_reals(const addends *a, uint64_t old_bits, uint32_t k, uint64_t i)
{
    const tc_type type = a->slices->type;
    double sum = operand(a, a->slices, k * a->slice_elems + i);
    for (k = a->links[k].next; k; k = a->links[k].next)
        sum = as_float(a, sum + operand(a, a->slices, k * a->slice_elems + i));
    const double product = as_float(a, operand(a, a->scale, 0) * sum);
    const double old = as_float(a, tc_element_to_double(type, 0, old_bits));
    const double result =
        type == TC_HALF
            ? tc_plain_half_round(old + tc_plain_half_round(product, a->nanoo), a->nanoo)
            : as_float(a, old + product);
    uint64_t bits = 0;
    tc_element_from_double(type, 0, result, &bits);
    return bits;
}

static void expect_sums(tc_program *program, const tc_slicing_job *job, const tc_tensor *slices,
                        void *expected)
{
    if (slices->n_elems == 0)
        return;
    const addends a = {slices,
                       tc_program_find_tensor(program, "scale"),
                       link_repeats(program, job),
                       slices->n_elems / job->n_positions,
                       program->fp_mode.nanoo,
                       program->device->keeps_subnormals};
    const bool is_real = tc_types[job->type].type_class == TC_FLOATING;
    for (uint32_t k = 0; a.links && k < job->n_positions; k++) {
        const box b = box_at(job, k);
        if (!b.is_in_range || a.links[k].has_previous)
            continue;
        for (uint64_t i = 0; i < b.n_elems; i++) {
            const uint64_t index = base_index(job, &b, i);
            const uint64_t old = tc_element_get(job->type, expected, index);
            tc_element_set(job->type, expected, index,
                           is_real ? add_reals(&a, old, k, i) : add_integers(&a, old, k, i));
        }
        if (is_real && a.links[k].next)
            tc_findings_add(program->findings, TC_NOTE,
                            "the slices of a repeated constant offset are summed in float, in "
                            "order; upstream's order depends on the mapping");
    }
    if (job->type == TC_HALF)
        tc_findings_add(program->findings, TC_NOTE,
                        "the product is rounded to half before it is added, as in the portable "
                        "codelet; the assembly rounds once, and can differ in the last bit");
}

/* The effect of an offset out of range, unless an option asked for it and upstream defines it. */
static const char *choice_for_bad_offset(const tc_slicing_job *job, uint32_t offset,
                                         uint64_t extent)
{
    const bool is_multi = job->does & TC_MULTI, slices = job->does & TC_SLICES;
    if (is_multi && !job->has_constant_offsets && (job->remaps || (job->pads && slices)))
        return "the option is applied to it, though upstream's MultiSlice and MultiUpdate "
               "vertices neither remap nor zero";
    if (is_multi && !job->has_constant_offsets && offset > INT32_MAX)
        return "it is skipped, though upstream's portable vertices assert that it is below 2^31";
    if (job->pads && slices && offset > extent)
        return "it slices as zeros, which upstream documents only for the offset equal to the "
               "extent";
    if (slices && !job->remaps && !job->pads && (is_multi || job->window.n_dims > 1))
        return "its slice, which upstream leaves undefined, stays unwritten";
    return job->remaps || job->pads ? NULL : "nothing is moved for it";
}

static void note_bad_offsets(tc_program *program, const tc_slicing_job *job)
{
    for (uint64_t i = 0; i < job->n_positions * job->window.n_dims; i++) {
        const uint64_t extent = job->shape[job->window.dims[i % job->window.n_dims]];
        const char *choice =
            job->offsets[i] >= extent ? choice_for_bad_offset(job, job->offsets[i], extent) : NULL;
        if (choice)
            tc_findings_add(program->findings, TC_NOTE, "an offset is out of range; %s", choice);
    }
}

bool tc_slicing_reference(const tc_case *c, tc_program *program, tc_error *why)
{
    (void)c;
    const tc_slicing_job *job = program->context;
    tc_tensor *base = tc_program_find_tensor(program, "base");
    note_bad_offsets(program, job);
    if (job->slice_name)
        expect_slices(program, job, base);
    void *expected = job->update_name ? tc_tensor_expect(base, program->arena) : NULL;
    const tc_tensor *update = expected ? tc_program_find_tensor(program, job->update_name) : NULL;
    if (update && job->does & TC_ADDS)
        expect_sums(program, job, update, expected);
    else if (update)
        expect_updates(job, update, expected);
    return !program->arena->failed || tc_fail_memory(why);
}
