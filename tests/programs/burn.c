/* burn MILLISECONDS: one function that is busy for that long. */
#include "support/program.h"

COUNTED static void busy(long milliseconds)
{
    burn_ms(milliseconds);
}

int main(int argc, char **argv)
{
    busy(number_argument(argc, argv, 1, 0));
    return 0;
}
