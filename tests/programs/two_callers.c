/* main calls left and right, which call leaf from three lines. The argument adds calls of extra. */
#include "support/program.h"

LEAF(leaf)
LEAF(extra)

COUNTED static void left(void)
{
    leaf();
    for (volatile int i = 0; i < 1000; i++)
        leaf();
    KEEP();
}

COUNTED static void right(void)
{
    call_times(leaf, 20);
}

int main(int argc, char **argv)
{
    left();
    call_times(right, 3);
    call_times(extra, number_argument(argc, argv, 1, 0));
    return 0;
}
