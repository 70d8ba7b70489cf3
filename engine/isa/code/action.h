/* Code that is compiled from C or C++ keeps its values in slots, which lie outside the tile. Each
 * of its instructions carries an action: that brings the instruction's operands from slots into
 * registers, runs the instruction or something in its place, and takes the results back to slots.
 * So compiled code computes with the simulator's own instructions, and no register holds anything
 * of its from one instruction to the next. */
#ifndef TC_ISA_CODE_ACTION_H
#define TC_ISA_CODE_ACTION_H

#include "engine/ipu/registers.h"

/* What runs, with the words that it takes (before the arrow) and gives. */
typedef enum {
    TC_DO_INSTRUCTION, /* the instruction itself */
    TC_DO_COPY,        /* words -> words */
    TC_DO_UNSET,       /* -> the words of the variable `text`, with the bits in `number` unknown */

    TC_DO_START, /* sets `worker` and `workers` in $m1 and $m2; `number`: a supervisor started it */
    TC_DO_ENTER, /* a function with `number` slots and `size_bytes` of stack -> new and old $sp */
    TC_DO_LEAVE, /* that function, spoils the registers in `number`, and runs the instruction */
    TC_DO_FENCE, /* an address, plus `number`: `size_bytes` there are unwritten, or `text` happened
                  */

    TC_DO_WATCH,        /* spoils every register that it does not set, and runs the instruction */
    TC_DO_CHECK_INLINE, /* those that were set: only the registers in `number` may have changed */
    TC_DO_CHECK_CALL,   /* likewise, after a call of `text` */

    TC_DO_LOAD,    /* an address, to which `number` is added -> `size_bytes` of data */
    TC_DO_STORE,   /* such an address, and the data */
    TC_DO_MEMCPY,  /* to, from and size; both addresses claim the alignment `number` */
    TC_DO_MEMMOVE, /* likewise */
    TC_DO_MEMSET,  /* to, byte and size */
    TC_DO_MEMCMP,  /* two addresses and a size -> their order */
    TC_DO_STRLEN,  /* an address -> a length */

    TC_DO_WIDE,    /* two pairs of words -> a pair, by the tc_wide_operation `number` */
    TC_DO_MATHS,   /* arguments -> results, of row `number` of maths.h, for `size_bytes` floats */
    TC_DO_CONVERT, /* the arguments of tc_ipu_convert -> a pair */
    TC_DO_PRINT,   /* the address of a format unless `text` is one, and arguments -> a length */
    TC_DO_FAIL,    /* stops with `text`, in which the string at an address may replace a '*' */
    TC_ACTION_KINDS
} tc_action_kind;

/* What the tile has no instruction for. */
typedef enum {
    TC_WIDE_ADD,
    TC_WIDE_SUBTRACT,
    TC_WIDE_MULTIPLY,
    TC_WIDE_DIVIDE,
    TC_WIDE_DIVIDE_SIGNED,
    TC_WIDE_REMAINDER,
    TC_WIDE_REMAINDER_SIGNED,
    TC_WIDE_SHIFT_LEFT,
    TC_WIDE_SHIFT_RIGHT,
    TC_WIDE_SHIFT_SIGNED,
    TC_WIDE_ORDER, /* these three give one of the TC_ORDER_ bits */
    TC_WIDE_ORDER_SIGNED,
    TC_DOUBLE_ORDER,
    TC_DOUBLE_ADD,
    TC_DOUBLE_SUBTRACT,
    TC_DOUBLE_MULTIPLY,
    TC_DOUBLE_DIVIDE,
    /* For the rest, the second operand is a width in bits: of the float that is not a double, or of
     * the integer. */
    TC_DOUBLE_FROM_FLOAT,
    TC_DOUBLE_TO_FLOAT,
    TC_WIDE_TO_FLOAT, /* of 32 or 64 bits */
    TC_WIDE_TO_FLOAT_SIGNED,
    TC_DOUBLE_TO_WIDE,
    TC_DOUBLE_TO_WIDE_SIGNED,
    TC_WIDE_CLASSIFY, /* gives the bit of LLVM's is.fpclass for the float's class */
    TC_WIDE_LEADING_ZEROS,
    TC_WIDE_TRAILING_ZEROS,
    TC_WIDE_COUNT_ONES,
    TC_WIDE_SWAP_BYTES,
    TC_WIDE_REVERSE_BITS,
    TC_WIDE_CHECK_SHIFT, /* the first operand is a count, which must be less than the width */
} tc_wide_operation;

enum { TC_ORDER_EQUAL = 1, TC_ORDER_ABOVE = 2, TC_ORDER_BELOW = 4, TC_ORDER_NONE = 8 };
enum { TC_CLASSES_OF_NAN = 3 };

enum {
    TC_NO_REGISTER = TC_REGISTER_COUNT, /* the action reads or writes the slot itself */
    TC_FIRST_SLOT = 1,                  /* the one before it links the functions' slots */
    /* Registers that a function must give back as it found them, and all that it may change. */
    TC_PRESERVED_REGISTERS = 1 << 7 | 1 << 8 | 1 << TC_FP | 1 << TC_SP | 3 << (TC_A0 + 6),
    TC_WRITABLE_REGISTERS = ((1 << TC_M_POPULATED) - 1) | ((1 << TC_A_POPULATED) - 1) << TC_A0,
};

/* An action that accesses memory is carried by this, and findings take its operands for the data
 * and the address. */
#define TC_ACCESS_CARRIER "ld32 $m2, $m1, $mzero, 0"
enum { TC_CARRIER_ADDRESS = 1, TC_CARRIER_DATA = 2 };

typedef struct {
    uint32_t value; /* a constant, or the number of a slot */
    bool is_constant;
    uint8_t in_register;
} tc_action_word;

typedef struct {
    tc_action_kind kind;
    bool is_in_library; /* so its findings belong to the line that called the library */
    uint32_t n_taken, n_given;
    tc_action_word *taken, *given;
    uint32_t number, size_bytes;
    const char *text;
} tc_action;

#endif
