/* Elementary functions of doubles, good to about 15 digits. They use only the four operations that
 * IEEE 754 defines exactly, so they give the same bits on every host, which libm does not. */
#ifndef TC_ISA_INSTRUCTIONS_ELEMENTARY_H
#define TC_ISA_INSTRUCTIONS_ELEMENTARY_H

/* Not for a NaN. An argument beyond 200 or -200 is taken as that, since the result is then far
 * outside the range of a float. */
double tc_elementary_exp(double x);
double tc_elementary_exp2(double x);
double tc_elementary_tanh(double x);

/* For a positive, normal number. */
double tc_elementary_ln(double x);
double tc_elementary_log2(double x);

#endif
