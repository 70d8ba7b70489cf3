/* Each field becomes [name, form, dtype, extents, offset], and each output becomes [names,
 * has_rows, dtype, extents]. Values start at multiples of 8 bytes. */
#include "engine/python/request.h"

#include "engine/codelet/expression.h"
#include "engine/numeric/element.h"
#include "engine/numeric/real.h"
#include "engine/support/escape.h"
#include "engine/support/json.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* numpy has no quarter, and a float holds each one exactly. */
static const char *dtype_of(tc_type type)
{
    return tc_types[type == TC_QUARTER ? TC_FLOAT : type].npy_descr;
}

static void put_values(tc_text *payload, tc_type type, uint8_t metadata, const void *values,
                       uint64_t n_elems)
{
    static const char padding[8];
    for (uint64_t i = 0; type == TC_QUARTER && i < n_elems; i++) {
        const float value =
            (float)tc_element_to_double(type, metadata, tc_element_get(type, values, i));
        tc_text_append(payload, &value, sizeof value);
    }
    if (type != TC_QUARTER && n_elems)
        tc_text_append(payload, values, n_elems * tc_type_size(type));
    tc_text_append(payload, padding, -payload->length % sizeof padding);
}

/* Returns its format for Python's struct module. */
static const char *put_number(tc_text *payload, tc_type type, uint8_t metadata, uint64_t bits)
{
    static const char *const formats[] = {
        [TC_BOOLEAN] = "?", [TC_SIGNED] = "<q", [TC_UNSIGNED] = "<Q", [TC_FLOATING] = "<d"};
    const tc_type_class type_class = tc_types[type].type_class;
    const uint64_t wide = type_class == TC_FLOATING
                              ? tc_f64_bits(tc_element_to_double(type, metadata, bits))
                              : tc_element_extend(type, bits);
    tc_text_append(payload, &wide, sizeof wide);
    return formats[type_class];
}

static void put_extents(tc_json *json, const uint64_t *extents, size_t count)
{
    tc_json_open_array(json, NULL);
    for (size_t i = 0; i < count; i++)
        tc_json_unsigned(json, NULL, extents[i]);
    tc_json_close(json);
}

static void put_tensor_extents(tc_json *json, const tc_tensor *tensor)
{
    put_extents(json, tensor->has_rows ? tensor->row_lengths : tensor->shape,
                tensor->has_rows ? tensor->n_rows : tensor->rank);
}

static void put_tensor(tc_json *json, tc_text *payload, const tc_tensor *tensor)
{
    tc_json_string(json, NULL, tensor->has_rows ? "rows" : "array");
    tc_json_string(json, NULL, dtype_of(tensor->type));
    put_tensor_extents(json, tensor);
    if (!tensor->initial || !tensor->n_elems) {
        tc_json_null(json, NULL);
        return;
    }
    tc_json_unsigned(json, NULL, payload->length);
    put_values(payload, tensor->type, tensor->metadata, tensor->initial, tensor->n_elems);
}

static void put_parts(tc_json *json, tc_text *payload, const tc_field *field)
{
    tc_json_string(json, NULL, "parts");
    tc_json_null(json, NULL);
    tc_json_open_array(json, NULL);
    for (const tc_part *it = field->parts; it && it < field->parts + field->n_parts; it++) {
        tc_json_open_array(json, NULL);
        tc_json_string(json, NULL, it->path);
        tc_json_string(json, NULL, put_number(payload, it->type, field->metadata, it->bits));
        tc_json_close(json);
    }
    tc_json_close(json);
}

static void put_state(tc_json *json, tc_text *payload, const tc_field *field)
{
    const size_t offset = payload->length;
    if (field->kind == TC_FIELD_PARTS) {
        put_parts(json, payload, field);
    } else if (field->kind == TC_FIELD_VALUE) {
        tc_json_string(json, NULL, "number");
        tc_json_string(json, NULL, put_number(payload, field->type, field->metadata, field->bits));
        tc_json_null(json, NULL);
    } else {
        tc_json_string(json, NULL, "array");
        tc_json_string(json, NULL, dtype_of(field->type));
        put_extents(json, &(uint64_t){field->n_values}, 1);
        put_values(payload, field->type, field->metadata, field->values, field->n_values);
    }
    tc_json_unsigned(json, NULL, offset);
}

static void put_fields(tc_json *json, tc_text *payload, const tc_program *program)
{
    tc_json_open_array(json, "fields");
    for (size_t i = 0; i < program->python->n_fields; i++) {
        const tc_field *field = &program->python->fields[i];
        const tc_tensor *tensor = tc_program_find_tensor(program, field->name);
        tc_json_open_array(json, NULL);
        tc_json_string(json, NULL, field->name);
        if (tensor)
            put_tensor(json, payload, tensor);
        else
            put_state(json, payload, field);
        tc_json_close(json);
    }
    tc_json_close(json);
}

/* A quarter's own dtype is uint8, so that a reference can return its bits. */
static void put_outputs(tc_json *json, const tc_program *program)
{
    tc_json_open_array(json, "outputs");
    for (size_t i = 0; i < program->n_tensors; i++) {
        const tc_tensor *tensor = program->tensors[i];
        if (!tc_role_has_result(tensor->role))
            continue;
        tc_json_open_array(json, NULL);
        tc_json_open_array(json, NULL);
        tc_json_string(json, NULL, tensor->name);
        for (size_t j = 0; j < tensor->n_other_names; j++)
            tc_json_string(json, NULL, tensor->other_names[j]);
        tc_json_close(json);
        tc_json_bool(json, NULL, tensor->has_rows);
        tc_json_string(json, NULL, tc_types[tensor->type].npy_descr);
        put_tensor_extents(json, tensor);
        tc_json_close(json);
    }
    tc_json_close(json);
}

/* A scalar is what it looks like. */
static void spell_scalar(tc_text *out, const tc_node *node)
{
    int64_t whole;
    char *end;
    const double real = strtod(node->text, &end);
    if (tc_node_is_null(node))
        tc_text_puts(out, "null");
    else if (strcasecmp(node->text, "true") == 0 || strcasecmp(node->text, "false") == 0)
        tc_text_puts(out, strcasecmp(node->text, "true") == 0 ? "true" : "false");
    else if (!tc_expression_evaluate(node->text, &whole))
        tc_text_printf(out, "%" PRId64, whole);
    else if (end != node->text && !*end && isfinite(real))
        tc_text_printf(out, "%.17e", real);
    else
        tc_escape_json(out, node->text);
}

static void spell_as_json(tc_text *out, const tc_node *node)
{
    if (node->text) {
        spell_scalar(out, node);
        return;
    }
    const bool is_map = node->kind == TC_NODE_MAP;
    tc_text_puts(out, is_map ? "{" : "[");
    for (size_t i = 0; i < node->n_items; i++) {
        tc_text_puts(out, i ? "," : "");
        if (is_map) {
            tc_escape_json(out, node->keys[i]->text);
            tc_text_puts(out, ":");
        }
        spell_as_json(out, node->items[i]);
    }
    tc_text_puts(out, is_map ? "}" : "]");
}

static void put_arguments(tc_json *json, const tc_node *arguments)
{
    tc_text text = {0};
    spell_as_json(&text, arguments);
    tc_json_string(json, "arguments", tc_text_string(&text));
    json->text->failed |= text.failed;
    tc_text_free(&text);
}

static tc_json open_header(const tc_python_function *function, tc_text *header)
{
    tc_json json = {.text = header};
    tc_json_open_object(&json, NULL);
    tc_json_string(&json, "path", function->file->path);
    tc_json_string(&json, "name", function->name);
    return json;
}

void tc_python_write_call(const tc_program *program, tc_text *header, tc_text *payload)
{
    tc_json json = open_header(program->python->function, header);
    put_fields(&json, payload, program);
    put_outputs(&json, program);
    if (program->python->arguments)
        put_arguments(&json, program->python->arguments);
    tc_json_close(&json);
}

void tc_python_write_name(const tc_python_function *function, tc_text *header)
{
    tc_json json = open_header(function, header);
    tc_json_close(&json);
}
