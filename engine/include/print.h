/* printf for vertices. It writes to standard error. */
#include <stdio.h>
