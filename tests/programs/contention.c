/* Eight threads call one function CALLS times each. */
#include "support/threading.h"

#ifndef CALLS
#define CALLS 5000000
#endif

LEAF(shared)

COUNTED static void *worker(void *unused)
{
    call_times(shared, CALLS);
    return unused;
}

int main(void)
{
    run_threads(8, worker);
    return 0;
}
