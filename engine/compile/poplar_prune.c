/* Marks the declarations that a class needs, by their names, and writes those out. */
#include "engine/compile/poplar_prune.h"

#include "engine/compile/cxx_outline.h"

#include <search.h>

static const char resized_aliases[] =
    " size_t ssize_t ptrdiff_t intptr_t uintptr_t int64_t uint64_t ";
static const char integer_words[] = " signed unsigned long int double ";

static tc_token token_at(const char *text)
{
    return tc_token_next(tc_token_before(text));
}

static int by_word(const void *left, const void *right)
{
    const size_t left_length = token_at(left).length, right_length = token_at(right).length;
    return left_length != right_length ? (left_length > right_length) - (left_length < right_length)
                                       : memcmp(left, right, left_length);
}

static bool keeps_body(const tc_cxx_declaration *d)
{
    return d->is_constexpr || d->has_auto;
}

static const char *kept_end(const tc_cxx_declaration *d)
{
    return d->body && !keeps_body(d) ? d->body : d->end;
}

/* Adds the words up to `end` to a search tree. A declaration does not need its own names. */
static void need_words(void **needed, tc_token token, const char *end, tc_words own,
                       tc_arena *arena)
{
    for (size_t n_passed = 0; token.text < end; token = tc_token_next(token)) {
        if (n_passed < own.n_items && token.text == own.items[n_passed])
            n_passed++;
        else if (token.kind == TC_TOKEN_WORD && !tsearch(token.text, needed, by_word))
            arena->failed = true;
    }
}

static bool is_needed(const tc_cxx_declaration *d, void *const *needed)
{
    if (d->kind == TC_CXX_OTHER || (d->owner && !d->owner->is_kept))
        return false;
    if (d->kind == TC_CXX_FRAME || d->kind == TC_CXX_DATA)
        return true;
    /* A member that is defined outside its class was declared inside it. */
    if (d->kind == TC_CXX_FUNCTION && d->is_qualified && !d->is_operator && !keeps_body(d))
        return false;
    if (d->is_operator)
        return d->is_constexpr;
    for (size_t i = 0; i < d->names.n_items; i++)
        if (tfind(d->names.items[i], needed, by_word))
            return true;
    return false;
}

static void keep_word(void *word)
{
    (void)word;
}

static void mark_needed(tc_cxx_declaration *first, const char *class_name, tc_arena *arena)
{
    void *needed = NULL;
    need_words(&needed, token_at(class_name), strchr(class_name, '\0'), (tc_words){0}, arena);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (tc_cxx_declaration *d = first; d; d = d->next) {
            if (d->is_kept || !is_needed(d, &needed))
                continue;
            d->is_kept = has_grown = true;
            need_words(&needed, d->first, kept_end(d), d->names, arena);
        }
    }
    tdestroy(needed, keep_word);
}

typedef struct {
    tc_text out;
    const char *copied; /* the text up to here has been dealt with */
} writer;

static void copy_up_to(writer *w, const char *end)
{
    tc_text_append(&w->out, w->copied, (size_t)(end - w->copied));
    w->copied = end;
}

/* Leaves only line ends and line markers. */
static void drop_up_to(writer *w, const char *end)
{
    for (const char *at = w->copied; (at = memchr(at, '\n', (size_t)(end - at)));) {
        const size_t length = 1 + (strncmp(at, "\n# ", 3) == 0 ? strcspn(at + 1, "\n") : 0);
        tc_text_append(&w->out, at, length);
        at = TC_MIN(at + length, end);
    }
    w->copied = end;
}

/* Constants and parameters keep the host's types, so that they still mix with sizeof. */
static bool is_type_of_value(tc_token after, bool declares_data)
{
    return !declares_data && (after.kind == TC_TOKEN_WORD || tc_token_is_among(after, " . ( "));
}

/* From the first word of a type such as `unsigned long int`. Returns its last. */
static tc_token write_integer_type(writer *w, tc_token first, bool declares_data)
{
    tc_token last = first, after = first;
    size_t n_longs = 0;
    bool is_unsigned = false;
    for (; tc_token_is_among(after, integer_words); after = tc_token_next(after)) {
        last = after;
        n_longs += tc_token_is_among(last, " long double ");
        is_unsigned |= tc_token_is(last, "unsigned");
    }
    if (n_longs == 1 && !tc_token_is(last, "double") && !is_type_of_value(after, declares_data)) {
        copy_up_to(w, first.text);
        tc_text_puts(&w->out, is_unsigned ? "tc_unsigned_long" : "tc_long");
        drop_up_to(w, last.text + last.length);
    }
    return last;
}

static void write_resized(writer *w, tc_token token, const char *end, bool declares_data)
{
    for (; token.text < end; token = tc_token_next(token)) {
        if (tc_token_is_among(token, integer_words)) {
            token = write_integer_type(w, token, declares_data);
        } else if (tc_token_is_among(token, resized_aliases) &&
                   !is_type_of_value(tc_token_next(token), declares_data)) {
            copy_up_to(w, token.text);
            tc_text_puts(&w->out, "tc_");
        }
    }
    copy_up_to(w, end);
}

static bool has_word(const tc_cxx_declaration *d, const char *word)
{
    tc_token token = d->first;
    while (token.text < d->end && !tc_token_is(token, word))
        token = tc_token_next(token);
    return token.text < d->end;
}

static void write_pointer(writer *w, const tc_cxx_declaration *d)
{
    const tc_token name = token_at(d->names.items[0]);
    tc_token rest = tc_token_next(name);
    while (rest.text < d->end && !tc_token_is_among(rest, " = { ; "))
        rest = tc_token_next(rest);
    tc_text_puts(&w->out, "tc_pointer ");
    drop_up_to(w, name.text);
    copy_up_to(w, TC_MIN(rest.text, d->end));
    tc_text_puts(&w->out, ";");
}

static bool is_data_member(const tc_cxx_declaration *d)
{
    return d->kind == TC_CXX_DATA && !d->is_class;
}

/* A list may have 6 bytes and start with a word, which no C++ type can say of itself. */
static void align_list(writer *w, const tc_cxx_declaration *d)
{
    if (is_data_member(d) && has_word(d, "VectorList"))
        tc_text_puts(&w->out, "alignas(4) ");
}

static void write_kept(writer *w, const tc_cxx_declaration *d)
{
    const bool is_data = is_data_member(d);
    if (is_data && d->is_pointer && d->names.n_items == 1) {
        write_pointer(w, d);
        return;
    }
    align_list(w, d);
    write_resized(w, d->first, kept_end(d), is_data || has_word(d, "typedef"));
    if (kept_end(d) != d->end)
        tc_text_puts(&w->out, ";");
}

const char *tc_poplar_prune(const char *preprocessed, const char *class_name, tc_arena *arena)
{
    tc_cxx_declaration *first = tc_cxx_outline(preprocessed, arena);
    if (arena->failed)
        return NULL;
    mark_needed(first, class_name, arena);
    writer w = {.copied = preprocessed};
    for (const tc_cxx_declaration *d = first; d; d = d->next) {
        copy_up_to(&w, d->first.text);
        if (d->is_kept)
            write_kept(&w, d);
        drop_up_to(&w, d->end);
    }
    tc_text_puts(&w.out, w.copied);
    return tc_text_take(&w.out, arena);
}

const char *tc_poplar_align_lists(const char *preprocessed, tc_arena *arena)
{
    writer w = {.copied = preprocessed};
    for (const tc_cxx_declaration *d = tc_cxx_outline(preprocessed, arena); d && !arena->failed;
         d = d->next) {
        copy_up_to(&w, d->first.text);
        align_list(&w, d);
    }
    tc_text_puts(&w.out, w.copied);
    return tc_text_take(&w.out, arena);
}

const char *tc_poplar_prune_name(const char *class_name, tc_arena *arena)
{
    writer w = {.copied = class_name};
    write_resized(&w, token_at(class_name), strchr(class_name, '\0'), false);
    return tc_text_take(&w.out, arena);
}
