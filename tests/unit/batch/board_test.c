#include "engine/batch/board.h"
#include "engine/support/random.h"
#include "tests/unit/test.h"

static uint64_t last_claim(tc_seat *seat)
{
    return tc_seat_claim(seat, seat->n_claims - 1)->index;
}

TEST(seats_in_any_order_claim_every_case_once)
{
    enum { N_CASES = 5000, N_SEATS = 3 };
    uint8_t times[N_CASES] = {0};
    tc_error err;
    tc_random random = {1};
    tc_board *board = tc_board_new(N_CASES, N_SEATS, &err);
    REQUIRE(board);
    for (size_t i = 0; i < N_CASES; i++) {
        tc_seat *seat = &board->seats[tc_random_below(&random, N_SEATS)];
        REQUIRE(tc_board_claim(board, seat));
        times[last_claim(seat)]++;
    }
    for (size_t i = 0; i < N_CASES; i++)
        CHECK_THAT(times[i] == 1, "case %zu was claimed %d times", i, times[i]);
    for (size_t i = 0; i < N_SEATS; i++)
        CHECK(!tc_board_claim(board, &board->seats[i]));
    tc_board_free(board);
}

TEST(a_busy_seat_holds_back_no_case)
{
    tc_error err;
    tc_board *board = tc_board_new(3, 2, &err);
    REQUIRE(board && tc_board_claim(board, &board->seats[0]));
    for (uint64_t index = 1; index < 3; index++) {
        REQUIRE(tc_board_claim(board, &board->seats[1]));
        CHECK_EQUAL(last_claim(&board->seats[1]), index);
    }
    tc_board_free(board);
}

TEST(recovery_keeps_a_claim_that_was_won_and_drops_one_that_was_not)
{
    tc_error err;
    tc_board *board = tc_board_new(2, 1, &err);
    REQUIRE(board && tc_board_claim(board, board->seats));
    tc_seat *seat = board->seats;
    tc_board_recover(board, seat);
    CHECK_EQUAL(seat->n_claims, 1);

    tc_seat_claim(seat, seat->n_claims++)->index = 1; /* killed just before winning it */
    tc_board_recover(board, seat);
    CHECK_EQUAL(seat->n_claims, 1);
    REQUIRE(tc_board_claim(board, seat));
    CHECK_EQUAL(last_claim(seat), 1);
    tc_board_free(board);
}
