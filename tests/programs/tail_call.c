/* A call that the optimiser turns into a jump. */
#include "support/program.h"

LEAF(target)

COUNTED static void jumper(void)
{
    target();
}

int main(void)
{
    call_times(jumper, 100);
    return 0;
}
