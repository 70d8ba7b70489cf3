/* Decodes, encodes and prints the instructions of an exchange row. docs/exchange.md has their bit
 * layouts. */
#ifndef TC_EXCHANGE_INSTRUCTION_H
#define TC_EXCHANGE_INSTRUCTION_H

#include "engine/support/common.h"

enum {
    TC_ROW_WORDS = 9, /* of a plan's row; free-form rows have any length */
    TC_PATCH_INDEX_MAX = TC_ROW_WORDS - 2,
    TC_MUX_MASK = 0x1fff,
    TC_MUX_NEUTRAL = 0x640,
    TC_SYNC_ALL_TILES = 3,
    TC_BOTH_DIRECTIONS = 3,
};

typedef struct {
    uint32_t words[TC_ROW_WORDS];
} tc_plan_row;

typedef enum {
    TC_OP_NONE, /* not an exchange instruction */
    TC_OP_SYNC,
    TC_OP_SANS,
    TC_OP_RETURN,
    TC_OP_DELAY,
    TC_OP_DELAYPIC,
    TC_OP_DELAYXPIC,
    TC_OP_SEND,
    TC_OP_SENDOFF,
    TC_OP_SENDPIC,
    TC_OP_SENDPICP,
    TC_OP_COUNT
} tc_exchange_op;

/* Addresses are in words. */
typedef struct {
    tc_exchange_op op;
    uint32_t n;       /* a timed instruction takes n + 1 cycles; the operand of sync and sans */
    uint32_t address; /* where send and sendpicp start; sendoff's offset */
    uint32_t directions;
    uint32_t mux, pointer;
    bool sets_mux, sets_pointer;
    bool is_paired; /* 64-bit mode */
} tc_instruction;

/* `next` is the following word, which only sendpicp reads. */
tc_instruction tc_instruction_decode(uint32_t word, uint32_t next);
/* Writes tc_instruction_words words. Fields must fit, and paired mode is not encoded. */
void tc_instruction_encode(const tc_instruction *instruction, uint32_t *words);

static inline uint32_t tc_instruction_words(const tc_instruction *instruction)
{
    return instruction->op == TC_OP_SENDPICP ? 2 : 1;
}

static inline uint32_t tc_instruction_cycles(const tc_instruction *instruction)
{
    return instruction->op >= TC_OP_DELAY ? instruction->n + 1 : 0;
}

static inline bool tc_instruction_sends(const tc_instruction *instruction)
{
    return instruction->op >= TC_OP_SEND;
}

/* The cycle on which an instruction that starts after cycle `now` moves the mux or the pointer. */
static inline int64_t tc_instruction_change_cycle(const tc_instruction *instruction, int64_t now)
{
    return now + (tc_instruction_sends(instruction) ? 1 : tc_instruction_cycles(instruction));
}

typedef struct {
    char text[64];
} tc_instruction_text;
tc_instruction_text tc_instruction_format(const tc_instruction *instruction);

#endif
