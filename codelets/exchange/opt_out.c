/* Reads `opt-out`, and finds the tiles that neither it nor a row accounts for. */
#include "codelets/exchange/opt_out.h"

#include "engine/codelet/expression.h"

#include <inttypes.h>

enum { TILES_LISTED = 12 };

static bool read_item(const tc_case *c, const tc_node *item, bool *is_present, tc_error *err)
{
    int64_t low = -1, high = -1;
    const bool is_range = tc_expression_range(item->text, &low, &high);
    const bool is_tile = !is_range && item->text && !tc_expression_evaluate(item->text, &low);
    high = is_tile ? low : high;
    if (!(is_range || is_tile) || low < 0 || high < low)
        return tc_fail(err, item->at,
                       "'opt-out' takes tiles and ascending ranges of them, such as [1, 4..9]");
    if (!tc_exchange_check_tile(c, high, item->at, err))
        return false;
    for (int64_t tile = low; tile <= high; tile++)
        is_present[tile] = true;
    return true;
}

static bool read_tiles(const tc_case *c, const tc_node *node, bool *is_present, tc_error *err)
{
    const bool is_list = node->kind == TC_NODE_LIST;
    for (size_t i = 0; i < (is_list ? node->n_items : 1); i++)
        if (!read_item(c, is_list ? node->items[i] : node, is_present, err))
            return false;
    return true;
}

static bool add_calls(const tc_case *c, const tc_call *calls, size_t n_calls, bool *is_present,
                      tc_error *err)
{
    /* Under `receiver: each`, a tile opts out except when its turn comes. */
    const size_t n_fixed = n_calls - c->values[TC_EXCHANGE_RECEIVER].is_word;
    for (size_t i = 0; i < n_calls; i++) {
        if (i < n_fixed && is_present[calls[i].tile] && !tc_call_opts_out(&calls[i]))
            return tc_fail(err, c->values[TC_EXCHANGE_OPT_OUT].at,
                           "tile %" PRIu32 " has a row, so it cannot opt out of the barrier too; "
                           "remove it from 'opt-out'",
                           calls[i].tile);
        is_present[calls[i].tile] = true;
    }
    return true;
}

bool tc_absentees_find(const tc_case *c, const tc_call *calls, size_t n_calls,
                       tc_absentees *absentees, tc_error *err)
{
    const tc_value *opt_out = &c->values[TC_EXCHANGE_OPT_OUT];
    *absentees = (tc_absentees){0};
    if (opt_out->is_default)
        return true;
    bool is_present[TC_TILES_MAX] = {false};
    if (!read_tiles(c, opt_out->node, is_present, err) ||
        !add_calls(c, calls, n_calls, is_present, err))
        return false;
    for (uint32_t tile = 0; tile < tc_case_tiles(c); tile++) {
        if (is_present[tile])
            continue;
        if (!absentees->n_tiles)
            absentees->first = tile;
        if (absentees->n_tiles++ < TILES_LISTED)
            tc_phrase_add(&absentees->list, "%s%" PRIu32, tile == absentees->first ? "" : ", ",
                          tile);
    }
    if (absentees->n_tiles > TILES_LISTED)
        tc_phrase_add(&absentees->list, " and %zu more", absentees->n_tiles - TILES_LISTED);
    return true;
}

void tc_absentees_report(const tc_absentees *absentees, tc_findings *findings)
{
    if (absentees->n_tiles)
        tc_findings_add(findings, TC_EXCHANGE_FAULT,
                        "no row runs on tile%s %s, and 'opt-out' does not name %s: the other tiles "
                        "would wait at the barrier for ever (deadlock)",
                        tc_plural(absentees->n_tiles), absentees->list.text,
                        absentees->n_tiles == 1 ? "it" : "them")
            ->tile = (int32_t)absentees->first;
}
