/* A board is the memory that a pool's processes share. Runners take work from it without a system
 * call or a lock, so one may be killed at any instruction and leave it sound.
 *
 * A seat outlives its runners. Each case is claimed by one seat, for good; the seat numbers its
 * claims, and its trace lane holds them in that order. So a new runner needs only the lane's count
 * to know which of its predecessor's claims to run again. */
#ifndef TC_BATCH_BOARD_H
#define TC_BATCH_BOARD_H

#include "engine/support/error.h"

#include <stdatomic.h>

enum {
    TC_SEATS_MAX = 1024,
    TC_SEAT_CLAIMS = 2048, /* the most that may be uncommitted */
};

typedef struct {
    uint64_t index; /* among the pool's cases */
    bool has_failed;
} tc_claim;

typedef enum {
    TC_LEFT_UNANNOUNCED, /* it is alive, or was killed */
    TC_LEFT_DONE,        /* no work is left, or the pool is stopping */
    TC_LEFT_RETIRED,     /* a crash or timeout may have damaged it */
    TC_LEFT_FAILED,      /* with `error` */
} tc_departure;

/* A turn is a claim's number plus one, so that 0 is none. */
typedef struct {
    _Alignas(128) _Atomic uint64_t n_claims;
    _Atomic uint64_t n_judged;
    _Atomic uint64_t running;   /* the turn being judged */
    _Atomic uint64_t next, end; /* the stretch of cases that it is going through */
    _Atomic bool is_sweeping;
    _Atomic uint64_t lane_base; /* one more than the cases that the lane held before; 0: unread */
    _Atomic tc_departure departure;
    tc_error error;

    /* The parent writes these. */
    _Atomic uint64_t overdue; /* the turn that ran past the time limit */
    uint64_t suspect;         /* the turn in which the last runner died */
    bool is_lost;             /* the suspect is not to be tried again */
    int wait_status;          /* of that death */

    tc_claim claims[TC_SEAT_CLAIMS];
} tc_seat;

typedef struct {
    uint64_t n_cases;
    uint32_t n_seats;
    uint32_t stretch_cases; /* how many are dealt to a seat at once */
    _Atomic bool is_stopping;
    _Atomic uint32_t epoch; /* runners commit when it moves, so they need no clock */
    _Alignas(128) _Atomic uint64_t n_dealt;
    _Atomic uint64_t n_failed;
    tc_seat seats[]; /* and after them, each case's owner */
} tc_board;

tc_board *tc_board_new(uint64_t n_cases, uint32_t n_seats, tc_error *err); /* NULL on error */
void tc_board_free(tc_board *board);

/* Adds a claim to the seat's. False if every case is claimed. */
bool tc_board_claim(tc_board *board, tc_seat *seat);
/* For a seat's new runner: undoes a claim that its predecessor began and did not win. */
void tc_board_recover(tc_board *board, tc_seat *seat);

static inline tc_claim *tc_seat_claim(tc_seat *seat, uint64_t number)
{
    return &seat->claims[number % TC_SEAT_CLAIMS];
}

#endif
