/* Switches the bits of MXCSR or FPCR that flush subnormals and fix the NaN. */
#include "engine/host/float_mode.h"

#ifdef __x86_64__
#include <xmmintrin.h>
enum { FLUSHES = 0x8040, FIXES_NAN = 0 }; /* FTZ and DAZ */
#define READ_CONTROL(bits) ((bits) = _mm_getcsr())
#define WRITE_CONTROL(bits) _mm_setcsr((unsigned)(bits))
#else
enum { FLUSHES = 1 << 24, FIXES_NAN = 1 << 25 }; /* FZ and DN */
#define READ_CONTROL(bits) __asm__ volatile("mrs %0, fpcr" : "=r"(bits))
#define WRITE_CONTROL(bits) __asm__ volatile("msr fpcr, %0" : : "r"(bits))
#endif

static void set_bits(unsigned bits)
{
    uint64_t control;
    READ_CONTROL(control);
    control = (control & ~(uint64_t)(FLUSHES | FIXES_NAN)) | bits;
    WRITE_CONTROL(control);
}

void tc_float_mode_enter(const tc_program *program)
{
    if (!program->fp_mode.is_of_release_1_1)
        set_bits(program->device->keeps_subnormals ? FIXES_NAN : FLUSHES | FIXES_NAN);
}

void tc_float_mode_leave(void)
{
    set_bits(0);
}
