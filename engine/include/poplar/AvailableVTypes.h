/* No VECTOR_AVAIL_* macro is defined, so sources fall back to the plain layouts. */
