/* Deals cases to seats. A claim is one compare-and-swap on the case's owner. */
#include "engine/batch/board.h"

#include <sys/mman.h>

/* Neighbouring cases share golden lines and compress well together, so they are dealt in
 * stretches. A stretch reserves nothing: when all are dealt, each seat sweeps the whole batch for
 * unclaimed cases, so that slow ones never queue behind one runner. */
enum { STRETCH_CASES = 1024 };

typedef _Atomic uint16_t owner; /* a seat's number plus one; 0: unclaimed */

static size_t board_bytes(uint64_t n_cases, uint32_t n_seats)
{
    return sizeof(tc_board) + n_seats * sizeof(tc_seat) + n_cases * sizeof(owner);
}

static owner *owners(tc_board *board)
{
    return (void *)&board->seats[board->n_seats];
}

static uint16_t mark_of(const tc_board *board, const tc_seat *seat)
{
    return (uint16_t)(seat - board->seats + 1);
}

tc_board *tc_board_new(uint64_t n_cases, uint32_t n_seats, tc_error *err)
{
    tc_board *board = mmap(NULL, board_bytes(n_cases, n_seats), PROT_READ | PROT_WRITE,
                           MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (board == MAP_FAILED) {
        tc_fail_memory(err);
        return NULL;
    }
    board->n_cases = n_cases;
    board->n_seats = n_seats;
    board->stretch_cases = STRETCH_CASES;
    return board;
}

void tc_board_free(tc_board *board)
{
    if (board)
        munmap(board, board_bytes(board->n_cases, board->n_seats));
}

static bool take_stretch(tc_board *board, tc_seat *seat)
{
    if (seat->is_sweeping)
        return false;
    uint64_t first = atomic_fetch_add(&board->n_dealt, board->stretch_cases);
    if (first < board->n_cases) {
        seat->next = first;
        seat->end = TC_MIN(first + board->stretch_cases, board->n_cases);
    } else {
        seat->next = 0;
        seat->end = board->n_cases;
        seat->is_sweeping = true;
    }
    return true;
}

/* The claim is written down before it is won, so that a kill in between cannot orphan the case. */
static bool try_to_claim(tc_board *board, tc_seat *seat, uint64_t index)
{
    uint16_t nobody = 0;
    *tc_seat_claim(seat, seat->n_claims) = (tc_claim){.index = index};
    seat->n_claims++;
    if (atomic_compare_exchange_strong(&owners(board)[index], &nobody, mark_of(board, seat)))
        return true;
    seat->n_claims--;
    return false;
}

bool tc_board_claim(tc_board *board, tc_seat *seat)
{
    do {
        for (uint64_t index = seat->next; index < seat->end; index++) {
            if (owners(board)[index] == 0 && try_to_claim(board, seat, index)) {
                atomic_store_explicit(&seat->next, index + 1, memory_order_release);
                return true;
            }
        }
    } while (take_stretch(board, seat));
    return false;
}

void tc_board_recover(tc_board *board, tc_seat *seat)
{
    if (seat->n_claims == 0)
        return;
    uint64_t index = tc_seat_claim(seat, seat->n_claims - 1)->index;
    if (owners(board)[index] != mark_of(board, seat))
        seat->n_claims--;
}
