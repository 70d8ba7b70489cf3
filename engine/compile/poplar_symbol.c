/* Reads a class's full name from its library's symbols, and turns it into Poplar's form. */
#include "engine/compile/poplar_symbol.h"

#include "engine/compile/cxx_tokens.h"
#include "engine/compile/poplar_glue.h"

#include <ctype.h>

#define NAMED "tilecheck::reflect::named<"

/* The types that stand in for the device's, and Poplar's names for those. */
static const struct {
    const char *ours, *poplars;
} type_names[] = {
    {"poplar::IeeeHalf", "half"},
    {"poplar::quarter", "quarter"},
    {"wchar_t", "long"},
    {"char32_t", "unsigned_long"},
};

/* As in "ns::V<unsigned int, 8u, (unsigned short)3, (ns::Op)1>". NULL on error. */
static const char *read_full_name(const tc_library *library, tc_loc at, tc_arena *arena,
                                  tc_error *err)
{
    tc_words command = {0};
    tc_words_split(&command, arena, "nm --demangle --defined-only");
    tc_words_add(&command, arena, library->path);
    tc_text listing = {0};
    int status = 0;
    const char *name = NULL;
    if (tc_words_run(command, arena, &listing, &status, err)) {
        const char *start = strstr(tc_text_string(&listing), NAMED);
        const char *end = start ? strstr(start, ">()\n") : NULL;
        if (!end)
            tc_fail(err, at, "'nm' does not show the class's name in %s", library->path);
        else if (!(name = tc_arena_printf(arena, "%.*s", (int)(end - (start + strlen(NAMED))),
                                          start + strlen(NAMED))))
            tc_fail_memory(err);
    }
    tc_text_free(&listing);
    return name;
}

/* Of the "(type)number" that starts at `cast`. */
static const char *number_of(const char *cast)
{
    for (size_t depth = 0; *cast;) {
        depth += (size_t)((*cast == '(') - (*cast == ')'));
        cast++;
        if (depth == 0)
            break;
    }
    return cast;
}

static const char *end_of_cast(const char *cast)
{
    const char *number = number_of(cast);
    return number + strspn(number, "-0123456789");
}

static bool is_enumerator(const char *cast)
{
    return !tc_token_is_among(tc_token_next(tc_token_before(cast + 1)),
                              " signed unsigned char short wchar_t char16_t char32_t ");
}

static tc_words list_enumerators(const char *name, tc_arena *arena)
{
    tc_words values = {0};
    for (const char *at = name; (at = strchr(at, '(')); at = end_of_cast(at))
        if (is_enumerator(at))
            tc_words_add(&values, arena,
                         tc_arena_string(arena, at, (size_t)(end_of_cast(at) - at)));
    return values;
}

/* Replaces each "(ns::Op)1" by "ns::Op::ADD". */
static bool name_enumerators(tc_words values, const tc_recipe *recipe, tc_arena *arena,
                             tc_error *err)
{
    if (arena->failed || !tc_poplar_glue_spellings(recipe->units, values, arena))
        return tc_fail_memory(err);
    tc_library library;
    const bool ok = tc_library_load(recipe, arena, arena, &library, err);
    for (size_t i = 0; ok && i < values.n_items; i++) {
        const char *text =
            ((const char *(*)(unsigned))tc_library_function(&library, TC_GLUE_SPELL))((unsigned)i);
        text = strstr(text, "= ") + strlen("= ");
        values.items[i] = tc_arena_string(arena, text, strlen(text) - strlen("]"));
    }
    tc_library_close(&library);
    return ok && (!arena->failed || tc_fail_memory(err));
}

/* Returns where the name goes on. */
static const char *write_word(tc_text *out, const char *at, bool is_in_enumerator)
{
    const char *end = at;
    while (isalnum((unsigned char)*end) || *end == '_' || *end == ':')
        end++;
    for (size_t i = 0; i < TC_COUNT(type_names); i++) {
        if (tc_token_is((tc_token){.text = at, .length = (size_t)(end - at)}, type_names[i].ours)) {
            tc_text_puts(out, type_names[i].poplars);
            return end;
        }
    }
    const size_t length =
        isdigit((unsigned char)*at) ? strspn(at, "0123456789") : (size_t)(end - at);
    for (size_t i = 0; i < length; i++) {
        if (at[i] == '_' && is_in_enumerator)
            tc_text_puts(out, "___");
        else
            tc_text_append(out, at[i] == ':' ? "_" : &at[i], 1);
    }
    return end;
}

/* Writes one word or sign of a name, and returns where the name goes on. */
static const char *write_part(tc_text *out, const char *at, bool is_in_enumerator)
{
    if (isalnum((unsigned char)*at) || *at == '_' || *at == ':')
        return write_word(out, at, is_in_enumerator);
    if (*at == '<')
        tc_text_puts(out, "___");
    else if (*at == ' ' && at[1] != '>' && at[1] != '\0')
        tc_text_puts(out, "_");
    else if (!strchr(" ,>", *at))
        tc_text_append(out, at, 1);
    return at + 1;
}

const char *tc_poplar_symbol_of(const char *name, tc_words enumerators, tc_arena *arena)
{
    tc_text out = {0};
    tc_text_puts(&out, TC_RUN_CODELET);
    size_t n_written = 0;
    for (const char *at = name; *at;) {
        if (*at != '(') {
            at = write_part(&out, at, false);
        } else if (n_written < enumerators.n_items && is_enumerator(at)) {
            for (const char *part = enumerators.items[n_written++]; *part;)
                part = write_part(&out, part, true);
            at = end_of_cast(at);
        } else {
            at = number_of(at);
        }
    }
    return tc_text_take(&out, arena);
}

const char *tc_poplar_symbol(const tc_library *library, const tc_recipe *recipe, tc_arena *scratch,
                             tc_error *err)
{
    const char *at = read_full_name(library, recipe->at, scratch, err);
    if (!at)
        return NULL;
    const tc_words enumerators = list_enumerators(at, scratch);
    if ((enumerators.n_items || scratch->failed) &&
        !name_enumerators(enumerators, recipe, scratch, err))
        return NULL;
    const char *symbol = tc_poplar_symbol_of(at, enumerators, scratch);
    if (!symbol)
        tc_fail_memory(err);
    return symbol;
}
