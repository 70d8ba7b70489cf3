/* Reads a slicing case's parameters, takes missing sizes from its data, and refuses bad values. */
#include "codelets/slicing/job.h"

#include "engine/codelet/case.h"
#include "engine/numeric/element.h"

#include <inttypes.h>

/* A thousand devices' worth, and small enough that no index or size in bytes can overflow. */
#define ELEMS_MAX (UINT64_C(1) << 40)

enum { DRAWN_OFFSETS = 8 };

static bool read_shape(const tc_case *c, tc_slicing_job *job, tc_error *err)
{
    const tc_value *shape = &c->values[TC_SLICING_SHAPE];
    const tc_data *data = tc_case_input(c, "base");
    if (!shape->is_set && !data)
        return tc_fail(err, c->at, "%s needs 'shape', or data for 'base'", c->codelet->name);
    const size_t rank = shape->is_set ? shape->n_list : data->rank;
    const size_t most = job->does & TC_MULTI ? TC_RANK_MAX - 1 : TC_RANK_MAX;
    if (rank > most)
        return tc_fail(err, shape->at, "'shape' has %zu dimensions; %s takes at most %zu", rank,
                       c->codelet->name, most);
    job->rank = (uint32_t)rank;
    uint64_t room = ELEMS_MAX;
    for (size_t dim = 0; dim < rank; dim++) {
        job->shape[dim] = shape->is_set ? (uint64_t)shape->list[dim] : data->shape[dim];
        room /= TC_MAX(job->shape[dim], 1);
    }
    return room > 0 || tc_fail(err, shape->at,
                               "'shape' is too large for any device; the limit is 2^40 elements");
}

static bool read_dims(const tc_case *c, tc_slicing_job *job, tc_error *err)
{
    const tc_value *dims = &c->values[TC_SLICING_DIMS], *sizes = &c->values[TC_SLICING_SIZES];
    const bool is_multi = job->does & TC_MULTI;
    const size_t n_dims = is_multi        ? 1
                          : dims->is_set  ? dims->n_list
                          : sizes->is_set ? sizes->n_list
                                          : TC_MIN(job->rank, 1);
    for (size_t i = 0; i < n_dims; i++) {
        const int64_t dim = is_multi ? dims->number : dims->is_set ? dims->list[i] : (int64_t)i;
        if (dim >= job->rank)
            return tc_fail(err, dims->at,
                           "dimension %" PRId64 " is out of range: 'shape' has %" PRIu32
                           " dimension%s, counted from 0",
                           dim, job->rank, tc_plural(job->rank));
        for (size_t earlier = 0; earlier < i; earlier++)
            if (job->window.dims[earlier] == dim)
                return tc_fail(err, dims->at,
                               "dimension %" PRId64 " is repeated; 'dims' must name each once",
                               dim);
        job->window.dims[job->window.n_dims++] = (uint32_t)dim;
    }
    return true;
}

/* The data that the spec gives for a slice, going in or coming out. */
static const tc_data *slice_data(const tc_case *c, const tc_slicing_job *job)
{
    const tc_data *data = job->update_name ? tc_case_input(c, job->update_name) : NULL;
    return data || !job->slice_name ? data : tc_case_expected(c, job->slice_name);
}

/* The elements at one position of the first sliced dimension. */
static uint64_t row_elems(const tc_slicing_job *job)
{
    uint64_t n_elems = 1;
    for (uint32_t dim = 0; dim < job->rank; dim++)
        n_elems *= dim == job->window.dims[0] ? 1 : job->shape[dim];
    return n_elems;
}

static uint64_t default_size(const tc_case *c, const tc_slicing_job *job, uint32_t dim)
{
    const tc_data *data = job->does & TC_MULTI ? NULL : slice_data(c, job);
    if (data && data->rank == job->rank)
        return data->shape[dim];
    if (data && job->window.n_dims == 1 && row_elems(job) > 0)
        return data->n_elems / row_elems(job);
    return 1;
}

static bool read_sizes(const tc_case *c, tc_slicing_job *job, tc_error *err)
{
    const tc_value *sizes = &c->values[TC_SLICING_SIZES];
    const bool is_explicit = !(job->does & TC_MULTI) && sizes->is_set;
    tc_slice_window *window = &job->window;
    if (is_explicit && sizes->n_list != window->n_dims)
        return tc_fail(err, sizes->at,
                       "'sizes' has %zu item%s and 'dims' has %" PRIu32
                       "; give one size for each sliced dimension",
                       sizes->n_list, tc_plural(sizes->n_list), window->n_dims);
    for (uint32_t i = 0; i < window->n_dims; i++) {
        const uint32_t dim = window->dims[i];
        window->sizes[i] = is_explicit ? (uint64_t)sizes->list[i] : default_size(c, job, dim);
        if (window->sizes[i] > job->shape[dim])
            return tc_fail(err, is_explicit ? sizes->at : c->values[TC_SLICING_SHAPE].at,
                           "a slice of size %" PRIu64 " exceeds dimension %" PRIu32
                           "; it must be at most that extent, %" PRIu64,
                           window->sizes[i], dim, job->shape[dim]);
    }
    return true;
}

static bool count_positions(const tc_case *c, tc_slicing_job *job, tc_error *err)
{
    const tc_value *list = &c->values[TC_SLICING_OFFSETS];
    const tc_data *input = tc_case_input(c, "offsets");
    if (input && (list->is_set || job->has_constant_offsets))
        return tc_fail(err, input->at, "%s; remove 'offsets' from 'inputs'",
                       list->is_set ? "'offsets' is a parameter already"
                                    : "constant offsets are a parameter, not a tensor");
    const bool is_explicit = input || list->is_set;
    const uint64_t n_listed = input ? input->n_elems : list->n_list;
    const tc_loc at = input ? input->at : list->at;
    if (!(job->does & TC_MULTI)) {
        job->n_positions = 1;
        return !is_explicit || n_listed == job->window.n_dims ||
               tc_fail(err, at,
                       "'offsets' has %" PRIu64 " item%s and 'dims' has %" PRIu32
                       "; give one offset for each sliced dimension",
                       n_listed, tc_plural(n_listed), job->window.n_dims);
    }
    const tc_value *count = &c->values[TC_SLICING_N_OFFSETS];
    const tc_data *slices = row_elems(job) ? slice_data(c, job) : NULL;
    if (is_explicit && count->is_set && (uint64_t)count->number != n_listed)
        return tc_fail(err, count->at,
                       "'offset-count' is %s, but 'offsets' has %" PRIu64 "; drop it", count->text,
                       n_listed);
    job->n_positions = is_explicit     ? n_listed
                       : count->is_set ? (uint64_t)count->number
                       : slices        ? slices->n_elems / row_elems(job)
                                       : DRAWN_OFFSETS;
    return job->n_positions <= ELEMS_MAX / TC_MAX(row_elems(job), 1) ||
           tc_fail(err, at, "'slices' is too large for any device; the limit is 2^40 elements");
}

/* Upstream checks constant offsets as it builds the graph. */
static bool check_constant_offsets(const tc_case *c, const tc_slicing_job *job, tc_error *err)
{
    const tc_value *list = &c->values[TC_SLICING_OFFSETS];
    const uint64_t extent = job->shape[job->window.dims[0]];
    const bool drops_any = job->pads && job->does & TC_UPDATES && !job->validates;
    for (size_t k = 0; k < list->n_list && !job->remaps && !drops_any; k++)
        if ((uint64_t)list->list[k] >= extent + job->pads)
            return tc_fail(err, list->at,
                           "constant offset %" PRId64 " is out of range; it must be below the "
                           "extent, %" PRIu64 ", or equal to it with 'padding-index-used', unless "
                           "'remap-out-of-bound-indices' is set",
                           list->list[k], extent);
    return true;
}

static tc_case_state read_scale(const tc_case *c, tc_slicing_job *job, tc_error *err)
{
    const tc_value *type = &c->values[TC_SLICING_SCALE_TYPE], *scale = &c->values[TC_SLICING_SCALE];
    job->scale_type = type->is_set ? (tc_type)type->number : job->type;
    if (job->scale_type != job->type && (job->type != TC_HALF || job->scale_type != TC_FLOAT)) {
        tc_fail(err, type->at,
                "%s data takes no %s scale: the scale has the data's type, except that half data "
                "also takes a float scale",
                tc_types[job->type].name, type->text);
        return TC_CASE_UNDEFINED;
    }
    if (job->rank != 2 && !job->has_constant_offsets)
        tc_fail(err, c->values[TC_SLICING_SHAPE].at,
                "'shape' has rank %" PRIu32 "; multi-update-add needs rank 2, unless "
                "'constant-offsets' is true",
                job->rank);
    else if (!tc_element_from_double(job->scale_type, 0, scale->real, &job->scale_bits))
        tc_fail(err, scale->at, "'scale' is %s, which its type, %s, cannot hold", scale->text,
                tc_types[job->scale_type].name);
    else
        return TC_CASE_OK;
    return TC_CASE_ERROR;
}

static void name_tensors(const tc_case *c, tc_slicing_job *job)
{
    const char *slice = job->does & TC_MULTI ? "slices" : "slice";
    if (job->does & TC_SLICES)
        job->slice_name = slice;
    /* dynamic-update answers to either name, so data can move between it and its two kin. */
    const bool is_update =
        job->slice_name || (!(job->does & TC_MULTI) && tc_case_input(c, "update"));
    if (job->does & TC_UPDATES)
        job->update_name = is_update ? "update" : slice;
}

tc_case_state tc_slicing_read_job(const tc_case *c, uint32_t does, tc_slicing_job *job,
                                  tc_error *err)
{
    const tc_value *values = c->values;
    const bool remaps = values[TC_SLICING_REMAP].number;
    *job = (tc_slicing_job){
        .does = does,
        .type = (tc_type)values[TC_SLICING_TYPE].number,
        .has_constant_offsets = does & TC_MULTI && values[TC_SLICING_CONSTANT].number,
        .remaps = remaps,
        .pads = !remaps && values[TC_SLICING_PADDING].number,
        .validates = !remaps && values[TC_SLICING_VALIDATE].number,
        .is_linear = values[TC_SLICING_MAPPING].number,
        .min_grain = (uint64_t)values[TC_SLICING_GRAIN].number,
    };
    name_tensors(c, job);
    if (!read_shape(c, job, err) || !read_dims(c, job, err) || !read_sizes(c, job, err) ||
        !count_positions(c, job, err) ||
        (job->has_constant_offsets && !check_constant_offsets(c, job, err)))
        return TC_CASE_ERROR;
    if (does & TC_ADDS)
        return read_scale(c, job, err);
    if (job->type != TC_QUARTER)
        return TC_CASE_OK;
    job->metadata = TC_METADATA(values[TC_SLICING_FP8_FORMAT].number ? TC_F143 : TC_F152,
                                values[TC_SLICING_FP8_SCALE].number);
    if (tc_case_device(c)->has_quarter)
        return TC_CASE_OK;
    tc_fail(err, values[TC_SLICING_TYPE].at, "%s has no quarter type; use ipu2 or ipu21",
            tc_case_device(c)->name);
    return TC_CASE_UNDEFINED;
}

bool tc_slicing_read_offsets(const tc_case *c, tc_slicing_job *job, tc_arena *arena, tc_error *err)
{
    const tc_slice_window *window = &job->window;
    const size_t n_offsets = job->n_positions * window->n_dims;
    uint32_t *offsets = TC_NEW(arena, uint32_t, n_offsets);
    if (!offsets)
        return tc_fail_memory(err);
    job->offsets = offsets;
    const tc_data *input = tc_case_input(c, "offsets");
    if (input)
        return tc_data_encode(input, TC_UINT, 0, (uint8_t *)offsets, NULL, err);
    const tc_value *list = &c->values[TC_SLICING_OFFSETS];
    tc_random random = {(uint64_t)c->common[TC_COMMON_SEED].number};
    for (size_t i = 0; i < n_offsets; i++) {
        const uint32_t extent = (uint32_t)job->shape[window->dims[i % window->n_dims]];
        offsets[i] = list->is_set ? (uint32_t)list->list[i] : tc_random_below(&random, extent);
    }
    return true;
}
