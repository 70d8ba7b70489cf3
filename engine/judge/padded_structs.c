/* Collects the bytes in doubt, and asks the kernel's debug data about them. */
#include "engine/judge/padded_structs.h"

#include "engine/host/kernel.h"
#include "engine/host/padding.h"
#include "engine/ipu/guard.h"

static bool is_hole(const tc_match *match, size_t offset)
{
    const uint64_t index = offset / tc_type_size(match->tensor->type);
    if (tc_match_want(match, index) != TC_WANT_VALUE)
        return false;
    if (match->authors[offset] == TC_BY_NOBODY)
        return tc_match_is_partly_written(match, index) &&
               (!match->expected || match->expected[offset] == tc_poison_bits(TC_UCHAR));
    return match->expected && match->expected_authors &&
           match->expected_authors[offset] == TC_BY_NOBODY &&
           match->values[offset] != match->expected[offset];
}

/* The struct that explains the holes may have nothing to do with the tensor. */
static void admit_holes(const tc_match *match, const uint8_t *holes, size_t size_bytes,
                        tc_findings *findings)
{
    size_t n_holes = 0, first = 0;
    for (size_t i = 0; i < size_bytes; i++)
        if (holes[i] && n_holes++ == 0)
            first = i;
    const tc_tensor *tensor = match->tensor;
    tc_findings_add(findings, TC_NOTE,
                    "%zu byte%s of %s, the first in %s, %s taken for the padding of a struct and "
                    "not checked",
                    n_holes, tc_plural(n_holes), tensor->name,
                    tc_tensor_name_element(tensor, first / tc_type_size(tensor->type)).text,
                    n_holes == 1 ? "was" : "were");
}

static bool may_have_holes(const tc_match *match, size_t size_bytes)
{
    return match->authors && !match->initial && tc_type_size(match->tensor->type) > 1 &&
           (memchr(match->authors, TC_BY_NOBODY, size_bytes) ||
            (match->expected && memcmp(match->values, match->expected, size_bytes) != 0));
}

/* NULL unless the host runs a user's kernel on the user's own fields. */
static const tc_image *find_image(const tc_program *program)
{
    const tc_vertex *vertex = tc_program_find_users_vertex(program);
    if (!vertex || vertex->kernel->executor != &tc_host_executor || !vertex->has_users_fields)
        return NULL;
    const tc_host_code *code = vertex->kernel->code;
    return code->image;
}

static bool are_padding(const tc_image *image, const uint8_t *is_hole, size_t size_bytes)
{
    return is_hole && memchr(is_hole, true, size_bytes) &&
           tc_padding_explains(image, is_hole, (tc_interval){0, (uint32_t)size_bytes}, size_bytes);
}

void tc_padded_structs_excuse(tc_match *match, const tc_program *program)
{
    const size_t size_bytes = match->n_elems * tc_type_size(match->tensor->type);
    const tc_image *image = find_image(program);
    if (!image || !may_have_holes(match, size_bytes))
        return;
    uint8_t *holes = TC_NEW(program->arena, uint8_t, size_bytes);
    for (size_t i = 0; holes && i < size_bytes; i++)
        holes[i] = is_hole(match, i);
    if (!are_padding(image, holes, size_bytes))
        return;
    admit_holes(match, holes, size_bytes, program->findings);
    uint8_t *values = tc_arena_copy(program->arena, match->values, size_bytes);
    uint8_t *authors = tc_arena_copy(program->arena, match->authors, size_bytes);
    if (!values || !authors)
        return;
    for (size_t i = 0; i < size_bytes; i++) {
        values[i] = holes[i] ? (uint8_t)tc_poison_bits(TC_UCHAR) : values[i];
        authors[i] = holes[i] ? TC_BY_WORKER : authors[i];
    }
    match->values = values;
    match->authors = authors;
}

void tc_padded_structs_advise(const tc_match *match, const tc_program *program)
{
    const tc_image *image = find_image(program);
    if (!image || !match->authors)
        return;
    const uint32_t size = tc_type_size(match->tensor->type);
    const size_t size_bytes = match->n_elems * size;
    uint8_t *is_wrong = TC_NEW(program->arena, uint8_t, size_bytes);
    for (size_t i = 0; is_wrong && i < size_bytes; i++)
        is_wrong[i] = (match->authors[i] == TC_BY_NOBODY ||
                       (match->expected && match->values[i] != match->expected[i])) &&
                      tc_match_element(match, i / size) != TC_NOTE;
    if (are_padding(image, is_wrong, size_bytes))
        tc_findings_add(program->findings, TC_NOTE,
                        "%s is wrong only in bytes where a struct of the source has padding; if it "
                        "holds such structs, let the kernel and the reference both clear each one "
                        "with memset before they fill it",
                        match->tensor->name);
}
