/* half and every vector type, as the card's compiler has them. */
#ifndef TILECHECK_IPU_VECTORS_H
#define TILECHECK_IPU_VECTORS_H

#include <tilecheck/vector_types.h>

typedef __fp16 half;
TC_VECTOR_TYPE(half2, half, 2);
TC_VECTOR_TYPE(half4, half, 4);
TC_VECTOR_TYPE(half8, half, 8);

#endif
