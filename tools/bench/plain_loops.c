/* plain_axpy N PASSES: runs axpy.c outside tilecheck, on heap blocks that memcheck can watch. */
#include "axpy.h"

#include <stdlib.h>

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    const unsigned n = (unsigned)strtoul(argv[1], NULL, 10);
    float *x = calloc(n, sizeof *x), *y = calloc(n, sizeof *y);
    const int status = x && y ? 0 : 1;
    if (status == 0) {
        for (unsigned i = 0; i < n; i++)
            x[i] = (float)i;
        axpy(&(struct axpy){x, y, n, (unsigned)strtoul(argv[2], NULL, 10)}, 0, 1);
    }
    free(x);
    free(y);
    return status;
}
