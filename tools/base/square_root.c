#include "base/square_root.h"

#include <float.h>
#include <stdint.h>
#include <string.h>

double square_root(double value)
{
    if (!(value >= DBL_MIN && value <= DBL_MAX))
        return 0;
    /* Halving the exponent comes within 7%, and each of Newton's steps doubles the good digits. */
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    bits = (bits >> 1) + (UINT64_C(1023) << 51);
    double root = 0;
    memcpy(&root, &bits, sizeof root);
    for (int step = 0; step < 5; step++)
        root = (root + value / root) / 2;
    return root;
}
