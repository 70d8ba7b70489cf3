/* Checks that what the two fields say agrees, and joins it. */
#include "codelets/custom/same_as.h"

#include "codelets/custom/tensor_keys.h"

static bool have_same_extents(const tc_tensor *a, const tc_tensor *b)
{
    if (a->has_rows != b->has_rows || a->n_rows != b->n_rows || a->rank != b->rank)
        return false;
    for (size_t i = 0; i < a->n_rows; i++)
        if (a->row_lengths[i] != b->row_lengths[i])
            return false;
    return memcmp(a->shape, b->shape, a->rank * sizeof *a->shape) == 0;
}

static bool fail_unlike(const tc_value *keys, size_t key, const tc_tensor *tensor, tc_error *err)
{
    return tc_fail(err, keys[keys[key].is_explicit ? key : TC_KEY_SAME_AS].at,
                   "'%.80s' is the same tensor as '%.80s', but has another '%s'; make them agree",
                   keys[TC_KEY_NAME].text, tensor->name, tc_field_key_name(key));
}

static bool check_agreement(const tc_case *c, const tc_value *keys, const tc_tensor *tensor,
                            tc_arena *arena, tc_error *err)
{
    const tc_role role = (tc_role)keys[TC_KEY_ROLE].number;
    if (keys[TC_KEY_TYPE].is_set && keys[TC_KEY_TYPE].number != tensor->type)
        return fail_unlike(keys, TC_KEY_TYPE, tensor, err);
    for (size_t key = TC_KEY_FORMAT; tensor->type == TC_QUARTER && key <= TC_KEY_SCALE; key++) {
        const unsigned bits = key == TC_KEY_FORMAT ? TC_F143 : TC_METADATA(0, -1);
        if (keys[key].is_explicit && (tc_custom_metadata(keys) ^ tensor->metadata) & bits)
            return fail_unlike(keys, key, tensor, err);
    }
    if ((role == TC_ROLE_SCRATCH) != (tensor->role == TC_ROLE_SCRATCH))
        return tc_fail(err, keys[TC_KEY_SAME_AS].at,
                       "scratch is neither given nor judged, so only scratch can share its memory; "
                       "give it the role out");
    const size_t extent = keys[TC_KEY_ROWS].is_explicit ? TC_KEY_ROWS : TC_KEY_SHAPE;
    tc_tensor own = {.name = keys[TC_KEY_NAME].text};
    return !keys[extent].is_explicit ||
           (tc_tensor_keys_read_extents(c, keys, arena, &own, err) &&
            (have_same_extents(&own, tensor) || fail_unlike(keys, extent, tensor, err)));
}

tc_tensor *tc_same_as_share(const tc_case *c, const tc_value *keys, tc_program *program,
                            tc_error *err)
{
    const tc_value *other = &keys[TC_KEY_SAME_AS], *align = &keys[TC_KEY_ALIGN];
    tc_tensor *tensor = tc_program_need_tensor(program, other->text, other->at, err);
    if (!tensor || !tc_tensor_keys_check_align(align, err) ||
        !check_agreement(c, keys, tensor, program->arena, err))
        return NULL;
    const char **names =
        tc_arena_grow(program->arena, tensor->other_names, tensor->n_other_names, sizeof *names);
    if (!names) {
        tc_fail_memory(err);
        return NULL;
    }
    names[tensor->n_other_names++] = keys[TC_KEY_NAME].text;
    tensor->other_names = names;
    if (keys[TC_KEY_ROLE].number != tensor->role)
        tensor->role = TC_ROLE_INOUT;
    for (size_t i = 0; align->is_explicit && i < tensor->n_blocks; i++) {
        if (!tc_span_align(tc_span_block(tensor, i), (uint32_t)align->number)) {
            fail_unlike(keys, TC_KEY_ALIGN, tensor, err);
            return NULL;
        }
    }
    return tensor;
}
