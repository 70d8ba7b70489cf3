/* Looks a byte up in the vertex's windows and the tile's authors. */
#include "engine/check/rights.h"

#include "engine/check/fault.h"
#include "engine/check/state.h"

static bool holds(tc_interval interval, uint32_t address)
{
    return address >= interval.start && address < interval.end;
}

bool tc_rights_permit(const tc_checker *checker, uint32_t address, bool is_store)
{
    const tc_shadow *shadow = checker->shadow;
    if (is_store ? shadow->readers[address] & TC_MARK_MAY_STORE
                 : shadow->writers[address] & TC_MARK_MAY_LOAD)
        return true;
    const uint8_t past = shadow->past_writers[address];
    const bool was_stored =
        (shadow->writers[address] & TC_MARK_CONTEXTS) || (past && !(past & TC_MARK_EARLIER_VERTEX));
    for (size_t i = 0; i < checker->windows.n_items; i++) {
        const tc_window *window = &checker->windows.items[i];
        const bool may_store = window->field->role != TC_ROLE_IN;
        if (holds(window->bounds, address) &&
            (is_store ? may_store
                      : tc_checker_tile(checker)->authors[address] || (may_store && was_stored)))
            return true;
    }
    return false;
}

/* Why a byte that is not permitted is a fault; TC_NOTE if it is none. *until is where the same
 * answer ends. */
static tc_kind judge_byte(tc_windows windows, uint32_t address, bool is_store, uint32_t *until)
{
    tc_kind kind = is_store ? TC_OUT_OF_BOUNDS_WRITE : TC_OUT_OF_BOUNDS_READ;
    *until = UINT32_MAX;
    for (size_t i = 0; i < windows.n_items; i++) {
        const tc_window *window = &windows.items[i];
        if (holds(window->bounds, address)) {
            *until = window->bounds.end;
            return is_store ? TC_INPUT_MODIFIED : TC_UNINITIALISED_READ;
        }
        const uint64_t overread_end = (uint64_t)window->bounds.end + window->field->overread_bytes;
        if (address < window->bounds.start) {
            *until = TC_MIN(*until, window->bounds.start);
        } else if (!is_store && address < overread_end) {
            *until = (uint32_t)TC_MIN(*until, overread_end);
            kind = TC_NOTE;
        }
    }
    return kind;
}

static uint32_t first_forbidden(const tc_checker *checker, tc_interval range, bool is_store)
{
    while (range.start < range.end && tc_rights_permit(checker, range.start, is_store))
        range.start++;
    return range.start;
}

bool tc_rights_report(const tc_context *context, const tc_access *access, tc_interval range)
{
    const tc_checker *checker = context->checker;
    const uint32_t silent = TC_KIND_BIT(TC_NOTE) |
                            (context->follows_unwritten ? TC_KIND_BIT(TC_UNINITIALISED_READ) : 0);
    uint32_t reported = silent;
    for (uint32_t at; (at = first_forbidden(checker, range, access->is_store)) < range.end;) {
        const tc_kind kind = judge_byte(checker->windows, at, access->is_store, &range.start);
        if (!(reported & TC_KIND_BIT(kind)))
            tc_fault_forbidden(context, kind, access, at);
        reported |= TC_KIND_BIT(kind);
    }
    return reported != silent;
}

uint8_t tc_rights_unloadable(const tc_checker *checker, tc_interval range)
{
    uint8_t bytes = 0;
    for (uint32_t i = 0; i < TC_MIN(range.end - range.start, 8); i++)
        bytes |= (uint8_t)(!tc_rights_permit(checker, range.start + i, false) << i);
    return bytes;
}
