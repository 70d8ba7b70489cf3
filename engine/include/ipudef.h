/* The IPU's own types: half, quarter, the vector types and the counter of a hardware loop. */
#if !defined(_IPUDEF_H) && !defined(__ASSEMBLER__)
#define _IPUDEF_H

#ifdef __cplusplus
#include <poplar/HalfFloat.hpp>
#include <poplar/Loops.hpp>
#include <tilecheck/quarter.hpp>
#endif

#if defined(TC_IPU_PATH)
#include <tilecheck/ipu/vectors.h>
#elif defined(TC_LAYOUT_BYTES)
#include <tilecheck/device_types.hpp>
#elif defined(__cplusplus)
#include <tilecheck/half_vectors.hpp>
#include <tilecheck/vector_types.h>
#else
#include <tilecheck/half.h>
#include <tilecheck/vector_types.h>
#endif

#if defined(TC_IPU_PATH) && defined(__cplusplus) && __IPU_ARCH_VERSION__ >= 21
#include <tilecheck/ipu/quarter_instructions.hpp>
#endif

#endif
