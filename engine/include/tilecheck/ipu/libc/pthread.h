/* The C++ library includes this. On an x86 host, it would declare a few of its functions with a
 * calling convention that the IPU path's target lacks. */
#include <bits/pthreadtypes.h>

#undef __cleanup_fct_attribute
#define __cleanup_fct_attribute

#include_next <pthread.h>
