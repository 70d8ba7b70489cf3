/* Decodes, encodes and prints the instructions of an exchange row. docs/exchange.md has their bit
 * layouts. */
#ifndef TC_EXCHANGE_INSTRUCTION_H
#define TC_EXCHANGE_INSTRUCTION_H

#include "engine/exchange/form.h"

#define TC_ROW_WORD_DIRECTIVE ".word"

enum {
    TC_ROW_WORDS = 9,         /* of a plan's row; free-form rows may be longer */
    TC_ROW_WORDS_MAX = 53248, /* fill the memory that can hold code */
    TC_PATCH_INDEX_MAX = TC_ROW_WORDS - 2,
    TC_MUX_MASK = 0x1fff,
    TC_MUX_NEUTRAL = 0x640,
    TC_SYNC_ALL_TILES = 3,
    TC_BOTH_DIRECTIONS = 3,
};

typedef struct {
    uint32_t words[TC_ROW_WORDS];
} tc_plan_row;

typedef struct {
    tc_exchange_op op;
    uint32_t n;       /* a timed instruction takes n + 1 cycles; the operand of sync and sans */
    uint32_t address; /* where send and sendpicp start, in words of the send's width */
    int32_t delta;    /* how many such words sendoff skips */
    uint32_t directions;
    uint32_t mux, pointer, format; /* the pointer is in 32-bit words */
    bool sets_mux, sets_pointer, sets_format;
    bool is_wide;    /* it sends 64-bit words */
    bool is_muxpair; /* its mux setting is for 64-bit words */
} tc_instruction;

/* `next` is the following word, which only sendpicp reads. */
tc_instruction tc_instruction_decode(uint32_t word, uint32_t next);
/* Words past the end count as zeros. */
tc_instruction tc_instruction_at(const uint32_t *words, size_t n_words, size_t index);
/* Writes tc_instruction_words words. It must be an instruction, and its fields must fit. */
void tc_instruction_encode(const tc_instruction *instruction, uint32_t *words);

static inline uint32_t tc_instruction_words(const tc_instruction *instruction)
{
    return tc_row_op_words(instruction->op);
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
    char text[80];
} tc_instruction_text;
tc_instruction_text tc_instruction_format(const tc_instruction *instruction);
/* Writes text that stands for exactly the first one or two of the words, and returns how many. A
 * word that no instruction's text gives becomes a directive. */
uint32_t tc_instruction_spell(const uint32_t *words, size_t n_words, tc_instruction_text *out);

/* Whether the row is only `sans 0; sync 1`, which opts out of the barrier. */
bool tc_row_opts_out(const uint32_t *words, size_t n_words);
/* Whether the row starts with a patch index, and then with the barrier. */
bool tc_row_has_patch_index(const uint32_t *words, size_t n_words);
/* 0 or 4: how far past a multiple of 8 the row must lie, for its first sendpicp to be aligned. */
uint32_t tc_row_skew_bytes(const uint32_t *words, size_t n_words);

#endif
