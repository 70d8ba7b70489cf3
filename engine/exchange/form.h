/* The one table of exchange instructions: their names, opcodes and operands. Decoding, encoding,
 * printing and parsing all read it. It deals in an instruction's bits, of which bits 63:32 are the
 * second word. */
#ifndef TC_EXCHANGE_FORM_H
#define TC_EXCHANGE_FORM_H

#include "engine/support/common.h"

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

typedef enum {
    TC_ROW_COUNT,
    TC_ROW_ADDRESS,
    TC_ROW_DELTA,
    TC_ROW_CONTROL,
    TC_ROW_MUX,
    TC_ROW_POINTER,
} tc_row_role;

typedef struct {
    const char *name;        /* in messages */
    const char *placeholder; /* in a synopsis */
    const char *labels[2];   /* written before the number, by the mode bit; or NULL */
} tc_row_role_info;
extern const tc_row_role_info tc_row_roles[];

typedef struct {
    uint8_t low, width;
} tc_row_field;

typedef struct {
    tc_row_role role;
    tc_row_field field, upper; /* `upper` has the high bits of an operand that is in two parts */
    tc_row_field mode;
} tc_row_operand;

enum { TC_ROW_OPERANDS_MAX = 5, TC_ROW_FORM_COUNT = 11 };

typedef struct {
    const char *name;
    tc_exchange_op op;
    uint32_t mask, opcode;
    tc_row_operand operands[TC_ROW_OPERANDS_MAX];
    const char *fixed; /* an operand that is always the same; or NULL */
} tc_row_form;

/* Forms that share a name are neighbours. */
extern const tc_row_form tc_row_forms[TC_ROW_FORM_COUNT];

/* NULL if the word starts no instruction. */
const tc_row_form *tc_row_form_of(uint32_t word);
size_t tc_row_form_operands(const tc_row_form *form);

static inline uint32_t tc_row_op_words(tc_exchange_op op)
{
    return op == TC_OP_SENDPICP ? 2 : 1;
}

typedef struct {
    int64_t number;
    bool mode;
} tc_row_value;

int64_t tc_row_operand_min(const tc_row_operand *operand);
int64_t tc_row_operand_max(const tc_row_operand *operand);
tc_row_value tc_row_operand_get(const tc_row_operand *operand, uint64_t bits);
/* The number must be in range. */
uint64_t tc_row_operand_put(const tc_row_operand *operand, tc_row_value value);

#endif
