// Facts about a tile, for C++ and for assembly.
#pragma once

#include <tilecheck/amp_flags.h>
#include <tilecheck/csr_fields.h>

// The engine defines this as the device's number of workers when it compiles a class.
#ifndef TC_WORKERS
#define TC_WORKERS 6
#endif

#define CTXT_WORKERS TC_WORKERS
#define NUM_STRIDE_BITS 10

#if defined(__IPU_ARCH_VERSION__) && __IPU_ARCH_VERSION__ == 1
#define TMEM_REGION0_BASE_ADDR 0x40000
#define TMEM_REGION1_BASE_ADDR 0x60000
#else
#define TMEM_REGION0_BASE_ADDR 0x4c000
#define TMEM_REGION1_BASE_ADDR 0x80000
#endif
#define TMEM_BYTE_MAX_ADDRESS_WIDTH 21
#define TMEM_FULL_ADDRESS_MASK 0x1fffff
#define TMEM_ELEMSIZE 16384

// The elements that a convolution loads at a time.
#define CONV_UNIT_INPUT_LOAD_ELEMS_FLOAT 1
#define CONV_UNIT_INPUT_LOAD_ELEMS_HALF 4

#define TEXCH_SYNCZONE_LOCAL 1

// The rounding modes of f32int.
#define TFPU_ROUND_EVEN 0
#define TFPU_ROUND_POSINF 1
#define TFPU_ROUND_NEGINF 2
#define TFPU_ROUND_ZERO 3
#define TFPU_ROUND_AWAY 4

// The phases of f16v4stacc and f16v4istacc.
#define TSTACC_P0 0
#define TSTACC_P1 1
#define TISTACC_P0 0
#define TISTACC_P1 1
