/* A form is one row of the instruction table: a name with one list of operands. The assembler, the
 * simulator, the listing and the manual all read these rows. */
#ifndef TC_ISA_CODE_FORM_H
#define TC_ISA_CODE_FORM_H

#include "engine/ipu/device.h"

enum { TC_OPERANDS_MAX = 5 };

typedef enum {
    TC_OPERAND_NONE,
    TC_OPERAND_M,      /* `size` main registers, naturally aligned */
    TC_OPERAND_A,      /* `size` aux registers, likewise */
    TC_OPERAND_ZIMM,   /* an unsigned number of `size` bits */
    TC_OPERAND_SIMM,   /* a signed number of `size` bits */
    TC_OPERAND_IMMZ,   /* a word in which only the top `size` bits may be set */
    TC_OPERAND_TARGET, /* an address of code */
    TC_OPERAND_CSR,    /* a control and status register, by its name or its index mod 256 */
    TC_OPERAND_FLAGS,  /* a name of amp_flags.h, which the instruction vets when it runs */
} tc_operand_kind;

enum { TC_READS = 1, TC_WRITES = 2 };

/* How a source register is spread over a vector: not at all, `:B`, `:BL` or `:BU`. */
typedef enum { TC_WHOLE, TC_BROADCAST_WORD, TC_BROADCAST_LOWER, TC_BROADCAST_UPPER } tc_broadcast;

typedef struct {
    tc_operand_kind kind;
    uint8_t size, use;
    const char *suffix; /* "+=", "++", "@" or ">>", which must be written after it; or NULL */
    uint8_t broadcasts; /* a bit for each tc_broadcast that may stand in its place */
} tc_operand;

/* clang-format off */
#define TC_M(n) {TC_OPERAND_M, n, TC_READS, NULL, 0}
#define TC_M_OUT(n) {TC_OPERAND_M, n, TC_WRITES, NULL, 0}
#define TC_M_BOTH(n, suffix) {TC_OPERAND_M, n, TC_READS | TC_WRITES, suffix, 0}
#define TC_A(n) {TC_OPERAND_A, n, TC_READS, NULL, 0}
#define TC_A_OUT(n) {TC_OPERAND_A, n, TC_WRITES, NULL, 0}
#define TC_A_BOTH(n) {TC_OPERAND_A, n, TC_READS | TC_WRITES, NULL, 0}
#define TC_A_OR_WORD(n) {TC_OPERAND_A, n, TC_READS, NULL, 1 << TC_BROADCAST_WORD}
#define TC_A_OR_HALF(n) \
    {TC_OPERAND_A, n, TC_READS, NULL, 1 << TC_BROADCAST_LOWER | 1 << TC_BROADCAST_UPPER}
#define TC_ZIMM(bits) {TC_OPERAND_ZIMM, bits, 0, NULL, 0}
#define TC_SIMM(bits) {TC_OPERAND_SIMM, bits, 0, NULL, 0}
#define TC_IMMZ(bits) {TC_OPERAND_IMMZ, bits, 0, NULL, 0}
#define TC_TARGET {TC_OPERAND_TARGET, 0, 0, NULL, 0}
#define TC_CSR {TC_OPERAND_CSR, 0, 0, NULL, 0}
#define TC_FLAGS {TC_OPERAND_FLAGS, 0, 0, NULL, 0}
/* clang-format on */

enum {
    TC_ON_WORKER = 1 << 0,
    TC_ON_SUPERVISOR = 1 << 1,
    TC_ON_BOTH = TC_ON_WORKER | TC_ON_SUPERVISOR,
    TC_AUX = 1 << 2,       /* runs on the aux pipeline; otherwise on the main one */
    TC_SOLO = 1 << 3,      /* cannot be half of a bundle */
    TC_CONTROL = 1 << 4,   /* may change the flow, so it cannot be in a `rpt` body */
    TC_SYSTEM = 1 << 5,    /* cannot be in a `rpt` body either */
    TC_NO_RETURN = 1 << 6, /* the next instruction never follows it */
    TC_IPU21_ONLY = 1 << 7,
    TC_BEFORE_IPU21 = 1 << 8, /* ipu21 dropped it */
};

/* For the flags of a form, or of a control and status register. */
static inline bool tc_flags_fit_device(uint32_t flags, const tc_device *device)
{
    return !(flags & (device->has_fp8_instructions ? TC_BEFORE_IPU21 : TC_IPU21_ONLY));
}

typedef struct tc_core tc_core;
typedef struct tc_op tc_op;

typedef struct {
    const char *name;
    tc_operand operands[TC_OPERANDS_MAX];
    uint32_t flags;
    uint32_t cycles; /* the context's own; the worst case, where they depend on the operands */
    void (*execute)(tc_core *core, const tc_op *op);
    const char *meaning; /* a sentence for the manual */
} tc_form;

static inline bool tc_operand_is_register(const tc_operand *operand)
{
    return operand->kind == TC_OPERAND_M || operand->kind == TC_OPERAND_A;
}

static inline size_t tc_form_count_operands(const tc_form *form)
{
    size_t count = 0;
    while (count < TC_OPERANDS_MAX && form->operands[count].kind != TC_OPERAND_NONE)
        count++;
    return count;
}

#endif
