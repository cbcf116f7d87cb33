/* Far more arcs than any table starts with, from one call site in each function. */
#include "support/many_functions.h"

int main(void)
{
    call_every_pair();
    call_every_pair();
    return 0;
}
