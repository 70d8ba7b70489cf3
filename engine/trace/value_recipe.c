/* Writes recipes, and follows them. docs/trace-format.md defines the generator. */
#include "engine/trace/value_recipe.h"

#include <math.h>

enum { FILL_HAS_RANGE = 1, FILL_IS_SORTED = 2, FILL_ALL_FLAGS = 3 };
enum { CONVERSION_GOES_VIA_HALF = 1 };

/* NULL if the conversion is not one that a recipe may name. */
static const uint8_t *convert(const tc_record_tensor *to, const tc_record_tensor *from,
                              bool quarter_via_half, tc_arena *arena)
{
    if (!from->initial.whole || from->n_elems != to->n_elems ||
        !tc_cast_is_defined(from->type, to->type))
        return NULL;
    uint8_t *values = tc_arena_bytes(arena, tc_record_tensor_bytes(to));
    uint32_t flags = 0;
    if (values)
        tc_convert_array(
            values, from->initial.whole, to->n_elems,
            (tc_conversion){(uint8_t)from->type, (uint8_t)to->type, from->metadata, to->metadata},
            (tc_fp_mode){.quarter_via_half = quarter_via_half}, &flags);
    return flags ? NULL : values;
}

const tc_value_recipe *tc_value_recipe_of_conversion(const tc_record_tensor *tensors, size_t number,
                                                     size_t source, tc_fp_mode mode,
                                                     tc_arena *arena)
{
    const tc_record_tensor *tensor = &tensors[number];
    const uint8_t *values = source < number && tensor->final.whole
                                ? convert(tensor, &tensors[source], mode.quarter_via_half, arena)
                                : NULL;
    if (!values || memcmp(values, tensor->final.whole, tc_record_tensor_bytes(tensor)) != 0)
        return NULL;
    const tc_value_recipe recipe = {
        .kind = TC_RECIPE_CONVERSION, .source = source, .quarter_via_half = mode.quarter_via_half};
    return tc_arena_copy(arena, &recipe, sizeof recipe);
}

static uint64_t hash_of(const tc_record_tensor *tensor, const uint8_t *values)
{
    return tc_hash_short(values, tc_record_tensor_bytes(tensor), 0);
}

static void put_fill(tc_text *out, const tc_fill *fill, uint64_t seed)
{
    TC_WIRE_PUT(out, fill->kind,
                (fill->has_range ? FILL_HAS_RANGE : 0U) | (fill->is_sorted ? FILL_IS_SORTED : 0U),
                fill->first, seed);
    if (fill->has_range) {
        tc_wire_put_bytes(out, &fill->low, sizeof fill->low);
        tc_wire_put_bytes(out, &fill->high, sizeof fill->high);
    }
}

void tc_value_recipe_put(tc_text *out, const tc_record_tensor *tensor,
                         const tc_record_bytes *values)
{
    const tc_value_recipe *recipe = values->recipe;
    const uint64_t hash = hash_of(tensor, values->whole);
    TC_WIRE_PUT(out, TC_GENERATOR_VERSION, recipe->kind);
    if (recipe->kind == TC_RECIPE_FILL) {
        put_fill(out, &recipe->fill, recipe->seed);
    } else {
        TC_WIRE_PUT(out, recipe->source, recipe->quarter_via_half ? CONVERSION_GOES_VIA_HALF : 0);
    }
    tc_wire_put_bytes(out, &hash, sizeof hash);
}

static const uint8_t *follow_fill(tc_wire *in, const tc_record_tensor *tensor,
                                  tc_value_recipe *recipe, tc_arena *arena)
{
    tc_fill *fill = &recipe->fill;
    fill->kind = (tc_fill_kind)tc_wire_get_enum(in, "fill", TC_FILL_EXHAUSTIVE + 1);
    const uint64_t flags = tc_wire_get(in, FILL_ALL_FLAGS);
    fill->has_range = flags & FILL_HAS_RANGE;
    fill->is_sorted = flags & FILL_IS_SORTED;
    fill->first = tc_wire_get64(in);
    recipe->seed = tc_wire_get64(in);
    if (fill->has_range) {
        tc_wire_copy(in, &fill->low, sizeof fill->low);
        tc_wire_copy(in, &fill->high, sizeof fill->high);
    }
    if (in->failed || isnan(fill->low) || isnan(fill->high))
        return NULL;
    uint8_t *values = tc_arena_bytes(arena, tc_record_tensor_bytes(tensor));
    tc_random random = tc_fill_random_of(tensor->name, recipe->seed, tensor->type, tensor->n_elems,
                                         tensor->piece_start);
    if (values)
        tc_fill_array(values, tensor->n_elems, tensor->type, tensor->metadata, fill, &random);
    return values;
}

static const uint8_t *follow_conversion(tc_wire *in, const tc_record_tensor *tensors, size_t number,
                                        tc_value_recipe *recipe, tc_arena *arena)
{
    recipe->source = tc_wire_get(in, number);
    recipe->quarter_via_half = tc_wire_get(in, CONVERSION_GOES_VIA_HALF) != 0;
    if (in->failed || recipe->source == number)
        return NULL;
    return convert(&tensors[number], &tensors[recipe->source], recipe->quarter_via_half, arena);
}

tc_record_bytes tc_value_recipe_get(tc_wire *in, const tc_record_tensor *tensors, size_t number,
                                    tc_arena *arena)
{
    const tc_record_tensor *tensor = &tensors[number];
    const uint64_t version = tc_wire_get64(in);
    if (version != TC_GENERATOR_VERSION)
        tc_wire_fail_unknown(in, "values from generator", version);
    const tc_value_recipe_kind kind =
        (tc_value_recipe_kind)tc_wire_get_enum(in, "recipe", TC_RECIPE_CONVERSION + 1);
    tc_value_recipe *recipe = TC_NEW(arena, tc_value_recipe, 1);
    const uint8_t *values = NULL;
    if (recipe && !in->failed && tc_record_tensor_bytes(tensor) <= TC_TENSOR_KEPT_BYTES) {
        recipe->kind = kind;
        values = kind == TC_RECIPE_FILL ? follow_fill(in, tensor, recipe, arena)
                                        : follow_conversion(in, tensors, number, recipe, arena);
    }
    uint64_t hash = 0;
    tc_wire_copy(in, &hash, sizeof hash);
    if (values && hash == hash_of(tensor, values))
        return (tc_record_bytes){.whole = values, .recipe = recipe};
    tc_wire_fail(in);
    return (tc_record_bytes){0};
}
