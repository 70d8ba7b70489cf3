/* Gets a lookup's rows: from a plan file, from the spec, or from the assembler. */
#include "codelets/exchange/lookup.h"
#include "engine/compile/loader.h"
#include "engine/exchange/assembler.h"
#include "engine/exchange/plan_file.h"
#include "engine/spec/row_words.h"

#include <inttypes.h>

const tc_param tc_plan_keys[TC_PLAN_KEY_COUNT] = {
    [TC_SENDER] = {.name = "sender",
                   .kind = TC_PARAM_NODE,
                   .flags = TC_PARAM_REQUIRED,
                   .help =
                       "the sender's instructions or nine words, or a list of rows, one for each"},
    [TC_RECEIVER] =
        {.name = "receiver",
         .kind = TC_PARAM_NODE,
         .flags = TC_PARAM_REQUIRED,
         .help = "the receiver's instructions or nine words, or a list of rows, one for each"},
};

static void assemble(tc_lookup *lookup)
{
    const uint32_t *receivers = lookup->tiles + lookup->n_senders;
    tc_plan_row *receiver_rows = lookup->rows + lookup->n_senders;
    if (lookup->is_multicast) {
        lookup->rows[0] = tc_assemble_multicast(lookup->tiles[0], receivers, lookup->n_receivers,
                                                lookup->count, receiver_rows);
        return;
    }
    for (size_t i = 0; i < lookup->n_senders; i++)
        lookup->rows[i] = tc_assemble_sender(lookup->tiles[i], receivers[0], lookup->count);
    receiver_rows[0] = tc_assemble_receiver(receivers[0], lookup->count);
}

static bool read_inline_row(tc_party party, const tc_node *node, tc_arena *arena, tc_plan_row *row,
                            tc_error *err)
{
    const char *name = tc_party_names[party];
    tc_row_reader reader;
    return tc_row_words_read(name, node, arena, &reader, err) &&
           (tc_row_to_plan(&reader, row) ||
            tc_fail(err, node->at, "the %s's row has %" PRIu32 " word%s; %s", name, reader.n_words,
                    tc_plural(reader.n_words),
                    reader.has_text ? TC_ROW_TOO_LONG : "a row has exactly 9, padded with zeros"));
}

static bool is_whole_row(const tc_node *item)
{
    return item->kind == TC_NODE_LIST || item->block_col;
}

static bool read_inline_rows(tc_party party, const tc_node *node, tc_arena *arena,
                             tc_plan_row *rows, size_t n_rows, tc_error *err)
{
    const bool is_nested =
        node->kind == TC_NODE_LIST && node->n_items && is_whole_row(node->items[0]);
    if (is_nested && node->n_items != n_rows)
        return tc_fail(err, node->at, "the plan has %zu row%s for %zu %s%s; give one for each",
                       node->n_items, tc_plural(node->n_items), n_rows, tc_party_names[party],
                       tc_plural(n_rows));
    for (size_t i = 0; i < n_rows; i++)
        if (!read_inline_row(party, is_nested ? node->items[i] : node, arena, &rows[i], err))
            return false;
    return true;
}

static bool read_inline(const tc_node *plan, tc_lookup *lookup, tc_arena *arena, tc_error *err)
{
    tc_value values[TC_PLAN_KEY_COUNT];
    return tc_params_parse_map(tc_plan_keys, TC_PLAN_KEY_COUNT, plan,
                               "a plan that is not a file's path", arena, values, err) &&
           read_inline_rows(TC_SENDER, values[TC_SENDER].node, arena, lookup->rows,
                            lookup->n_senders, err) &&
           read_inline_rows(TC_RECEIVER, values[TC_RECEIVER].node, arena,
                            lookup->rows + lookup->n_senders, lookup->n_receivers, err);
}

static bool check_all_receivers(const tc_case *c, const tc_plan_file *plan, const tc_lookup *lookup,
                                tc_error *err)
{
    bool sends[TC_TILES_MAX] = {false};
    for (size_t i = 0; i < lookup->n_senders; i++)
        sends[lookup->tiles[i]] = true;
    tc_plan_row row;
    for (uint32_t tile = 0; tile < tc_case_tiles(c); tile++)
        if (!sends[tile] && !tc_plan_file_row(plan, TC_RECEIVER, tile, &row, err))
            return false;
    return true;
}

static const tc_plan_file *load_file(const tc_case *c, const tc_value *named, tc_arena *arena,
                                     tc_error *err)
{
    const char *path = tc_case_path(c, named->node->text, arena);
    if (!path) {
        tc_fail_memory(err);
        return NULL;
    }
    return tc_loader_plan(c->loader, path, named->at, err);
}

/* A line with a damaged label may have been meant to replace a row above it. */
static void note_unlabelled(const tc_plan_file *plan, const tc_plan_line *used,
                            tc_findings *findings)
{
    if (plan->last_unlabelled > used->number)
        tc_findings_add(findings, TC_NOTE,
                        "%s:%u was not used, though it holds nine words; a row starts with "
                        "'sender N:' or 'receiver N:', and a comment with #",
                        plan->path, plan->last_unlabelled);
}

static bool read_file_rows(const tc_plan_file *plan, tc_lookup *lookup, tc_findings *findings,
                           tc_error *err)
{
    const tc_plan_line *first_used = NULL;
    for (size_t i = 0; i < lookup->n_senders + lookup->n_receivers; i++) {
        const tc_party party = i < lookup->n_senders ? TC_SENDER : TC_RECEIVER;
        if (!tc_plan_file_row(plan, party, lookup->tiles[i], &lookup->rows[i], err))
            return false;
        const tc_plan_line *used = tc_plan_file_find(plan, party, lookup->tiles[i]);
        if (!first_used || used->number < first_used->number)
            first_used = used;
    }
    if (first_used)
        note_unlabelled(plan, first_used, findings);
    return true;
}

bool tc_lookup_get_rows(const tc_case *c, tc_lookup *lookup, bool checks_all, tc_program *program,
                        tc_error *err)
{
    const tc_value *value = &c->values[TC_EXCHANGE_PLAN];
    if (!value->is_set) {
        assemble(lookup);
        return true;
    }
    if (value->node->kind != TC_NODE_SCALAR)
        return read_inline(value->node, lookup, program->arena, err);
    const tc_plan_file *plan = load_file(c, value, program->arena, err);
    return plan && read_file_rows(plan, lookup, program->findings, err) &&
           (!checks_all || check_all_receivers(c, plan, lookup, err));
}
