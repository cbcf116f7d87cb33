/* Nearly all calls go to `get`, whose name is part of two others'. */
#include "support/program.h"

LEAF(get)
LEAF(get_rarely)
LEAF(forget_unused)
LEAF(step)

int main(int argc, char **argv)
{
    (void)argv;
    call_times(get, 5000000);
    call_times(get_rarely, 3);
    call_times(forget_unused, argc - 1);
    call_times(step, 700);
    return 0;
}
