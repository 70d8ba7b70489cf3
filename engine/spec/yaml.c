/* Resolves anchors, aliases and merge keys while it holds a document to the limits of limits.h. */
#include "engine/spec/yaml.h"

#include "engine/spec/limits.h"
#include "engine/spec/tags.h"
#include "engine/support/text.h"

#include <search.h>
#include <stdlib.h>
#include <yaml.h>

/* A finished node, and what it costs with its aliases expanded. */
typedef struct {
    const char *name;
    const tc_node *node;
    uint64_t n_nodes, text_bytes;
    unsigned height;
} anchor;

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event;
    const char *file, *bytes;
    size_t size_bytes;
    tc_arena *arena;
    tc_reporter *reporter;
    tc_error err;
    void *anchors; /* a tsearch tree */
    tc_text stack; /* the children of the collections that are open */
    uint64_t n_nodes, text_bytes;
    unsigned deepest;
    size_t seen_line, seen_offset; /* a line and its start, so that no search begins at the top */
} reader;

static tc_loc locate(const reader *r, yaml_mark_t mark)
{
    return (tc_loc){r->file, (unsigned)mark.line + 1, (unsigned)mark.column + 1};
}

static tc_loc locate_byte(const reader *r, size_t offset)
{
    tc_loc at = {r->file, 1, 1};
    for (size_t i = 0; i < offset && i < r->size_bytes; i++) {
        at.col = r->bytes[i] == '\n' ? 1 : at.col + ((r->bytes[i] & 0xc0) != 0x80);
        at.line += r->bytes[i] == '\n';
    }
    return at;
}

/* It comes with text pasted from a web page, and cannot be seen. */
static const char no_break_space[] = "\xc2\xa0";

static bool fail_no_break_space(reader *r, tc_loc at)
{
    return tc_fail(&r->err, at, "a no-break space (U+00A0) is no space to YAML; type a plain one");
}

static const char *line_at(const reader *r, size_t line, size_t *length)
{
    const char *at = r->bytes, *end = r->bytes + r->size_bytes;
    for (const char *next; line > 0 && (next = memchr(at, '\n', (size_t)(end - at))); line--)
        at = next + 1;
    const char *line_end = memchr(at, '\n', (size_t)(end - at));
    *length = (size_t)((line_end ? line_end : end) - at);
    return at;
}

static bool fail_syntax(reader *r)
{
    const yaml_parser_t *p = &r->parser;
    if (p->error == YAML_MEMORY_ERROR || !p->problem)
        return tc_fail_memory(&r->err);
    if (p->error == YAML_READER_ERROR) /* has no mark */
        return tc_fail(&r->err, locate_byte(r, p->problem_offset),
                       "%s; save the file as UTF-8 text", p->problem);
    const tc_loc at = locate(r, p->problem_mark);
    size_t length;
    const char *line = line_at(r, p->problem_mark.line, &length);
    if (p->problem_mark.column < length && line[p->problem_mark.column] == '\t')
        return tc_fail(&r->err, at, "YAML does not allow a tab here; use spaces");
    if (length >= 3 && memcmp(line, "```", 3) == 0)
        return tc_fail(&r->err, at, "this line is a Markdown fence, not YAML; remove it");
    const char *from = line_at(r, p->problem_mark.line - (p->problem_mark.line > 0), &(size_t){0});
    const char *blank = memmem(from, (size_t)(line + length - from), no_break_space, 2);
    if (blank)
        return fail_no_break_space(r, locate_byte(r, (size_t)(blank - r->bytes)));
    if (p->context && p->context_mark.line != p->problem_mark.line)
        return tc_fail(&r->err, at,
                       "%s, %s that starts at line %zu, column %zu; check brackets, quotes and "
                       "indentation from there",
                       p->problem, p->context, p->context_mark.line + 1,
                       p->context_mark.column + 1);
    return tc_fail(&r->err, at,
                   "%s; check the indentation, put '#' before a title or remark, and quote text "
                   "that holds ':', '[' or '{'",
                   p->problem);
}

static bool advance(reader *r)
{
    yaml_event_delete(&r->event);
    return !tc_reporter_must_stop(r->reporter) &&
           (yaml_parser_parse(&r->parser, &r->event) || fail_syntax(r));
}

static bool spend(reader *r, uint64_t n_nodes, uint64_t text_bytes, unsigned depth)
{
    const tc_loc at = locate(r, r->event.start_mark);
    r->n_nodes += n_nodes;
    r->text_bytes += text_bytes;
    r->deepest = TC_MAX(r->deepest, depth);
    if (depth > TC_SPEC_DEPTH_MAX)
        return tc_fail(&r->err, at, "nesting is deeper than the limit of %d; flatten it",
                       TC_SPEC_DEPTH_MAX);
    if (r->n_nodes > TC_SPEC_NODES_MAX || r->text_bytes > TC_SPEC_TEXT_MAX)
        return tc_fail(&r->err, at,
                       "with aliases expanded, the file passes the limit of %d values or %d MiB; "
                       "use a matrix, or {file: x.npy} for data",
                       TC_SPEC_NODES_MAX, TC_SPEC_TEXT_MAX >> 20);
    return true;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const anchor *)a)->name, ((const anchor *)b)->name);
}

static bool read_alias(reader *r, unsigned depth, const tc_node **node)
{
    const anchor wanted = {.name = (const char *)r->event.data.alias.anchor};
    const anchor *const *found = tfind(&wanted, &r->anchors, by_name);
    if (!found)
        return tc_fail(&r->err, locate(r, r->event.start_mark),
                       "the alias *%.80s has no finished anchor above it; define &%.80s first, "
                       "outside what uses it",
                       wanted.name, wanted.name);
    *node = (*found)->node;
    return spend(r, (*found)->n_nodes, (*found)->text_bytes, depth + (*found)->height);
}

/* libyaml drops a block's indentation, so it is found again from the first line that has text. */
static unsigned find_block_col(reader *r, const char *text)
{
    size_t line = r->event.start_mark.line + 1;
    for (; text[strspn(text, " ")] == '\n'; line++)
        text += strspn(text, " ") + 1;
    const char *const end = r->bytes + r->size_bytes;
    const char *at = r->bytes + r->seen_offset;
    for (const char *next; r->seen_line < line && (next = memchr(at, '\n', (size_t)(end - at)));
         r->seen_line++)
        at = next + 1;
    r->seen_offset = (size_t)(at - r->bytes);
    size_t n_spaces = 0;
    while (at + n_spaces < end && at[n_spaces] == ' ')
        n_spaces++;
    return (unsigned)(n_spaces - TC_MIN(n_spaces, strspn(text, " "))) + 1;
}

static bool read_scalar(reader *r, tc_node *node)
{
    const char *text = (const char *)r->event.data.scalar.value;
    const size_t length = r->event.data.scalar.length;
    if (strlen(text) != length)
        return tc_fail(&r->err, node->at, "text cannot hold a NUL character; remove the \\0");
    node->is_quoted = r->event.data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    if (r->event.data.scalar.style == YAML_LITERAL_SCALAR_STYLE)
        node->block_col = find_block_col(r, text);
    node->text = tc_arena_string(r->arena, text, length);
    return node->text ? spend(r, 0, length, 0) : tc_fail_memory(&r->err);
}

typedef struct {
    const tc_node *key, *value;
    size_t order; /* a mapping's own keys come before merged ones */
    bool is_merged;
} entry;

static int by_key_then_order(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    const int order = strcmp(a->key->text, b->key->text);
    return order ? order : (a->order > b->order) - (a->order < b->order);
}

static int by_order(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    return (a->order > b->order) - (a->order < b->order);
}

static void add_entry(tc_text *entries, const tc_node *key, const tc_node *value, bool is_merged)
{
    const entry added = {key, value, entries->length / sizeof added, is_merged};
    tc_text_append(entries, &added, sizeof added);
}

static bool add_merged(reader *r, const tc_node *sources, tc_text *entries)
{
    const bool is_list = sources->kind == TC_NODE_LIST;
    for (size_t i = 0; i < (is_list ? sources->n_items : 1); i++) {
        const tc_node *map = is_list ? sources->items[i] : sources;
        if (map->kind != TC_NODE_MAP)
            return tc_fail(&r->err, map->at,
                           "'<<' merges a mapping or a list of them, as in '<<: *common'");
        for (size_t j = 0; j < map->n_items; j++)
            add_entry(entries, map->keys[j], map->items[j], true);
    }
    return true;
}

static bool is_merge_key(const tc_node *key)
{
    return !key->is_quoted && strcmp(key->text, "<<") == 0;
}

static bool list_entries(reader *r, const tc_node *const *children, size_t n_children,
                         tc_text *entries)
{
    for (size_t i = 0; i < n_children; i += 2) {
        if (children[i]->kind != TC_NODE_SCALAR)
            return tc_fail(&r->err, children[i]->at,
                           "a key must be a plain name, not a list or mapping");
        if (strstr(children[i]->text, no_break_space))
            return fail_no_break_space(r, children[i]->at);
        if (!is_merge_key(children[i]))
            add_entry(entries, children[i], children[i + 1], false);
    }
    for (size_t i = 0; i < n_children; i += 2)
        if (is_merge_key(children[i]) && !add_merged(r, children[i + 1], entries))
            return false;
    return !entries->failed || tc_fail_memory(&r->err);
}

/* Keeps the first entry of each key. */
static size_t drop_repeats(reader *r, entry *entries, size_t n_entries)
{
    enum { REPORTED_MAX = 100 };
    size_t n_kept = 0;
    qsort(entries, n_entries, sizeof *entries, by_key_then_order);
    for (size_t i = 0; i < n_entries; i++) {
        const tc_node *key = entries[i].key, *last = n_kept ? entries[n_kept - 1].key : NULL;
        if (!last || strcmp(last->text, key->text) != 0) {
            entries[n_kept++] = entries[i];
        } else if (!entries[i].is_merged && r->reporter->n_errors < REPORTED_MAX) {
            tc_fail(&r->err, key->at, "duplicate key '%.80s', first given on line %u; remove one",
                    key->text, last->at.line);
            tc_reporter_add(r->reporter, &r->err);
        }
    }
    qsort(entries, n_kept, sizeof *entries, by_order);
    return n_kept;
}

static bool finish_map(reader *r, const tc_node *const *children, size_t n_children, tc_node *map)
{
    tc_text buffer = {0};
    bool ok = list_entries(r, children, n_children, &buffer);
    entry *entries = (entry *)(void *)buffer.bytes;
    map->n_items = ok && entries ? drop_repeats(r, entries, buffer.length / sizeof *entries) : 0;
    const tc_node **keys = TC_NEW(r->arena, const tc_node *, map->n_items);
    const tc_node **values = TC_NEW(r->arena, const tc_node *, map->n_items);
    ok = ok && ((keys && values) || tc_fail_memory(&r->err));
    for (size_t i = 0; ok && i < map->n_items; i++) {
        keys[i] = entries[i].key;
        values[i] = entries[i].value;
    }
    map->keys = keys;
    map->items = values;
    tc_text_free(&buffer);
    return ok;
}

static bool read_node(reader *r, unsigned depth, const tc_node **out);

static bool read_children(reader *r, unsigned depth, yaml_event_type_t end, tc_node *node)
{
    const size_t start = r->stack.length;
    for (;;) {
        if (!advance(r))
            return false;
        if (r->event.type == end)
            break;
        if (r->event.type == YAML_DOCUMENT_START_EVENT || r->event.type == YAML_DOCUMENT_END_EVENT)
            continue;
        const tc_node *child;
        if (!read_node(r, depth, &child))
            return false;
        tc_text_append(&r->stack, &child, sizeof child);
    }
    if (r->stack.failed)
        return tc_fail_memory(&r->err);
    const size_t size_bytes = r->stack.length - start;
    const void *children = tc_text_string(&r->stack) + start;
    node->n_items = size_bytes / sizeof *node->items;
    const bool ok = node->kind == TC_NODE_MAP
                        ? finish_map(r, children, node->n_items, node)
                        : (node->items = tc_arena_copy(r->arena, children, size_bytes)) ||
                              tc_fail_memory(&r->err);
    tc_text_truncate(&r->stack, start);
    return ok;
}

static const char *anchor_of(const yaml_event_t *event)
{
    return (const char *)(event->type == YAML_SCALAR_EVENT ? event->data.scalar.anchor
                          : event->type == YAML_SEQUENCE_START_EVENT
                              ? event->data.sequence_start.anchor
                              : event->data.mapping_start.anchor);
}

static const char *tag_of(const yaml_event_t *event)
{
    return (const char *)(event->type == YAML_SCALAR_EVENT ? event->data.scalar.tag
                          : event->type == YAML_SEQUENCE_START_EVENT
                              ? event->data.sequence_start.tag
                              : event->data.mapping_start.tag);
}

static bool remember(reader *r, anchor finished)
{
    anchor *kept = tc_arena_copy(r->arena, &finished, sizeof finished);
    anchor **slot = kept ? tsearch(kept, &r->anchors, by_name) : NULL;
    if (!slot)
        return tc_fail_memory(&r->err);
    *slot = kept; /* a later anchor of the same name replaces the earlier */
    return true;
}

static bool read_node(reader *r, unsigned depth, const tc_node **out)
{
    const yaml_event_type_t type = r->event.type;
    if (type == YAML_ALIAS_EVENT)
        return read_alias(r, depth, out);
    const char *name = anchor_of(&r->event);
    anchor before = {name ? tc_arena_string(r->arena, name, strlen(name)) : NULL, NULL, r->n_nodes,
                     r->text_bytes, r->deepest};
    tc_node *node = TC_NEW(r->arena, tc_node, 1);
    if (r->arena->failed)
        return tc_fail_memory(&r->err);
    *out = node;
    node->at = locate(r, r->event.start_mark);
    node->kind = type == YAML_SCALAR_EVENT           ? TC_NODE_SCALAR
                 : type == YAML_SEQUENCE_START_EVENT ? TC_NODE_LIST
                                                     : TC_NODE_MAP;
    r->deepest = depth;
    const yaml_event_type_t end =
        node->kind == TC_NODE_LIST ? YAML_SEQUENCE_END_EVENT : YAML_MAPPING_END_EVENT;
    const bool is_scalar = node->kind == TC_NODE_SCALAR;
    if (!spend(r, 1, 0, depth) || (is_scalar && !read_scalar(r, node)) ||
        !tc_tag_apply(tag_of(&r->event), node, &r->err) ||
        (!is_scalar && !read_children(r, depth + 1, end, node)))
        return false;
    const anchor finished = {before.name, node, r->n_nodes - before.n_nodes,
                             r->text_bytes - before.text_bytes, r->deepest - depth};
    r->deepest = TC_MAX(r->deepest, before.height);
    return !before.name || remember(r, finished);
}

static void keep(void *owned_by_arena)
{
    (void)owned_by_arena;
}

const tc_node *tc_yaml_parse(const char *file, const char *bytes, size_t size_bytes,
                             tc_arena *arena, tc_reporter *reporter)
{
    reader r = {.file = file,
                .bytes = bytes,
                .size_bytes = size_bytes,
                .arena = arena,
                .reporter = reporter};
    tc_node *documents = TC_NEW(arena, tc_node, 1);
    bool ok = (documents && yaml_parser_initialize(&r.parser)) || tc_fail_memory(&r.err);
    if (ok) {
        *documents = (tc_node){.kind = TC_NODE_LIST, .at = {file, 1, 1}};
        yaml_parser_set_input_string(&r.parser, (const unsigned char *)bytes, size_bytes);
        ok = advance(&r) && read_children(&r, 0, YAML_STREAM_END_EVENT, documents);
        yaml_event_delete(&r.event);
        yaml_parser_delete(&r.parser);
    }
    tdestroy(r.anchors, keep);
    tc_text_free(&r.stack);
    if (!ok)
        tc_reporter_add(reporter, &r.err);
    return ok ? documents : NULL;
}
