/* Picks the classes that have a compute(), and their explicit instantiations, out of an outline. */
#include "engine/compile/poplar_census.h"

enum { BASES_DEEP_MAX = 4 };

static tc_token token_at(const char *text)
{
    return tc_token_next(tc_token_before(text));
}

static bool is_named(const tc_cxx_declaration *d, tc_token name)
{
    const tc_token own = token_at(d->names.n_items ? d->names.items[0] : "");
    return own.length == name.length && memcmp(own.text, name.text, name.length) == 0;
}

static bool mentions(const tc_cxx_declaration *d, tc_token name)
{
    for (tc_token t = d->first; t.text < d->names.items[0]; t = tc_token_next(t))
        if (t.length == name.length && memcmp(t.text, name.text, name.length) == 0)
            return true;
    return false;
}

static bool is_compute_of(const tc_cxx_declaration *d, tc_token name, bool needs_body)
{
    if (d->kind != TC_CXX_FUNCTION || !is_named(d, token_at("compute")) || (needs_body && !d->body))
        return false;
    return d->owner && d->owner->is_class ? is_named(d->owner, name) : mentions(d, name);
}

/* Any word behind a class's name may be that of a base. */
static bool has_compute(const tc_cxx_declaration *outline, tc_token name, bool needs_body,
                        int depth)
{
    for (const tc_cxx_declaration *d = outline; d; d = d->next)
        if (is_compute_of(d, name, needs_body))
            return true;
    for (const tc_cxx_declaration *d = outline; d && depth < BASES_DEEP_MAX; d = d->next) {
        if (!d->is_class || !is_named(d, name))
            continue;
        for (tc_token t = tc_token_next(token_at(d->names.items[0])); t.text < d->end;
             t = tc_token_next(t))
            if (t.kind == TC_TOKEN_WORD && !is_named(d, t) &&
                has_compute(outline, t, needs_body, depth + 1))
                return true;
    }
    return false;
}

bool tc_census_defines_compute(const tc_census *census, const char *bare)
{
    return has_compute(census->outline, token_at(bare), true, 0);
}

static bool ends_class_name(tc_token token)
{
    const bool is_lone_colon =
        tc_token_is(token, ":") && token.text[1] != ':' && token.text[-1] != ':';
    return token.kind == TC_TOKEN_END || is_lone_colon || tc_token_is_among(token, " ; final ") ||
           (tc_token_is(token, "{") && token.text[1] != '}');
}

/* The tokens up to `end` or the end of a class's name, without the line markers among them. */
static const char *join_name(tc_token token, const char *end, tc_arena *arena)
{
    tc_text text = {0};
    for (const char *last = token.text; token.text < end && !ends_class_name(token);
         token = tc_token_next(token)) {
        tc_text_printf(&text, "%s%.*s", token.text == last ? "" : " ", (int)token.length,
                       token.text);
        last = token.text + token.length;
    }
    return tc_text_take(&text, arena);
}

static void list_namespaces(const tc_cxx_declaration *scope, tc_words *names, tc_arena *arena)
{
    if (!scope)
        return;
    list_namespaces(scope->owner, names, arena);
    tc_token token = scope->first;
    if (tc_token_is(token, "inline"))
        token = tc_token_next(token);
    if (tc_token_is(token, "namespace") && !tc_token_is(tc_token_next(token), "{"))
        tc_words_add(names, arena, join_name(tc_token_next(token), scope->end - 1, arena));
}

/* The last word before the arguments. */
static tc_token bare_name(tc_token token)
{
    for (tc_token next; (next = tc_token_next(token)).kind && !tc_token_is(next, "<") &&
                        !ends_class_name(next) && !tc_token_is(next, "{");)
        token = next;
    return token;
}

/* Where the name of a class or an explicit instantiation starts; else a token of kind END. */
static tc_token find_name(const tc_cxx_declaration *d)
{
    const tc_token second = tc_token_next(d->first);
    if (d->owner && d->owner->is_class)
        return token_at("");
    if (d->kind == TC_CXX_OTHER && tc_token_is(d->first, "template") &&
        tc_token_is_among(second, " class struct "))
        return tc_token_next(second);
    return token_at(d->is_class && d->names.n_items ? d->names.items[0] : "");
}

static void add_mention(tc_census *census, const tc_cxx_declaration *d, tc_token name,
                        tc_arena *arena)
{
    const tc_token bare = bare_name(name);
    const tc_class_mention *last =
        census->n_mentions ? &census->mentions[census->n_mentions - 1] : NULL;
    const bool is_known = last && last->bare && tc_token_is(bare, last->bare);
    if (!is_known && !has_compute(census->outline, bare, false, 0))
        return;
    tc_class_mention mention = {.bare = tc_arena_string(arena, bare.text, bare.length),
                                .is_template =
                                    d->is_class && tc_token_is(d->first, "template") &&
                                    !tc_token_is(tc_token_next(tc_token_next(d->first)), ">")};
    mention.text = mention.is_template ? mention.bare : join_name(name, d->end - 1, arena);
    list_namespaces(d->owner, &mention.namespaces, arena);
    tc_class_mention *all = tc_arena_grow(arena, census->mentions, census->n_mentions, sizeof *all);
    if (!all)
        return;
    all[census->n_mentions++] = mention;
    census->mentions = all;
}

tc_census tc_census_take(const char *preprocessed, tc_arena *arena)
{
    tc_census census = {.outline = tc_cxx_outline(preprocessed, arena)};
    for (const tc_cxx_declaration *d = census.outline; d && !arena->failed; d = d->next) {
        const tc_token name = find_name(d);
        if (name.kind != TC_TOKEN_END)
            add_mention(&census, d, name, arena);
        const bool is_member = d->owner && d->owner->is_class && d->kind != TC_CXX_FUNCTION &&
                               d->kind != TC_CXX_CONSTANT;
        for (size_t i = 0; is_member && i < d->names.n_items; i++)
            tc_words_add(
                &census.members, arena,
                tc_arena_string(arena, d->names.items[i], token_at(d->names.items[i]).length));
    }
    return census;
}

const char *tc_census_full_name(const tc_class_mention *mention, tc_arena *arena)
{
    tc_text name = {0};
    for (size_t i = 0; i < mention->namespaces.n_items; i++)
        tc_text_printf(&name, "%s::", mention->namespaces.items[i]);
    tc_text_puts(&name, mention->text);
    return tc_text_take(&name, arena);
}
