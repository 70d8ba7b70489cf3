/* Finds where each declaration ends, what kind it is, and which names it declares. */
#include "engine/compile/cxx_outline.h"

#include <ctype.h>

/* Their parentheses hold no parameters. */
static const char specifiers_with_operands[] =
    " __attribute__ __attribute alignas decltype typeof __typeof__ __typeof __declspec ";

static bool is_followed_by(tc_token token, const char *words)
{
    return tc_token_is_among(tc_token_next(token), words);
}

static bool is_lone_colon(tc_token before, tc_token token)
{
    return tc_token_is(token, ":") && token.text[1] != ':' && !tc_token_is(before, ":");
}

static tc_token end_of_brackets(tc_token token)
{
    for (size_t depth = 0; token.kind != TC_TOKEN_END; token = tc_token_next(token)) {
        depth += tc_token_is_among(token, " ( [ { ");
        depth -= tc_token_is_among(token, " ) ] } ");
        if (depth == 0)
            break;
    }
    return token;
}

/* Without types, only the spacing tells `N < 4` from `Vector<4`. */
static bool may_open_arguments(tc_token before, tc_token token)
{
    if (!tc_token_is(token, "<") || before.kind != TC_TOKEN_WORD || token.text[1] == '<' ||
        token.text[1] == '=')
        return false;
    return tc_token_is(before, "template") || !isspace((unsigned char)token.text[-1]) ||
           token.text[1] != ' ';
}

static bool closes_arguments(tc_token token)
{
    return tc_token_is(token, ">") && token.text[-1] != '-' &&
           !(token.text[-1] == ' ' && token.text[1] == '=');
}

/* The last token of the brackets or template arguments that `token` opens; else `token`. */
static tc_token end_of_group(tc_token before, tc_token token)
{
    if (tc_token_is_among(token, " ( [ { "))
        return end_of_brackets(token);
    if (!may_open_arguments(before, token))
        return token;
    size_t depth = 0;
    for (tc_token at = token; at.kind != TC_TOKEN_END && !tc_token_is_among(at, " ; ) ] } ");
         at = tc_token_next(before)) {
        depth += may_open_arguments(before, at);
        if (closes_arguments(at) && --depth == 0)
            return at;
        before = end_of_brackets(at);
    }
    return token;
}

/* Reads one declaration, a token or a group at a time. */
typedef struct {
    tc_arena *arena;
    tc_cxx_declaration *last, *scope;
    tc_token before, token;
    tc_token name; /* the latest word that may be the declared one; or of kind END */
    bool is_in_initialiser, has_parameters;
} reader;

static void advance(reader *r)
{
    r->before = end_of_group(r->before, r->token);
    r->token = tc_token_next(r->before);
}

static void take_name(reader *r, tc_cxx_declaration *d)
{
    if (r->name.kind == TC_TOKEN_WORD)
        tc_words_add(&d->names, r->arena, r->name.text);
    r->name.kind = TC_TOKEN_END;
}

/* From `class`, `struct` or `union`. If a body follows, it reads through the opening brace. */
static bool read_class_head(reader *r, tc_cxx_declaration *d)
{
    reader ahead = *r;
    ahead.name.kind = TC_TOKEN_END;
    bool is_in_bases = false;
    for (advance(&ahead); !tc_token_is(ahead.token, "{"); advance(&ahead)) {
        const tc_token token = ahead.token;
        if (token.kind == TC_TOKEN_END || tc_token_is(token, ";"))
            return false;
        is_in_bases |= is_lone_colon(ahead.before, token);
        if (is_in_bases || tc_token_is_among(token, " final [ < : "))
            continue;
        if (tc_token_is_among(token, specifiers_with_operands))
            advance(&ahead);
        else if (token.kind == TC_TOKEN_WORD &&
                 (ahead.name.kind == TC_TOKEN_END || tc_token_is(ahead.before, ":")))
            ahead.name = token;
        else
            return false;
    }
    *r = ahead;
    /* An unnamed union's members take room, though nothing is declared after it. */
    if (r->name.kind == TC_TOKEN_WORD || d->kind != TC_CXX_DATA)
        d->kind = TC_CXX_TYPE;
    take_name(r, d);
    d->is_class = true;
    return true;
}

static void read_enumerators(reader *r, tc_cxx_declaration *d)
{
    reader inside = {.arena = r->arena, .before = r->token, .token = tc_token_next(r->token)};
    for (; inside.token.kind != TC_TOKEN_END && !tc_token_is(inside.token, "}"); advance(&inside))
        if (inside.token.kind == TC_TOKEN_WORD && tc_token_is_among(inside.before, " { , "))
            tc_words_add(&d->names, r->arena, inside.token.text);
}

/* From `enum` up to the end of its body, if it has one. */
static void read_enum(reader *r, tc_cxx_declaration *d)
{
    const bool is_scoped = is_followed_by(r->token, " class struct ");
    for (; r->token.kind != TC_TOKEN_END && !tc_token_is_among(r->token, " { ; ( "); advance(r)) {
        if (is_lone_colon(r->before, r->token))
            take_name(r, d);
        else if (r->token.kind == TC_TOKEN_WORD && !d->names.n_items)
            r->name = r->token;
    }
    if (!tc_token_is(r->token, "{"))
        return;
    take_name(r, d);
    if (!is_scoped)
        read_enumerators(r, d);
    if (d->kind != TC_CXX_DATA)
        d->kind = TC_CXX_TYPE;
    advance(r);
}

static void read_word(reader *r, tc_cxx_declaration *d)
{
    const tc_token word = r->token;
    if (d->kind == TC_CXX_OTHER)
        return;
    if (tc_token_is_among(word, " static_assert _Static_assert friend ") ||
        (tc_token_is(word, "template") && !is_followed_by(word, " < ") &&
         !tc_token_is(r->before, ":")))
        d->kind = TC_CXX_OTHER;
    else if (tc_token_is(word, "namespace") && tc_token_is(r->before, "using"))
        d->kind = TC_CXX_FRAME;
    else if (tc_token_is_among(word, " using typedef "))
        d->kind = TC_CXX_TYPE;
    else if (d->kind == TC_CXX_DATA &&
             (tc_token_is(word, "static") || (tc_token_is(word, "template") && !r->name.kind)))
        d->kind = TC_CXX_CONSTANT;
    else if (tc_token_is(word, "operator") && d->kind != TC_CXX_TYPE)
        d->is_operator = true;
    else if (tc_token_is_among(word, specifiers_with_operands))
        advance(r);
    else {
        r->name = word;
        d->is_qualified = tc_token_is(r->before, ":");
        d->is_constexpr |= tc_token_is(word, "constexpr");
        d->has_auto |= tc_token_is(word, "auto");
    }
}

static void read_parenthesis(reader *r, tc_cxx_declaration *d)
{
    const tc_token inside = tc_token_next(r->token);
    if (tc_token_is_among(inside, " * & ") && !d->is_operator) {
        r->name = tc_token_next(inside);
        r->is_in_initialiser = true; /* the rest is the pointee's type */
    } else if (d->kind == TC_CXX_DATA || d->kind == TC_CXX_CONSTANT) {
        d->kind = TC_CXX_FUNCTION;
        r->has_parameters = true;
    }
    take_name(r, d);
}

static void read_declarator(reader *r, tc_cxx_declaration *d)
{
    const tc_token token = r->token;
    if (r->has_parameters) {
        if (!d->body && (tc_token_is(token, "{") || is_lone_colon(r->before, token)))
            d->body = token.text;
    } else if (r->is_in_initialiser) {
        r->is_in_initialiser = !tc_token_is(token, ",");
    } else if (tc_token_is(token, "(")) {
        read_parenthesis(r, d);
    } else if (d->is_operator) {
        r->before = tc_token_before(token.text); /* so that operator< opens nothing */
    } else if (token.kind == TC_TOKEN_WORD) {
        read_word(r, d);
    } else if (tc_token_is_among(token, " = { , ") || is_lone_colon(r->before, token) ||
               (tc_token_is(token, "[") && !is_followed_by(token, " [ "))) {
        take_name(r, d);
        r->is_in_initialiser = !tc_token_is(token, ",");
    } else if (tc_token_is(token, "*")) {
        d->is_pointer = true;
    }
}

static bool has_ended_body(const reader *r, const tc_cxx_declaration *d)
{
    return (d->body || d->kind == TC_CXX_OTHER) && tc_token_is(r->before, "}") &&
           !tc_token_is_among(r->token, " , { ");
}

/* Returns whether it stopped at the brace that opens a class. */
static bool read_declaration(reader *r, tc_cxx_declaration *d)
{
    while (r->token.kind != TC_TOKEN_END && !tc_token_is_among(r->token, " ; } ")) {
        const bool may_start_type =
            !r->is_in_initialiser && !r->has_parameters && d->kind != TC_CXX_OTHER;
        if (may_start_type && tc_token_is(r->token, "enum")) {
            read_enum(r, d);
            continue;
        }
        if (may_start_type && tc_token_is_among(r->token, " class struct union ") &&
            read_class_head(r, d))
            return true;
        read_declarator(r, d);
        advance(r);
        if (has_ended_body(r, d))
            return false;
    }
    take_name(r, d);
    if (tc_token_is(r->token, ";"))
        advance(r);
    return false;
}

/* What follows a class's closing brace declares objects or aliases of it, which need the class. */
static void read_class_end(reader *r, tc_cxx_declaration *class_head)
{
    tc_cxx_declaration after = {.kind = TC_CXX_CONSTANT};
    read_declaration(r, &after);
    tc_words_add_all(&class_head->names, r->arena, after.names);
    if (after.names.n_items && class_head->owner && class_head->owner->is_class)
        class_head->kind = TC_CXX_DATA;
}

/* Moves to the brace of `namespace a::b {` or `extern "C" {`, if one of them starts here. */
static bool find_namespace_brace(reader *r)
{
    reader ahead = *r;
    if (tc_token_is(ahead.token, "inline"))
        advance(&ahead);
    if (tc_token_is(ahead.token, "namespace")) {
        while (ahead.token.kind != TC_TOKEN_END && !tc_token_is_among(ahead.token, " { = "))
            advance(&ahead);
    } else if (tc_token_is(ahead.token, "extern")) {
        advance(&ahead);
        advance(&ahead);
    }
    if (ahead.token.text == r->token.text || !tc_token_is(ahead.token, "{"))
        return false;
    *r = ahead;
    return true;
}

static void enter_scope(reader *r, tc_cxx_declaration *d)
{
    r->scope = d;
    r->before = r->token;
    r->token = tc_token_next(r->token);
}

static void read_next(reader *r, tc_cxx_declaration *d)
{
    const bool is_member = r->scope && r->scope->is_class;
    if (tc_token_is(r->token, "}")) {
        advance(r);
        if (is_member)
            read_class_end(r, r->scope);
        r->scope = r->scope ? r->scope->owner : NULL;
    } else if (tc_token_is_among(r->token, " public private protected ") &&
               is_followed_by(r->token, " : ")) {
        advance(r);
        advance(r);
    } else if (find_namespace_brace(r)) {
        enter_scope(r, d);
    } else {
        d->kind = is_member ? TC_CXX_DATA : TC_CXX_CONSTANT;
        if (read_declaration(r, d))
            enter_scope(r, d);
    }
}

tc_cxx_declaration *tc_cxx_outline(const char *preprocessed, tc_arena *arena)
{
    tc_cxx_declaration *first = NULL;
    reader r = {.arena = arena, .before = tc_token_before(preprocessed)};
    for (r.token = tc_token_next(r.before); r.token.kind != TC_TOKEN_END;) {
        if (r.token.is_system) {
            r.token = tc_token_next(r.token);
            continue;
        }
        tc_cxx_declaration *d = TC_NEW(arena, tc_cxx_declaration, 1);
        if (!d)
            return NULL;
        *d = (tc_cxx_declaration){.owner = r.scope, .first = r.token};
        *(r.last ? &r.last->next : &first) = d;
        r = (reader){.arena = arena, .last = d, .scope = r.scope, r.before, r.token};
        read_next(&r, d);
        d->end = r.before.text + r.before.length;
    }
    return first;
}
