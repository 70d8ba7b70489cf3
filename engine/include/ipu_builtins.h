/* The overloaded builtins. It is empty when only a class's layout is wanted. */
#ifdef TC_IPU_PATH
#include <tilecheck/ipu/overloads.h>
#elif !defined(__IPU__)
#error \
    "<ipu_builtins.h> is only for the IPU: give the test 'path: ipu', or include it under #ifdef __IPU__"
#endif
