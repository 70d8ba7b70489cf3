/* Finds a class or function in preprocessed C++, and appends the code that exports it. */
#include "engine/compile/poplar_glue.h"

#include "engine/compile/cxx_tokens.h"
#include "engine/compile/poplar_prune.h"
#include "engine/support/suggest.h"

#include <ctype.h>
#include <stdlib.h>

#define NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_:<>,+-*/() "
#define OUR_LINES "\n# 1 \"" TC_GLUE_FOLDER "/glue\"\n"
#define CLASS_ALIAS "\n# 1 \"the spec's class\"\nusing tc_vertex_class = %s;" OUR_LINES
#define EXPORT "extern \"C\" __attribute__((visibility(\"default\"))) "
#define CLASS_ENTRY                                                                 \
    EXPORT "void " TC_GLUE_ENTRY "(tc_vertex_class *v, unsigned worker, unsigned) " \
           "{ tilecheck::reflect::run(v, worker); }\n"

static const char keywords[] =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char16_t char32_t"
    " class compl const const_cast constexpr continue decltype default delete do double"
    " dynamic_cast else enum explicit export extern false float for friend goto if inline int long"
    " mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public"
    " register reinterpret_cast return short signed sizeof static static_assert static_cast struct"
    " switch template this thread_local throw true try typedef typeid typename typeof union"
    " unsigned using virtual void volatile wchar_t while xor xor_eq ";

typedef struct {
    tc_arena *arena;
    tc_text out;
    const char *copied; /* the source up to here is in `out` */
    tc_words names, bit_fields, constraints;
    size_t n_marked; /* constraints that have their member type */
} rewriter;

static tc_token first_token(const tc_unit *unit)
{
    return tc_token_next(tc_token_before(unit->preprocessed));
}

/* The tokens from `token` on spell `words`, which NULL ends. */
static bool spells(tc_token token, const char *const *words)
{
    for (; *words; words++, token = tc_token_next(token))
        if (!tc_token_is(token, *words))
            return false;
    return true;
}
#define SPELLS(token, ...) spells((token), (const char *const[]){__VA_ARGS__, NULL})

static void copy_up_to(rewriter *r, const char *end)
{
    tc_text_append(&r->out, r->copied, (size_t)(end - r->copied));
    r->copied = end;
}

/* Leaves out tokens up to and including `last`, and keeps the line markers between them. */
static tc_token drop_through(rewriter *r, tc_token token, const char *last)
{
    for (;; token = tc_token_next(token)) {
        copy_up_to(r, token.text);
        r->copied += token.length;
        if (token.kind == TC_TOKEN_END || tc_token_is(token, last))
            return token;
    }
}

static bool starts_instantiation(tc_token token)
{
    if (tc_token_is(token, "extern"))
        token = tc_token_next(token);
    return tc_token_is(token, "template") &&
           tc_token_is_among(tc_token_next(token), " class struct ");
}

/* Whether another unit may count on the instantiation that starts here: it has the class's name. */
static bool is_named_elsewhere(const tc_recipe *recipe, const tc_unit *unit, tc_token name)
{
    for (tc_token next; (next = tc_token_next(name)).kind && !tc_token_is_among(next, " < ; ");)
        name = next;
    for (const tc_unit *other = recipe->units; other < recipe->units + recipe->n_units; other++)
        if (other != unit &&
            memmem(other->preprocessed, strlen(other->preprocessed), name.text, name.length))
            return true;
    return false;
}

static bool names_ipu_target(tc_token token)
{
    return SPELLS(token, "target", "(", "\"supervisor\"", ")") ||
           SPELLS(token, "target", "(", "\"worker\"", ")");
}

/* Commas part the attribute's arguments; strings side by side are one. */
static tc_token read_constraints(rewriter *r, tc_token token)
{
    const char *text = "";
    while (token.kind != TC_TOKEN_END && !tc_token_is(token, ")") && text) {
        token = tc_token_next(token);
        if (token.kind == TC_TOKEN_STRING) {
            text = tc_arena_printf(r->arena, "%s %.*s", text, (int)token.length, token.text);
        } else if (text[0]) {
            tc_words_add(&r->constraints, r->arena, text);
            text = "";
        }
    }
    return token;
}

/* A base class's arguments may hold braces, as in std::is_same<T, half>{}. */
static bool opens_class_body(tc_token token)
{
    return tc_token_is(token, "{") && (!SPELLS(token, "{", "}") || SPELLS(token, "{", "}", ";"));
}

static void mark_constraints(rewriter *r, tc_token brace)
{
    copy_up_to(r, brace.text + 1);
    for (; r->n_marked < r->constraints.n_items; r->n_marked++)
        tc_text_printf(&r->out, "typedef void tc_constraint_%zu;", r->n_marked);
}

static bool may_declare_member(tc_token before, tc_token token)
{
    return token.kind == TC_TOKEN_WORD && strncmp(token.text, "__", 2) != 0 &&
           !(token.text[0] == '_' && token.text[1] >= 'A' && token.text[1] <= 'Z') &&
           (before.kind == TC_TOKEN_WORD || tc_token_is_among(before, " > * , ] ) } ")) &&
           tc_token_is_among(tc_token_next(token), " ; , = [ { __attribute__ alignas ") &&
           !tc_token_is_among(token, keywords);
}

static bool may_declare_bit_field(tc_token before, tc_token token)
{
    if (token.kind != TC_TOKEN_WORD ||
        (before.kind != TC_TOKEN_WORD && !tc_token_is_among(before, " , > ")))
        return false;
    const tc_token colon = tc_token_next(token);
    return tc_token_is(colon, ":") && colon.text[1] != ':' &&
           !tc_token_is_among(before, " case enum class struct auto ") &&
           !isdigit((unsigned char)token.text[0]) && !tc_token_is_among(token, keywords);
}

/* Upstream's files instantiate hundreds of classes, which are slow to compile. The glue
 * instantiates the one in use, so the others are dropped unless another unit may need them. */
static void rewrite(rewriter *r, const tc_recipe *recipe, const tc_unit *unit)
{
    tc_token before = tc_token_before(unit->preprocessed);
    for (tc_token token; (token = tc_token_next(before)).kind != TC_TOKEN_END; before = token) {
        if (token.is_system)
            continue;
        if (starts_instantiation(token) && !is_named_elsewhere(recipe, unit, token))
            token = drop_through(r, token, ";");
        else if (tc_token_is_among(before, " ( , : ") && names_ipu_target(token))
            token = drop_through(r, token, ")");
        else if (SPELLS(token, "poplar", ":", ":", "constraint", "("))
            token = read_constraints(r, token);
        else if (r->n_marked < r->constraints.n_items && opens_class_body(token))
            mark_constraints(r, token);
        else if (tc_token_is(token, ";"))
            r->constraints.n_items = r->n_marked; /* they were on a mere declaration */
        else if (may_declare_bit_field(before, token))
            tc_words_add(&r->bit_fields, r->arena,
                         tc_arena_string(r->arena, token.text, token.length));
        else if (may_declare_member(before, token))
            tc_words_add(&r->names, r->arena, tc_arena_string(r->arena, token.text, token.length));
    }
    tc_text_puts(&r->out, r->copied);
}

static int by_text(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* Leaves tilecheck::reflect open. */
static void write_describe(rewriter *r)
{
    tc_text *out = &r->out;
    size_t n_tries = 0;
    if (r->names.n_items)
        qsort(r->names.items, r->names.n_items, sizeof *r->names.items, by_text);
    tc_text_puts(out, "namespace tilecheck::reflect {\n");
    for (size_t i = 0; i < r->names.n_items; i++) {
        const char *member = r->names.items[i];
        if (i == 0 || strcmp(member, r->names.items[i - 1]) != 0)
            tc_text_printf(out,
                           "template <class TcV> auto try_%zu(tc_class_sink *s, TcV *v) -> "
                           "decltype(reflect::add_member(s, \"\", v, &TcV::%s)) "
                           "{ reflect::add_member(s, \"%s\", v, &TcV::%s); }\n",
                           n_tries++, member, member, member);
    }
    for (size_t i = 0; i < r->bit_fields.n_items; i++)
        tc_text_printf(out,
                       "template <class TcV> auto try_%zu(tc_class_sink *s, TcV *v) -> "
                       "decltype(void(v->%s == v->%s)) { s->add_bit_field(s, \"%s\"); }\n",
                       n_tries++, r->bit_fields.items[i], r->bit_fields.items[i],
                       r->bit_fields.items[i]);
    for (size_t i = 0; i < r->n_marked; i++)
        tc_text_printf(out,
                       "template <class TcV> typename TcV::tc_constraint_%zu "
                       "try_%zu(tc_class_sink *s, TcV *) { s->add_constraint(s, %s); }\n",
                       i, n_tries++, r->constraints.items[i]);
    for (size_t i = 0; i < n_tries; i++)
        tc_text_printf(out, "inline void try_%zu(tc_class_sink *, const void *) {}\n", i);
    /* A template, so that a wrong class name does not fail once more on each line. */
    tc_text_puts(out, "template <class TcV> void describe(tc_class_sink *s) {\n"
                      "TcV *v = reflect::start<TcV>(s);\n");
    for (size_t i = 0; i < n_tries; i++)
        tc_text_printf(out, "reflect::try_%zu(s, v);\n", i);
    tc_text_puts(out, "}\n");
}

static void write_class_glue(rewriter *r, const char *name, bool has_entry)
{
    tc_text *out = &r->out;
    tc_text_printf(out, CLASS_ALIAS, name);
    write_describe(r);
    tc_text_puts(out, EXPORT "void " TC_GLUE_DESCRIBE "(tc_class_sink *s, tc_vertex_class *v) "
                             "{ reflect::describe<tc_vertex_class>(s); }\n");
    if (has_entry)
        tc_text_puts(out, CLASS_ENTRY);
    tc_text_puts(out, "}\n");
}

static void write_ipu_class_glue(rewriter *r, const char *name)
{
    tc_text_printf(&r->out,
                   CLASS_ALIAS CLASS_ENTRY EXPORT
                   "const bool " TC_GLUE_EXTERNAL
                   " = tilecheck::reflect::is_external<tc_vertex_class>;\n",
                   name);
}

static void write_function_glue(rewriter *r, const char *name)
{
    tc_text_printf(&r->out,
                   OUR_LINES "template <class R, class S, class... N> static void tc_call("
                             "R (*f)(S *, N...), void *state, unsigned worker, unsigned workers) "
                             "{ ((R (*)(void *, unsigned, unsigned))f)(state, worker, workers); }\n"
                             "template <class R, class S, class... N> static auto tc_address("
                             "R (*f)(S *, N...)) { return (void (*)())f; }\n"
                             "# 1 \"the spec's function\"\n" EXPORT "void " TC_GLUE_ENTRY
                             "(void *tc_state, unsigned tc_worker, unsigned tc_workers) "
                             "{ tc_call(%s, tc_state, tc_worker, tc_workers); }\n" EXPORT
                             "auto " TC_GLUE_ADDRESS
                             "() -> void (*)() { return tc_address(%s); }\n",
                   name, name);
}

/* "Cast1D" of "popops::Cast1D<half,float>". */
static const char *bare_name(const char *name, tc_arena *arena)
{
    size_t end = strcspn(name, "<");
    while (end > 0 && name[end - 1] == ' ')
        end--;
    size_t start = end;
    while (start > 0 && !strchr(": ", name[start - 1]))
        start--;
    return tc_arena_string(arena, name + start, end - start);
}

/* What follows the name of a class with bases, or of a function that is being defined. */
static bool is_being_defined(tc_token name)
{
    tc_token token = tc_token_next(name);
    if (!tc_token_is(token, "("))
        return tc_token_is(token, "final") || (SPELLS(token, ":") && !SPELLS(token, ":", ":"));
    while (token.kind != TC_TOKEN_END && !tc_token_is_among(token, " ) ; "))
        token = tc_token_next(token);
    return SPELLS(token, ")", "{");
}

/* The C++ unit that defines the name, or, if no unit does, one that uses it; else NULL. */
static tc_unit *find_unit(const tc_recipe *recipe, const char *bare, bool is_class)
{
    tc_unit *user = NULL;
    for (tc_unit *unit = recipe->units; unit < recipe->units + recipe->n_units; unit++) {
        for (tc_token t = first_token(unit); t.kind; t = tc_token_next(t)) {
            if (t.is_system || !tc_token_is(t, bare))
                continue;
            if (is_being_defined(t) && is_class != tc_token_is(tc_token_next(t), "("))
                return unit->is_cxx ? unit : NULL;
            if (!user && unit->is_cxx)
                user = unit;
        }
    }
    return user;
}

static bool fail_unknown_class(const tc_recipe *recipe, const tc_value *name, const char *bare,
                               tc_arena *arena, tc_error *err)
{
    tc_suggest suggest;
    tc_suggest_start(&suggest, bare);
    bool has_classes = false;
    for (const tc_unit *unit = recipe->units; unit < recipe->units + recipe->n_units; unit++) {
        tc_token before = tc_token_before(unit->preprocessed);
        for (tc_token t; unit->is_cxx && (t = tc_token_next(before)).kind; before = t) {
            if (t.is_system || t.kind != TC_TOKEN_WORD || !is_being_defined(t) ||
                !tc_token_is_among(before, " class struct ] "))
                continue;
            const char *found = tc_arena_string(arena, t.text, t.length);
            tc_suggest_offer(&suggest, found ? found : "");
            has_classes = true;
        }
    }
    return tc_fail(err, name->at, "'source' defines no class '%.80s'; %s", bare,
                   has_classes
                       ? tc_suggest_hint(&suggest)
                       : "a vertex derives from poplar::Vertex, in a file that ends in .cpp");
}

static bool glue_unit(const tc_recipe *recipe, tc_unit *unit, const char *name, tc_glue_kind kind,
                      tc_arena *arena)
{
    if (kind == TC_GLUE_LAYOUT) {
        unit->preprocessed = tc_poplar_prune(unit->preprocessed, name, arena);
        name = tc_poplar_prune_name(name, arena);
        if (!unit->preprocessed || !name)
            return false;
    }
    rewriter r = {.arena = arena, .copied = unit->preprocessed};
    rewrite(&r, recipe, unit);
    if (!arena->failed && kind == TC_GLUE_FUNCTION)
        write_function_glue(&r, name);
    else if (!arena->failed && kind == TC_GLUE_IPU_CLASS)
        write_ipu_class_glue(&r, name);
    else if (!arena->failed && kind != TC_GLUE_NONE)
        write_class_glue(&r, name, kind == TC_GLUE_CLASS);
    unit->glued = tc_text_take(&r.out, arena);
    return unit->glued != NULL;
}

bool tc_poplar_check_name(const char *name, tc_loc at, tc_error *err)
{
    const char *end = name + strcspn(name, "<");
    while (end > name && end[-1] == ' ')
        end--;
    return (end > name && end[-1] != ':' && !name[strspn(name, NAME_CHARACTERS)]) ||
           tc_fail(err, at, "'%.80s' is not a C++ name, such as popops::Cast1D<half,float>", name);
}

bool tc_poplar_glue(tc_recipe *recipe, const tc_value *name, tc_glue_kind kind, tc_arena *arena,
                    tc_error *err)
{
    const bool is_class = kind != TC_GLUE_FUNCTION;
    const char *bare = bare_name(name->text, arena);
    if (!bare)
        return tc_fail_memory(err);
    if (!tc_poplar_check_name(name->text, name->at, err))
        return false;
    tc_unit *unit = find_unit(recipe, bare, is_class);
    if (!unit)
        return !is_class || fail_unknown_class(recipe, name, bare, arena, err);
    if (is_class && !strstr(unit->preprocessed, "tilecheck::reflect"))
        return tc_fail(err, name->at,
                       "%s does not include tilecheck's <poplar/Vertex.hpp>; include it, and keep "
                       "the vendor's headers out of 'include'",
                       unit->path);

    return glue_unit(recipe, unit, name->text, kind, arena) || tc_fail_memory(err);
}

/* Of a name such as "Cast<float, Pair<int, int>>". */
static void write_argument_names(tc_text *out, const char *name)
{
    const char *start = strchr(name, '<');
    size_t depth = 0, count = 0;
    for (const char *at = start; at && *at; at++) {
        const bool is_shift = at[0] == '<' && (at[1] == '<' || at[-1] == '<');
        depth += (size_t)((strchr("<({", *at) && !is_shift) - (strchr(">)}", *at) != NULL));
        if ((*at != ',' || depth != 1) && depth != 0)
            continue;
        if (start + 1 + strspn(start + 1, " ") < at)
            tc_text_printf(out,
                           "tc_index == %zu ? ::tilecheck::reflect::spelling<%.*s>() : ", ++count,
                           (int)(at - start - 1), start + 1);
        start = at;
    }
}

/* In the class's own namespaces, where its arguments have their meaning. clang spells a full
 * specialisation as it was written there, so it is asked for each argument too. */
static void write_mention_glue(tc_text *out, const tc_class_mention *mention, const char *name,
                               size_t index, bool is_clang)
{
    for (size_t i = 0; i < mention->namespaces.n_items; i++)
        tc_text_printf(out, "namespace %s {", mention->namespaces.items[i]);
    tc_text_printf(out, "\n# 1 \"the class\"\nusing tc_class_%zu = %s;" OUR_LINES, index, name);
    tc_text_printf(out,
                   EXPORT "void " TC_GLUE_DESCRIBE "_%zu(tc_class_sink *s, tc_class_%zu *v) "
                          "{ ::tilecheck::reflect::survey(s, v); }\n",
                   index, index);
    tc_text_printf(out,
                   EXPORT "const char *" TC_GLUE_SPELL "_%zu(unsigned tc_index) { return "
                          "tc_index == 0 ? ::tilecheck::reflect::spelling<tc_class_%zu>() : ",
                   index, index);
    if (is_clang)
        write_argument_names(out, name);
    tc_text_puts(out, "nullptr; }\n");
    for (size_t i = 0; i < mention->namespaces.n_items; i++)
        tc_text_puts(out, "}");
}

static const char *prune_for_census(const char *text, const tc_census *census, tc_arena *arena)
{
    tc_text names = {0};
    for (size_t i = 0; i < census->n_mentions; i++)
        tc_text_printf(&names, "%s ", census->mentions[i].text);
    const char *all = tc_text_take(&names, arena);
    return all ? tc_poplar_prune(text, all, arena) : NULL;
}

bool tc_poplar_glue_census(tc_recipe *recipe, const tc_census *census, bool is_for_device,
                           tc_arena *arena)
{
    tc_unit *unit = recipe->units;
    if (is_for_device &&
        !(unit->preprocessed = prune_for_census(unit->preprocessed, census, arena)))
        return false;
    rewriter r = {.arena = arena, .copied = unit->preprocessed};
    rewrite(&r, recipe, unit);
    /* Each class tries each name, so the fewer the better. */
    r.names = census->members;
    r.n_marked = 0;
    tc_text_puts(&r.out, OUR_LINES);
    if (!arena->failed)
        write_describe(&r);
    tc_text_puts(&r.out, "template <class TcV> void survey(tc_class_sink *s, TcV *) "
                         "{ if constexpr (is_vertex<TcV>) reflect::describe<TcV>(s); }\n}\n");
    for (size_t i = 0; i < census->n_mentions; i++) {
        const char *name = census->mentions[i].text;
        if (!is_for_device || (name = tc_poplar_prune_name(name, arena)))
            write_mention_glue(&r.out, &census->mentions[i], name, i, unit->toolchain->is_clang);
    }
    unit->glued = tc_text_take(&r.out, arena);
    return !arena->failed;
}

bool tc_poplar_glue_spellings(tc_unit *unit, tc_words values, tc_arena *arena)
{
    tc_text out = {0};
    tc_text_puts(&out, unit->glued);
    tc_text_puts(&out, EXPORT "const char *" TC_GLUE_SPELL "(unsigned tc_index) { return ");
    for (size_t i = 0; i < values.n_items; i++)
        tc_text_printf(&out, "tc_index == %zu ? tilecheck::reflect::spelling<%s>() : ", i,
                       values.items[i]);
    tc_text_puts(&out, "nullptr; }\n");
    unit->glued = tc_text_take(&out, arena);
    return unit->glued != NULL;
}
