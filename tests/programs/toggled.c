/* Sends itself SIGUSR2 between one function and the next. */
#include "support/program.h"

#include <signal.h>

LEAF(first)
LEAF(second)
LEAF(third)

int main(void)
{
    call_times(first, 1);
    raise(SIGUSR2);
    call_times(second, 20);
    raise(SIGUSR2);
    call_times(third, 300);
    return 0;
}
