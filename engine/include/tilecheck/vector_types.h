/* The vector types whose lanes are integers or floats, which any compiler has. */
#ifndef TILECHECK_VECTOR_TYPES_H
#define TILECHECK_VECTOR_TYPES_H

/* The card aligns a vector to its size, but to no more than 8 bytes. */
#define TC_VECTOR_TYPE(name, Lane, n_lanes)                     \
    typedef Lane name                                           \
        __attribute__((__vector_size__(n_lanes * sizeof(Lane)), \
                       __aligned__(n_lanes * sizeof(Lane) < 8 ? n_lanes * sizeof(Lane) : 8)))

TC_VECTOR_TYPE(char2, char, 2);
TC_VECTOR_TYPE(char4, char, 4);
TC_VECTOR_TYPE(uchar2, unsigned char, 2);
TC_VECTOR_TYPE(uchar4, unsigned char, 4);
TC_VECTOR_TYPE(short2, short, 2);
TC_VECTOR_TYPE(short4, short, 4);
TC_VECTOR_TYPE(ushort2, unsigned short, 2);
TC_VECTOR_TYPE(ushort4, unsigned short, 4);
TC_VECTOR_TYPE(int2, int, 2);
TC_VECTOR_TYPE(int4, int, 4);
TC_VECTOR_TYPE(uint2, unsigned, 2);
TC_VECTOR_TYPE(uint4, unsigned, 4);
TC_VECTOR_TYPE(long2, long, 2);
TC_VECTOR_TYPE(long4, long, 4);
TC_VECTOR_TYPE(longlong2, long long, 2);
TC_VECTOR_TYPE(longlong4, long long, 4);
TC_VECTOR_TYPE(float2, float, 2);
TC_VECTOR_TYPE(float4, float, 4);

#endif
