/* Tells a reference in Python from a compiled one, and finds its file and its name. */
#include "codelets/custom/reference_keys.h"

static bool ends_in_py(const char *text, size_t length)
{
    return length >= strlen(".py") && strncasecmp(text + length - 3, ".py", 3) == 0;
}

/* The length of the path in "ref.py:total", or in "ref.py" alone; 0 if it has neither form. */
static size_t measure_path(const char *text)
{
    const char *colon = strrchr(text, ':');
    size_t length = colon ? (size_t)(colon - text) : strlen(text);
    while (length && strchr(": ", text[length - 1]))
        length--;
    return ends_in_py(text, length) ? length : 0;
}

static const char *python_source(const tc_case *c)
{
    const tc_value *source = &c->values[TC_REFERENCE_SOURCE];
    const char *path = tc_paths_count(source) == 1 ? tc_paths_node(source, 0)->text : NULL;
    return path && ends_in_py(path, strlen(path)) ? path : NULL;
}

bool tc_reference_is_python(const tc_case *c)
{
    const tc_value *reference = &c->values[TC_REFERENCE];
    return reference->is_set && (measure_path(reference->text) || python_source(c));
}

static const char *function_name(const char *text)
{
    text += measure_path(text);
    return text + strspn(text, ": ");
}

bool tc_reference_check_keys(const tc_case *c, tc_error *err)
{
    const tc_value *reference = &c->values[TC_REFERENCE], *source = &c->values[TC_REFERENCE_SOURCE];
    const tc_value *arguments = &c->values[TC_REFERENCE_ARGUMENTS];
    if (source->is_set && !reference->is_set)
        return tc_fail(err, source->at,
                       "'reference-source' needs 'reference', the function's name");
    if (!tc_reference_is_python(c))
        return !arguments->is_set ||
               tc_fail(err, arguments->at,
                       "'reference-arguments' is for a reference in Python, such as 'reference: "
                       "ref.py:total'; give one in C what it needs under 'defines'");
    if (!*function_name(reference->text))
        return tc_fail(err, reference->at, "name the file's function too, as in %.*s:total",
                       (int)measure_path(reference->text), reference->text);
    if (source->is_set && measure_path(reference->text))
        return tc_fail(err, source->at,
                       "'reference' names its own file, so remove 'reference-source'");
    return !arguments->is_set || arguments->node->kind == TC_NODE_MAP ||
           tc_fail(err, arguments->at,
                   "'reference-arguments' must be a mapping, such as {rounds: 3}");
}

tc_kernel_request tc_reference_request(const tc_case *c)
{
    tc_kernel_request request = tc_case_kernel_request(c);
    request.is_reference = true;
    if (c->values[TC_REFERENCE_SOURCE].is_set)
        request.source = &c->values[TC_REFERENCE_SOURCE];
    if (c->values[TC_REFERENCE].is_set) {
        request.name = &c->values[TC_REFERENCE];
        request.is_class = false;
    }
    return request;
}

static bool check_arguments(const tc_python_reference *python, tc_error *err)
{
    for (size_t i = 0; python->arguments && i < python->n_fields; i++) {
        const tc_node *twin = tc_node_get(python->arguments, python->fields[i].name);
        if (twin)
            return tc_fail(err, twin->at,
                           "the reference gets the field or tensor '%.80s' under this name; rename "
                           "the argument",
                           python->fields[i].name);
    }
    return true;
}

bool tc_reference_add_python(const tc_case *c, const tc_field *fields, size_t n_fields,
                             tc_program *program, tc_error *err)
{
    const tc_value *reference = &c->values[TC_REFERENCE];
    const size_t length = measure_path(reference->text);
    const char *file =
        length ? tc_arena_string(program->arena, reference->text, length) : python_source(c);
    const char *path = file ? tc_case_path(c, file, program->arena) : NULL;
    if (!path)
        return tc_fail_memory(err);
    const tc_python_reference python = {
        tc_loader_python(c->loader, path, function_name(reference->text), reference->at, err),
        n_fields, fields, c->values[TC_REFERENCE_ARGUMENTS].node};
    program->python = tc_arena_copy(program->arena, &python, sizeof python);
    return python.function && check_arguments(&python, err);
}
