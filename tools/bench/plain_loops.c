/* plain_loops axpy|product N PASSES: runs that loop over N floats outside tilecheck, on heap blocks
 * that memcheck can watch. */
#include "axpy.h"
#include "product.h"

#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    const unsigned n = (unsigned)strtoul(argv[2], NULL, 10);
    const unsigned passes = (unsigned)strtoul(argv[3], NULL, 10);
    float *x = calloc(n, sizeof *x), *y = calloc(n, sizeof *y);
    const int status = x && y ? 0 : 1;
    if (status == 0) {
        for (unsigned i = 0; i < n; i++)
            x[i] = (float)i;
        if (strcmp(argv[1], "axpy") == 0)
            axpy(&(struct axpy){x, y, n, passes}, 0, 1);
        else /* the first rows serve as the weights */
            product(&(struct product){x, x, y, n / PRODUCT_WIDTH, passes}, 0, 1);
    }
    free(x);
    free(y);
    return status;
}
