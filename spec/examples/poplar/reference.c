/* The right results of example::Squash, by another formula and in double. */
#include <math.h>
#include <tilecheck/half.h>

#ifndef N /* the spec's `defines` give it */
#define N 0
#endif

struct floats {
    const float *in;
    float *out;
    float gain;
};

struct halves {
    const half *in;
    half *out;
    float gain;
};

TC_KERNEL(squash_float, struct floats)
{
    for (unsigned i = 0; i < N; i++)
        v->out[i] = (float)tanh((double)v->gain * v->in[i]);
}

TC_KERNEL(squash_half, struct halves)
{
    for (unsigned i = 0; i < N; i++)
        v->out[i] = tc_float_to_half((float)tanh((double)v->gain * tc_half_to_float(v->in[i])));
}
